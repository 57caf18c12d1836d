#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Sweeps and replays on user threads: what runs, in which order, and what survives.
. "$(dirname "$0")/../lib/tap.sh"
. "$(dirname "$0")/../lib/results.sh"
cd "$tmp" || exit

run() {
	capture wsbench run --backend user workload=fib:8 "$@"
}

configs() {
	jq -c '[.runs[].config] | sort' "$1"
}

run -L deque=abp,chase-lev -L size=4,1k -L workers=1,2 -r 4 -o sweep.json
check_equal "a sweep succeeds, quietly off a terminal" "0 " "$status $err"
check_equal "each pass runs each combination once" '[[8,8],[8,8],[8,8],[8,8]]' "$(jq -c '
	[range(0; .runs | length; 8) as $at | [.runs[$at:$at + 8][].config]
	| [length, (unique | length)]]' sweep.json)"
check_equal "in a new order" 4 "$(jq '
	[range(4) as $n | [.runs[$n * 8:$n * 8 + 8][].variant]] | unique | length' sweep.json)"
check_same "the saved file gives the same summary" "$out" "$(wsbench show sweep.json)"
check_same "even with its keys sorted" "$out" "$(jq -S . sweep.json | wsbench show -)"
check_match "whose baseline is the first value" '^abp 4 1 .* base( |$)' "$(squeeze "$out")"

run -L 'events=task-clock\,page-faults,none' -L cpus=auto --format json
check_equal "ten runs by default, and a literal comma" '[20,["none","task-clock,page-faults"]]' \
	"$(echo "$out" | jq -c '[(.runs | length), ([.runs[].config.events // "none"] | unique)]')"
run -L deque=abp,abp -r 2
check_match "a value listed twice is same against same" '^4 runs of 2 variants' "$out"

run -L deque=abp,chase-lev -L steal=one,half -L chunk=0,50 -r 1
check_match "what a design cannot do is skipped" 'skipping deque=abp steal=half chunk=0: ' "$err"
check_match "so is what would change nothing" 'chunk=50: it is the same run as .*chunk=0$' "$err"
check_equal "and the rest runs" 0 "$status"
run deque=abp steal=half -L size=4,8 -o none.json
check_equal "with nothing left, nothing is written" "2 " "$status $(find . -name 'none*')"
for list in size size= =4 size=4,1000 size=4,,8 colour=red workload=fib:9; do
	run -L "$list"
	check_equal "-L $list is refused" "2 " "$status $out"
done
run -L size=4 -L SIZE=8
check_equal "so are two lists of one name" 2 "$status"
run -L "seed=$(seq -s, 101)" -L "work=$(seq -s, 100)"
check_match "and too many combinations" 'more than 10000 combinations' "$err"
run -L size=4,8 -r 1 --baseline size=16
check_equal "and a baseline that will not run" "2 " "$status $out"

run workload=wide:128k work=200 size=1k workers=2 -L overflow=private,shared -r 1
check_match "a private overflow list is blamed for the work that it hides" \
	'Lost time with overflow=private[^:]*: .* hidden: worker 0 held' "$(unfold "$out")"

capture wsbench replay sweep.json -o again.json
check_equal "a replay runs the same" "0 $(configs sweep.json)" "$status $(configs again.json)"
capture wsbench replay sweep.json --where size=4 -r 1 workload=fib:9 --format json
check_equal "or a part, changed" '[4,["fib:9"]]' \
	"$(echo "$out" | jq -c '[(.runs | length), ([.runs[].config.workload] | unique)]')"
jq '.runs[].config.cpus = "0-4000"' sweep.json > large.json
check "a larger machine's result replays here" wsbench replay large.json -r 1
jq '.runs[].config.colour = "red"' sweep.json > newer.json
capture wsbench replay newer.json
check_match "one with an unknown parameter does not" '^2 .*colour' "$status $err"

echo "1 2" > a.txt
printf "1 3\n3 4\n" > b.txt
wsbench run --backend user --graph a.txt -o graph.json > /dev/null
capture wsbench replay graph.json
check_match "a replay asks for its graph" '^2 .*add --graph a.txt' "$status $err"
check "takes it" wsbench replay graph.json --graph a.txt
capture wsbench replay graph.json --graph b.txt
check_match "and refuses another" '^2 .*not the graph' "$status $err"

# interrupt SIGNAL: a long sweep into kept.json, once three runs are safe.
interrupt() {
	echo old > kept.json
	wsbench run --backend user workload=fib:8 duration_ms=20 -L size=4,8 -r 5000 -o kept.json \
		> interrupted.txt 2>&1 &
	while kill -0 $! && [ -z "$(sed -n 5p kept.json.partial 2> /dev/null)" ]; do
		sleep 0.05
	done
	kill "-$1" $!
	status=0
	wait $! 2> /dev/null || status=$?
}

interrupt INT
check_equal "Ctrl-C keeps the finished runs, and only those" '1 [true,["ok"]]' \
	"$status $(jq -c '[(.runs | length >= 3), ([.runs[].verdict] | unique)]' kept.json)"
check_match "and says how far it got" 'stopped after [0-9]+ of 10000 runs' "$(cat interrupted.txt)"
interrupt KILL
check_equal "a crash leaves the old file" old "$(cat kept.json)"
check_match "and the finished runs" 'runs of 2 variants, all ok' "$(wsbench show kept.json.partial)"

echo old > full.json
capture sh -c 'trap "" XFSZ; ulimit -f 40
	exec wsbench run --backend user workload=fib:8 workers=1 -L size=4,8 -r 50 -o full.json'
check_equal "a full disk leaves the old file" "4 old" "$status $(cat full.json)"
check_match "and the runs that fitted" 'runs of 2 variants, all ok' \
	"$(wsbench show full.json.partial)"

# refused PATTERN ARGUMENT...
refused() {
	pattern=$1
	shift
	capture wsbench "$@"
	check_match "$* is refused" "^2 wsbench: .*$pattern" "$status$out $err"
}

refused "must be kernel or user" run -L backend=user,sim
refused "leave out --backend" run -L backend=user --backend user
refused "write --backend user" run backend=user
refused "only the module has workqueues" run --backend user deque=workqueue
refused "only the module has workqueues" run --backend sim deque=workqueue-unbound
refused "only the module has workqueues" check deque=workqueue

# on_terminal TERM [OPTIONS]: a sweep of four runs.
on_terminal() {
	sweep="wsbench run --backend user workload=fib:8 -L size=4,8 -r 2"
	capture env TERM="$1" script -qec "$sweep ${2-}" /dev/null
}

on_terminal xterm
check_match "a terminal gets a bar, in which the warm-up counts" '\] 3/6 +0:[0-9]+ left' "$out"
check_match "and is told of runs that were only summarized" ' 4 runs were not saved' "$out"
on_terminal dumb "-o dumb.json"
check_equal "a dumb one gets no escape code, and saved runs need no note" "0 0" \
	"$status $(echo "$out" | grep -c "$(printf '\033')\|not saved")"
tap_done
