#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Isolated CPUs, a real-time task that never leaves one of them, cpusets and limits on threads.
# test-on: 6.12 5.10
# test-vm: --cpus 3 --append isolcpus=2 --strip
# test-suite: all
# shellcheck disable=SC2086

. "$(dirname "$0")/../lib/module.sh"

# outcome BACKEND NAME=VALUE...: the CPUs and the verdict of the tool's run.
outcome() {
	measure '.runs[0] | "\(.config.cpus) \(.verdict)"' --backend "$@"
}

# pid_of NAME: sets $pid to a thread of that name.
pid_of() {
	for comm in /proc/[0-9]*/task/*/comm; do
		{ read -r name < "$comm"; } 2> /dev/null || continue
		pid=${comm%/comm}
		pid=${pid##*/}
		[ "$name" != "$1" ] || return 0
	done
	return 1
}

hog() {
	taskset -c 2 chrt -f 1 sh -c ": > $tmp/hogging; while :; do :; done" &
	hog=$!
	until_true test -e "$tmp/hogging"
}

load workload=fib:10
run
check_match "the module leaves an isolated CPU out" ' cpus=0-1 ' " $(cat $debugfs/config) "
check_run "unless it is named" cpus=2
for backend in kernel user; do
	check_equal "$backend: the default" "0-1 ok" "$(outcome $backend workload=fib:10)"
	check_equal "$backend: by name" "1-2 ok" "$(outcome $backend workload=fib:10 cpus=1-2)"
done

echo -1 > /proc/sys/kernel/sched_rt_runtime_us
control start $endless cpus=1-2
until_true exceeds status tasks 0
check "a real-time task takes a running worker's CPU" hog
check_stop "stop moves that worker"

check_aborts "the time-out ends a run whose only worker never ran" 'timeout*' cpus=2 timeout_ms=100
control arm cpus=2 workers=8
control stop
check_value "stop ends an armed run" status state "done"
control arm cpus=0 timeout_ms=1000
pid_of wsbench-ctl
check "the control thread can be put on that CPU" taskset -p 4 "$pid"
control start
check_verdict "and the time-out moves it" 'aborted: timeout*'
control start $endless cpus=0-2
check_unload "rmmod ends a starved run"

check_equal "user threads time out" "2 aborted" \
	"$(outcome user workload=fib:10 cpus=2 timeout_ms=100)"
wsbench run --backend user $endless cpus=1-2 > "$tmp/out" 2>&1 &
until_true pid_of wsbench-ctl
taskset -p 4 "$pid" > /dev/null
kill -TERM $!
wait $!
check_match "and stop, control thread included" '^verdict +aborted' "$(cat "$tmp/out")"
kill -KILL $hog
wait

group=$tmp/cgroup
mkdir "$group"
mount -t cgroup2 none "$group"
echo +cpuset +pids > "$group/cgroup.subtree_control"
mkdir "$group/small"
echo 0-1 > "$group/small/cpuset.cpus"
echo 8 > "$group/small/pids.max"

# confined NAME=VALUE...: the tool's messages.
confined() {
	sh -c "echo 0 > $group/small/cgroup.procs; exec wsbench run --backend user $*" 2>&1
}

check_match "a CPU outside the cpuset" "CPU 2 is not allowed by .* cpuset" "$(confined cpus=2)"
check_match "is told from an absent one" "CPU 3 is offline or absent" "$(confined cpus=3)"
check_match "a limit on threads has a remedy" "limit on threads.*fewer workers.*pids.max" \
	"$(confined workload=fib:10 workers=16)"
umount "$group"
tap_done
