#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# CPUs going offline and online, before and during runs.
# test-on: all
# test-ci: debug
# shellcheck disable=SC2086

. "$(dirname "$0")/../lib/module.sh"

# cpu NUMBER 0|1
cpu() {
	put "/sys/devices/system/cpu/cpu$1/online" "$2" || { echo "Bail out! cpu $*"; exit 1; }
}

cpu 1 0
load workload=fib:15
check_run "a run with a hole in its CPUs"
check_equal "has a worker on each of the others" "0 2 3" \
	"$(cut -d' ' -f6 $debugfs/threads | xargs)"
check_refused "an offline CPU is refused" '^cpus=0-1: CPU 1 is offline' \
	$sysfs/control start cpus=0-1

control start $endless cpus=0,2
cpu 1 1
cpu 3 0
check_value "other CPUs may come and go" status state running
cpu 2 0
check_verdict "losing its own aborts a run" "aborted: CPU 2 went offline"
cpu 2 1
cpu 3 1

for command in "arm $endless" "start $slow_setup" "start workload=stream:1G producers=4" \
	"start deque=workqueue workload=fib:60 work=100k" \
	"start deque=workqueue-unbound workload=fib:60 work=100k" \
	"start $endless pause_us=10000 pause_period_us=20000"; do
	control $command
	cpu 3 0
	check_verdict "offline after $command" "aborted: CPU 3 went offline"
	cpu 3 1
done

for _ in 1 2 3 4 5; do
	cpu 3 0
	cpu 3 1
done &
wrong=
while kill -0 $! 2> /dev/null; do
	pick $designs
	run deque="$picked" workers=6
	case $verdict in
	ok | "aborted: CPU 3 went offline") ;;
	*) wrong="$wrong [$picked: $verdict]" ;;
	esac
	jobs > /dev/null
done
wait
check_equal "runs that race with hotplug are ok, or say why not" "" "$wrong"
check_recovery "hotplug"
tap_done
