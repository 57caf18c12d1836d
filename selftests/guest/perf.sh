#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# perf against the module's workers: events=, wsbench perf stat, plain perf and the tracepoints.
# Switching events on patches the kernel's text, so QEMU must run all CPUs on one thread.
# test-vm: --cpus 2 --single-thread
# test-on: 6.12 6.1
# test-suite: all
# test-timeout: 400

. "$(dirname "$0")/../lib/module.sh"

control=$sysfs/control

cd "$tmp" || exit 1
export HOME="$tmp"
load

capture wsbench run workload=fib:20 events=task-clock,cs,cycles -o run.json
check_match "a hardware event is n/a, and the run goes on" '^0 cycles +n/a +n/a +no PMU' \
	"$status $(echo "$out" | grep ^cycles)"
# shellcheck disable=SC2016
check "a software event is counted for each worker" jq -e '.runs[0] |
	[.queues[].events."task-clock".value] as $each |
	($each | min) > 0 and ($each | add) == .events."task-clock".value' run.json
check_match "debugfs has it too" 'task-clock' "$(cat $debugfs/stats)"

for on in threads cpus; do
	capture wsbench perf stat --patience 300 --on $on workload=fib:20 \
		-- -x, -o counts -e task-clock
	check_match "perf stat counts on $on" '^0 [0-9.]*[1-9][0-9.]*,msec,task-clock' \
		"$status $(grep task-clock counts)"
done

capture wsbench perf stat --patience 300 duration_ms=600000 -- -e no-such-event
get status state
check_equal "a perf that refuses leaves no run" "4 done" "$status $value"

# The recipe in docs/perf.md.
echo arm workload=fib:20 > $control
tids=$(awk '{ print $4 }' $debugfs/threads | paste -sd,)
perf stat -x, -o counts -e task-clock -t "$tids" \
	-- sh -c "echo start > $control; cat $debugfs/wait" > verdict
check_match "plain perf stat counts" '^ok [0-9.]*[1-9][0-9.]*,msec' \
	"$(cat verdict) $(grep task-clock counts)"

busy="echo start deque=chase-lev size=4 workload=wide:2k work=2k > $control; cat $debugfs/wait"
pauses="workload=fib:24 duration_ms=1000 pause_us=10000 pause_period_us=20000"
stalled="echo start deque=split $pauses > $control; cat $debugfs/wait"
perf record -q -a -e 'wsbench:*' -o points.data -- sh -c "$busy; $stalled" > verdict
perf script -i points.data > points
for point in run_start run_end steal spill rescue idle; do
	check "perf records $point" grep -q "wsbench:wsbench_$point:" points
done
trace-cmd record -q -e wsbench sh -c "$stalled" > /dev/null 2>&1
check_match "trace-cmd records steals" 'wsbench_steal:' "$(trace-cmd report 2>&1)"

tap_done
