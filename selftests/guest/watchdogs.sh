#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Every CPU busy, and a run armed, for longer than the kernel's watchdogs allow. They are set to
# fire after a few seconds; if one does, scripts/vm fails the test.
# test-suite: all
# test-vm: --cpus 2 --append preempt=none --strip
# test-vm: --cpus 2 --append preempt=full --strip
# shellcheck disable=SC2086

. "$(dirname "$0")/../lib/module.sh"

check_match "the kernel has the preemption asked for" \
	"\\($(sed 's/.*preempt=\([a-z]*\).*/\1/' /proc/cmdline)\\)" \
	"$(cat /sys/kernel/debug/sched/preempt)"
check "a soft lockup is 4 s" put /proc/sys/kernel/watchdog_thresh 2
check "an RCU stall is 4 s" put /sys/module/rcupdate/parameters/rcu_cpu_stall_timeout 4
check "a hung task is 2 s" put /proc/sys/kernel/hung_task_timeout_secs 2

load
control arm $endless
cat $debugfs/wait > /dev/null &
sleep 5
check_value "a long wait while armed" status state armed
control stop
wait

# Ways to be busy: working and stealing, a long task beside a spinning thief, set-up, and pauses.
for words in "workload=fib:30 rounds=1G" "workload=list:1k work=1G terminate=spin" \
	"workload=mark:random:24M rounds=1G" \
	"workload=fib:30 rounds=1G deque=locked pause_us=10000 pause_period_us=20000"; do
	check_aborts "busy with $words" '*timeout_ms*' $words timeout_ms=5000
done

# A thread's first instructions may run before its creator's next.
sh -c 'while :; do :; done' &
wrong='' count=0
while [ $((count += 1)) -le 200 ]; do
	pick $designs
	control start workload=fib:8 workers=3 deque="$picked" && control stop && finish ||
		verdict=refused
	case $verdict in
	ok | "aborted: stopped on request") ;;
	*) wrong="$wrong [$picked: $verdict]" ;;
	esac
done
kill $!
wait
check_equal "200 starts and stops beside a CPU hog" "" "$wrong"
check_recovery "the watchdogs"
tap_done
