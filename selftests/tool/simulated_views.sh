#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# The views of simulated runs: their cache lines, and that none passes for a measurement.
. "$(dirname "$0")/../lib/results.sh"

formats=$(wsbench show --help | sed -n '/^Formats/,/^$/s/^  \([^ ]\{1,\}\).*/\1/p')
kinds=$(wsbench plot --help | sed -n 's/^  \([a-z]*\): .*/\1/p')
cd "$tmp" || exit

# simulate FILE ARGUMENT...
simulate() {
	wsbench run --machine toy.json deque=abp workload=fib:18 -o "$@" > /dev/null
}

# busiest TEXT: the first row of its list of lines.
busiest() {
	squeeze "$1" | sed -n '/ busiest lines/{n;p;q}'
}

echo '{"name": "toy", "base": "large"}' > toy.json
simulate packed.json workers=2 pad=0
simulate padded.json workers=2 pad=128
simulate sweep.json -L workers=1,2 -L pad=0,128 -r 3
wsbench run --backend user deque=abp workload=fib:18 workers=2 pad=0 -o real.json > /dev/null

lines=$(wsbench show packed.json --format lines)
check_match "at pad=0, false sharing tops the list" \
	' false \(9[0-9]% false\) queues 0-1: .*bottom' "$(busiest "$lines")"
check_match "with its fields, readers and writers" \
	'fields: queue 0: bottom.* queue 1: bottom[a-z, ]* readers: 0-1 writers: 0-1' \
	"$(unfold "$lines")"
check_match "the groups follow" 'same fields, together [^:]* queues: ' "$(unfold "$lines")"
check_same "the figures are the run's" \
	"$(jq -r '.runs[0] | .total.line_transfers, .queues[].line_transfers' packed.json)" \
	"$(echo "$lines" | tr -d , | awk '/^transfers/ { print $2 } /^worker/ { print $5 }')"
check_equal "at pad=128 it is gone" "true 0" "$(jq -r '.runs[0].lines |
	"\(.[0].sharing) \(map(select(.sharing == "false")) | length)"' padded.json)"
check_same "the table has the busiest line too" "$(busiest "$lines")" \
	"$(busiest "$(wsbench show packed.json)")"
check_match "and the transfers for each task" '^transfers 2,000 .*: 0.239 for each task' \
	"$(jq '.runs[0].total.line_transfers = 2000' packed.json | wsbench show -)"

median=$(jq '[.runs[] | select(.config | .workers == 2 and .pad == 0)] | sort_by(.elapsed_ns)
	| .[1].total.line_transfers' sweep.json)
check_match "a sweep has each variant's median run" \
	"== workers=2 pad=0: the median run of 3 [^=]* transfers $median " \
	"$(unfold "$(wsbench show sweep.json --format lines | tr -d ,)")"
check_match "and its summary a column of transfers" ' transfers/task$' "$(wsbench show sweep.json)"

simulate wide.json workers=256 workload=fib:12
wsbench show wide.json --format lines > wide.txt
check_equal "256 workers take 16 rows" 16 "$(grep -cE '^ *[0-9]+( +[0-9.kM]+){16}$' wide.txt)"
check_no_match "and fit the page" '.{101}' "$(cat wide.txt)"
check_no_match "a worker that starts late there was not disturbed" 'preempted|Quieten' \
	"$(jq '.runs[0].queues[1] += {block_ns: 1e9, preemptions: 1}' wide.json | wsbench show -)"

for format in csv csv-queues gobench; do
	check_match "$format has the transfers" line_transfers \
		"$(wsbench show packed.json --format $format 2> /dev/null)"
	check_no_match "but not of a measured run" line_transfers \
		"$(wsbench show real.json --format $format 2> /dev/null)"
done
says "a measured run has no lines" '^0 .*only simulated runs' wsbench show real.json --format lines
exits 2 'needs a simulated run' wsbench plot real.json --kind lines -o real.svg

# names_machine NAME TEXT
names_machine() {
	if echo "$2" | grep -qw simulated && echo "$2" | grep -qw toy &&
		! echo "$2" | grep -qF -e "$host_cpu" -e "$(uname -r)"; then
		pass "$1 names the simulated machine, and not the host"
	else
		fail "$1 names the simulated machine, and not the host" "$2"
	fi
}

host_cpu=$(jq -r .machine.cpu real.json)
for format in $formats; do
	for file in packed sweep; do
		names_machine "$file as $format" \
			"$(wsbench show $file.json --format "$format" 2> /dev/null)"
	done
done
wsbench run --machine toy.json workers=2 workload=serve:20 -o served.json > /dev/null 2>&1
for kind in $kinds; do
	[ "$kind" = latency ] && file=served || file=sweep
	wsbench plot "$file.json" --kind "$kind" -o "$kind.svg"
	names_machine "the $kind plot" "$(cat "$kind.svg")"
done
for command in trace layout; do
	names_machine $command \
		"$(wsbench $command --machine toy.json workers=2 workload=fib:8 2> /dev/null)"
done
names_machine compare "$(wsbench compare sweep.json sweep.json 2> /dev/null)"

# warns NAME PATTERN ARGUMENT...: what compare warns of, apart from the caveats.
warns() {
	name=$1 pattern=$2
	shift 2
	check_match "compare: $name" "^0 $pattern" "$(wsbench compare "$@" > /dev/null 2> warnings
		echo "$? $(grep -v 'has caveats' warnings)")"
}

warns "one model needs no warning" '$' packed.json packed.json
warns "simulated with measured" '.*simulated machine toy with measured' packed.json real.json
warns "measured with simulated" '.*simulated machine toy with measured' real.json packed.json
jq -s '.[0].runs += .[1].runs | .[0] | del(.runs[].config.cpus)' packed.json real.json > mixed.json
warns "both in one file" '.*simulated machine toy with measured' mixed.json --baseline backend=user
wsbench replay packed.json --machine large -o large.json > /dev/null
warns "two machines" '.*simulated machines differ: toy and large' packed.json large.json
jq '.model.constants.fence_ns.value += 1' packed.json > changed.json
warns "two machines of one name" '.*differ, in: fence_ns$' packed.json changed.json
jq '.model.constants[] |= (.value? // .)' packed.json > respelt.json
warns "a constant's source does not matter" '$' packed.json respelt.json

jq '.name = "=\"a\u001b|b"' toy.json > odd.json
wsbench run --machine odd.json workers=2 workload=fib:8 -o odd_run.json > /dev/null
for format in $formats; do
	capture wsbench show odd_run.json --format "$format"
	check_no_match "$format: an odd name reaches no terminal" "$(printf '\033')" \
		"${out:+$out$err}"
done
check_equal "and stays text in a trace" \
	"wsbench, sim backend, simulated machine $(jq -r .name odd.json)" \
	"$(wsbench trace --machine odd.json workers=2 workload=fib:8 2> /dev/null |
		jq -r '.traceEvents[0].args.name')"

while read -r key edit; do
	jq "$edit" packed.json > damaged.json
	exits 2 "\"$key\"" wsbench show damaged.json --format lines
done << 'END'
model .model = 3
name del(.model.name)
constants .model.constants = []
fence_ns .model.constants.fence_ns.value = -1
model .runs[0].model = {}
lines .runs[0].lines = {}
lines .runs[0].lines[1] = 7
name .runs[0].lines[0].name = null
wait_ns .runs[0].lines[0].wait_ns = -1
sharing .runs[0].lines[0].sharing = "maybe"
false_transfers .runs[0].lines[0].false_transfers = 1e12
fields .runs[0].lines[0].fields = [1]
readers .runs[0].lines[0].readers = "some"
line_groups .runs[0].line_groups[0].transfers = "x"
END
jq '.model.constants.future_ns = 1' packed.json > future.json
check "another release's model still opens" wsbench show future.json
exits 2 '"future_ns"' wsbench replay future.json
tap_done
