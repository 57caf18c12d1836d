#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Sweeps and replays on user threads: what runs, in which order, and what survives.
. "$(dirname "$0")/../lib/results.sh"
. "$(dirname "$0")/../lib/tables.sh"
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
check_match "and the summary says so" \
	'^skipped: deque=abp steal=one chunk=50, and [0-9] more' "$out"
run deque=abp steal=half -L size=4,8 -o none.json
check_equal "with nothing left, nothing is written" "2 " "$status $(find . -name 'none*')"
for list in size size= =4 size=4,1000 size=4,,8 colour=red workload=fib:9 "size=4 -L SIZE=8" \
	"size=4,8 -r 1 --baseline size=16"; do
	# shellcheck disable=SC2086
	run -L $list
	check_equal "-L $list is refused" "2 " "$status $out"
done

# listed ARGUMENT...: the values that the result records for the first list.
listed() {
	measure '.experiment.sweep[0].values | join(" ")' --backend user workload=fib:8 -r 1 "$@"
}
check_equal "deque=all is every design" "$designs" "$(listed -L deque=all)"
cp "$WS_DATA/queues/fifo.h" all.h
check_equal "and each --queue, but none twice" "abp $(echo "$designs" | sed 's/ abp//') all-2" \
	"$(listed -L deque=abp,ALL --queue all.h)"
check_equal "a range is its ends and the powers of two between" "1 3 4 8 12 2" \
	"$(listed -L workers=1,3..12,2..2)"
check_equal "of any count" "1024 2048 4096" "$(listed -L size=1k..4k)"
for range in 8..2 0..4 1.. ..4 1..x 1...4; do
	exits 2 "workers=$range: a range must be" wsbench run -L "workers=$range"
done
exits 2 'seed=1..5: must be' wsbench run -L seed=1..5
exits 2 'write wsbench run -L deque=all' wsbench run deque=all
exits 2 'write wsbench run -L workers=1..8' wsbench run workers=1..8
run -L "seed=$(seq -s, 101)" -L "work=$(seq -s, 100)"
check_match "and too many combinations" 'more than 10000 combinations' "$err"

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
exits 2 'colour' wsbench replay newer.json

echo "1 2" > a.txt
printf "1 3\n3 4\n" > b.txt
wsbench run --backend user --graph a.txt -o graph.json > /dev/null
exits 2 'add --graph a.txt' wsbench replay graph.json
check "takes it" wsbench replay graph.json --graph a.txt
exits 2 'not the graph' wsbench replay graph.json --graph b.txt

# A long sweep is interrupted once three runs are safe.
wsbench run --backend user workload=fib:8 duration_ms=20 -L size=4,8 -r 5000 -o kept.json \
	> interrupted.txt 2>&1 &
until_true awk 'END { exit NR < 5 }' kept.json.partial 2> /dev/null
kill -INT $!
wait $!
check_equal "Ctrl-C keeps the finished runs, and only those" '1 [true,["ok"]]' \
	"$? $(jq -c '[(.runs | length >= 3), ([.runs[].verdict] | unique)]' kept.json)"
check_match "and says how far it got" 'stopped after [0-9]+ of 10000 runs' "$(cat interrupted.txt)"

exits 2 "must be kernel or user" wsbench run -L backend=user,sim
exits 2 "leave out --backend" wsbench run -L backend=user --backend user
exits 2 "write --backend user" wsbench run backend=user
exits 2 "only the module has workqueues" wsbench run --backend user deque=workqueue
exits 2 "only the module has workqueues" wsbench run --backend sim deque=workqueue-unbound
exits 2 "only the module has workqueues" wsbench check deque=workqueue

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
