#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# A run on user threads says so when its host throttles it, pauses it or takes a CPU away.
# test-vm: --cpus 2 --single-thread --strip
# test-suite: all

. "$(dirname "$0")/../lib/tap.sh"

cgroups=/sys/fs/cgroup
grep -q " $cgroups cgroup2 " /proc/mounts || mount -t cgroup2 none $cgroups
echo +cpu +cpuset > $cgroups/cgroup.subtree_control
group=$cgroups/caveats
mkdir $group

in_group() {
	echo 0 > $group/cgroup.procs && exec "$@"
}

# start PARAMETER...: returns once the workers have used some CPU time.
start() {
	(in_group wsbench run --backend user -o "$tmp/result" duration_ms=1500 "$@" > /dev/null) &
	tool=$!
	until cat /proc/$tool/task/*/stat 2> /dev/null |
		awk '$1 != tool && $14 >= 5 { busy = 1 } END { exit !busy }' tool=$tool; do
		kill -0 $tool || return
		sleep 0.05
	done
}

# check_caveats NAME EXPECTED
check_caveats() {
	wait $tool
	check_equal "$1" "$2" "$(jq -r '.runs[0] | . as $run |
		[.verdict, ("throttled", "paused", "moved" | select($run[.]))] | join(" ")' \
		"$tmp/result")"
}

start workload=fib:20
check_caveats "a quiet run has no such caveat" ok
check_equal "and no quota" null "$(jq .machine.cpu_quota "$tmp/result")"

start workload=stream:100k
kill -STOP $tool
sleep 0.2
kill -CONT $tool
check_caveats "SIGSTOP is noticed while threads share CPUs" "ok paused"

start workload=fib:20
echo 1 > $group/cgroup.freeze
sleep 0.2
echo 0 > $group/cgroup.freeze
check_caveats "so is the freezer" "ok paused"

start workload=fib:20
echo 0 > $group/cpuset.cpus
check_caveats "a CPU that leaves the cpuset is noticed" "ok moved"
echo 0-1 > $group/cpuset.cpus

start workload=fib:20
echo 0 > /sys/devices/system/cpu/cpu1/online
check_caveats "so is one that goes offline" "ok moved"
echo 1 > /sys/devices/system/cpu/cpu1/online

echo 20000 100000 > $group/cpu.max
start workload=fib:20
check_caveats "throttling is noticed" "ok throttled"
check_equal "the quota is recorded" 0.2 "$(jq .machine.cpu_quota "$tmp/result")"
check_match "doctor names it" "quota of 0.2 CPUs" "$(in_group wsbench doctor)"
rmdir $group
tap_done
