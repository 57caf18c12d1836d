#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# The kernel's side of tracepoints and event counters. Both patch the kernel's text, which is safe
# only if QEMU emulates all CPUs on one thread.
# test-on: all
# test-ci: debug
# test-suite: all
# test-may-skip: no function tracer
# test-vm: --cpus 2 --single-thread
# shellcheck disable=SC2086

. "$(dirname "$0")/../lib/module.sh"

tracing=/sys/kernel/tracing

load
put $tracing/buffer_size_kb 4096
check "the tracepoints can be enabled" put $tracing/events/wsbench/enable 1
run deque=chase-lev workload=wide:300 size=4 work=100k
run deque=split workload=fib:24 duration_ms=1000 pause_us=10000 pause_period_us=20000
for event in 'run_start: workers=2 producers=0' 'run_end: verdict=ok elapsed_ns=[1-9]' \
	'steal: thief=[01] victim=[01] tasks=[1-9]' 'spill: worker=[01] length=[0-9]' \
	'rescue: thief=(1 victim=0|0 victim=1) tasks=[1-9]' \
	'idle: worker=[01] idle_ns=[0-9]'; do
	check "wsbench_${event%%:*}" grep -qE "wsbench_$event" $tracing/trace
done

check_run "a run with events" workload=fib:22 events=task-clock,cycles,r412e
check "a software event is counted" exceeds queues/0/stats task-clock 0
for event in cycles r412e; do
	get status $event
	check_match "without a PMU, $event says why and is not 0" '^n/a \(.+\)$' "$value"
done

# Taking a tracer away waits until every thread has passed a Tasks-RCU quiescent state.
control start workload=fib:90 workers=1 cpus=1 timeout_ms=100000 events=task-clock
if grep -qw function $tracing/available_tracers; then
	mkdir $tracing/instances/wsbench
	put $tracing/instances/wsbench/set_ftrace_filter ksys_sync
	put $tracing/instances/wsbench/current_tracer function
	rmdir $tracing/instances/wsbench
	check_value "a lone worker does not hold up ftrace" status state running
else
	skip "a lone worker does not hold up ftrace" "no function tracer"
fi
put /sys/devices/system/cpu/cpu1/online 0
check_verdict "a CPU can leave while counters are open" "aborted: CPU 1 went offline"
put /sys/devices/system/cpu/cpu1/online 1
control start $endless events=task-clock
put $tracing/events/wsbench/enable 0
check_unload "rmmod while counting"
tap_done
