#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# wsbench perf on user threads: with stand-ins for a perf that misbehaves, then with the real one.
# test-may-skip: perf cannot count
# shellcheck disable=SC2086

. "$(dirname "$0")/../lib/tool.sh"
cd "$tmp" || exit 1

# The stand-in logs its arguments and each command, and runs $DO on the command $ON. Like perf, it
# dies of SIGINT. It must not trap that signal: if the signal came just before bash blocked in
# read, bash would put the trap off until the read returned, which it never would.
cat > stand-in << 'END'
#!/bin/bash
echo $$ > pid
echo "$*" > log
channel=${3##*,}
while read -r -u "$channel" command; do
	echo "$command" >> log
	printf 'ack\n\0' >&"$channel"
	[ "$command" != "$ON" ] || eval "$DO"
done
END
chmod +x stand-in

# under PROGRAM ARGUMENTS...
under() {
	program=$1
	shift
	capture env HOME="$tmp" PERF="$program" timeout 60 wsbench perf --backend user "$@"
}

under ./stand-in stat workers=2 workload=mark:tree:99 rounds=2 --format json -- -e 'a b'
tids=$(echo "$out" | jq -r '[.runs[0].queues[].tid] | join(",")')
check_match "perf gets the workers and the user's options" "--tid $tids -e a b\$" "$(cat log)"
check_equal "on threads it is enabled once" "0 ping enable disable" "$status $(sed 1d log | xargs)"
under ./stand-in stat workers=3 workload=mark:tree:99 rounds=2 --on cpus --format json
cpus=$(echo "$out" | jq -r '[.runs[0].queues[].cpu] | unique | join(",")')
check_match "--on cpus names each CPU once" "--cpu $cpus\$" "$(cat log)"
check_equal "on CPUs it is enabled for each window" "ping enable disable enable disable" \
	"$(sed 1d log | xargs)"
under ./stand-in stat workload=fib:10 -- -a
check_match "a target of the user's stands alone" '-1 -a$' "$(cat log)"
under ./stand-in stat workload=fib:10 -- -o /dev/stdout
check_match "perf stat adds to a descriptor's file" '--append -o /dev/stdout$' "$(cat log)"
under ./stand-in record workload=fib:10 -- --output=my.data
check "the layout is beside the data" wsbench layout --layout my.data.layout

for words in "-go my1.data" -gomy2.data "--out my3.data" "-e -o -c 9 --outp=my4.data"; do
	under ./stand-in record workload=fib:10 -- $words
	check "$words names the data" test -s "my${words##*my}.layout"
done
for words in -da "-dC 0" "--cpu=0" --all-cp; do
	under ./stand-in stat workload=fib:10 -- $words
	check_match "$words is a target" "-1 $words\$" "$(cat log)"
done
under ./stand-in record workload=fib:10 -- -r 1 -Iax --call-graph dwarf -ea -z -g
check_match "values are not taken for options or commands" '^0 .*--tid' "$status $(cat log)"

under ./absent stat duration_ms=600000
check_match "a missing perf" '^4 .*cannot run ./absent: install' "$status $err"
under false stat duration_ms=600000
check_match "a perf that refuses" '^4 .*perf refused' "$status $err"
under true stat duration_ms=600000
check_match "a perf that does nothing" '^4 .*before the run began' "$status $err"

# mishap NAME COMMAND ACTION PATTERN
mishap() {
	export ON="$2" DO="$3"
	under ./stand-in stat workload=fib:20 workers=1 duration_ms=600000 --patience 2
	check_match "$1" "^4 .*$4" "$status $err"
	check "$1 is gone" test ! -d "/proc/$(cat pid)"
}
mishap "a perf that dies" enable 'kill -KILL $$' 'perf died: Killed'
mishap "a perf that leaves early" ping 'exit 0' 'before the run did'
ON=enable DO='exit 0'
under ./stand-in stat workload=fib:20 workers=1 duration_ms=3000
check_match "a perf that leaves near the end" '^4 .*before the run did' "$status $err"
mishap "a perf that hangs" ping "trap '' INT; exec sleep 600" 'did not answer in 2 s'

for words in "" top "stat --on all" "record -- -o -" "stat -- -D 5" "stat -- --control=fd:3" \
	"stat -- -dD5" "stat -- -r 3" "stat -- --rep=3" "stat -- --timeout 50" \
	"stat -- -I 50 --interval-count 1" "stat -- -e cs true" "record -- -g -- sleep 3" \
	"stat -- --per-thread sleep 3" "record -- -o /dev/fd/1"; do
	under ./stand-in $words
	check_equal "'perf $words' is bad usage" 2 "$status"
done

perf stat -e task-clock true > /dev/null 2>&1 || {
	skip "the real perf" "perf cannot count here"
	tap_done
}

under perf stat workload=fib:20 duration_ms=100 -- -x, -o counts -e task-clock
check_match "perf stat counts the workers" '^0 [0-9.]*[1-9][0-9.]*,msec,task-clock' \
	"$status $(grep task-clock counts)"
under perf stat duration_ms=600000 -- -e no-such-event
check_match "the real perf refuses" '^4 .*perf refused' "$status $(echo "$err" | tail -n 1)"
under perf record workload=fib:20 duration_ms=300 -- -e cpu-clock
check_match "perf record names the loop" ws_loop_fib \
	"$(HOME=$tmp perf report -i perf.data --stdio 2>&1)"

tap_done
