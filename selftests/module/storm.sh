#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Everything at once and at random moments: commands, parameters, readers, rmmod and tools.
# test-suite: all
# test-on: all hosted
# shellcheck disable=SC2086

. "$(dirname "$0")/../lib/module.sh"

workloads="fib:12 fib:24 wide:50k list:5k stall:50000 stream:20k mark:random:50k collect:20k"

# The debug kernel is ten times slower, so outside the soak it gets a shorter storm.
runs=30 unloads=10 kills=8
[ "${WS_SUITE-}" = soak ] || [ ! -e /sys/kernel/debug/kmemleak ] || runs=10 unloads=4 kills=2

# Sets $words to a random run.
choose() {
	pick $designs
	words=deque=$picked
	pick $workloads
	words="$words workload=$picked"
	pick 1 2 3 8
	words="$words workers=$picked"
	pick rounds=1 rounds=3 slice_us=200 terminate=spin timeline=1k timeout_ms=5
	words="$words $picked"
}

pause() {
	pick 0 0 0.001 0.005 0.02 0.1
	[ $picked = 0 ] || sleep $picked
}

commands() {
	choose
	pick "start $words" "start $words" "arm $words" start stop stop reset
	control $picked
	pause
}

# These may land in the middle of an insmod, so each suits every design.
parameters() {
	pick "workers 2" "workers 5" "workers 0" "work 4" "work auto" "pad 0" "pad 1" "seed 3"
	put $sysfs/parameters/$picked
	put $sysfs/graph none
}

readers() {
	pick stats total status config threads layout record queues/0/stats queues/7/stats
	cat $debugfs/$picked > /dev/null 2>&1
	{ get status verdict && [ "$value" = failed ] && cat $debugfs/status; } 2> /dev/null
}

waiters() {
	timeout 1 cat $debugfs/wait 2> /dev/null | grep failed
}

# keep SEED FUNCTION: repeats it in the background until calm is called, and logs failures.
keep() {
	(
		pick_state=$1
		while [ ! -e "$tmp/calm" ]; do
			$2
		done >> "$tmp/failures"
	) &
	pids="$pids $!"
}

calm() {
	: > "$tmp/calm"
	wait $pids
	rm "$tmp/calm"
	pids=
}

load workload=fib:15
keep 1 commands
keep 2 commands
keep 3 commands
keep 4 parameters
keep 5 parameters
keep 6 readers
keep 7 readers
keep 8 waiters
check "$runs runs amid many writers and readers" until_true exceeds status run $runs
calm
check_equal "none of them failed" "" "$(cat "$tmp/failures")"
check_recovery "many writers"

keep 9 commands
keep 10 parameters
count=0
while [ $((count += 1)) -le $unloads ]; do
	choose
	insmod "$WS_MODULE" $words || break
	pause
	rmmod wsbench || break
done
calm
check_equal "rmmod at random moments, amid writers" $((unloads + 1)) $count
check "no thread is left" until_true no_threads

load
wrong='' count=0
while [ $((count += 1)) -le $kills ]; do
	choose
	wsbench run --backend kernel $words rounds=1G > /dev/null 2>&1 &
	get status run
	pick 0 1 1
	[ $picked = 0 ] || until_true exceeds status run "$value"
	pick KILL KILL TERM
	kill -$picked $! 2> /dev/null
	wait
	flock $sysfs/control true
	run workload=fib:10
	[ "$verdict" = ok ] || wrong="$wrong [$words: $verdict]"
done 2> /dev/null
check_equal "a run is ok after each killed tool" "" "$wrong"

for n in 15 16; do
	wsbench run --backend kernel workload=fib:$n -r 5 --format json > "$tmp/$n" 2> /dev/null &
done
wait
check_equal "two tools at once each get their own answers" "[610] [987]" \
	"$(jq -c '[.runs[].answer.value] | unique' "$tmp/15" "$tmp/16" | xargs)"
check_recovery "tools"
tap_done
