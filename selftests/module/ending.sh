#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Stop, the time-out and rmmod in every state, and files that are open meanwhile.
# shellcheck disable=SC2086

. "$(dirname "$0")/../lib/module.sh"

# enter STATE NAME=VALUE...
enter() {
	case $1 in
	set-up) shift && control start $slow_setup "$@" ;;
	armed) shift && control arm $endless "$@" ;;
	running) shift && control start $endless "$@" && until_true exceeds status tasks 0 ;;
	long-task) shift && control start workload=fib:30 work=1G "$@" ;;
	producing) shift && control start workload=stream:1G producers=2 "$@" ;;
	sliced) shift && control start $endless slice_us=100 "$@" ;;
	done) shift && run workload=fib:10 "$@" ;;
	esac
}

states="set-up armed running long-task producing sliced"

load
for state in $states; do
	enter "$state"
	check_stop "stop when $state"
done

for state in set-up long-task producing sliced; do
	enter $state duration_ms=0 rounds=1G timeout_ms=100
	check_verdict "time-out when $state" 'aborted: *timeout_ms*'
done
check_aborts "time-out inside a large allocation" '*timeout_ms*' workload=array:100M timeout_ms=1
get queues/0/stats peak_bytes
check "which is given up" test "$value" -lt 800000000
control arm workload=fib:10 workers=1 timeout_ms=1000
sleep 1.2
check "the time-out does not count while armed" in_state armed
control stop

check_aborts "a run past its memory says so" '*memory*' workload=wide:4M size=4 workers=1 memory=4M
check "and its counters balance" balances

# This set-up is far longer than the test takes to interrupt it.
arm_slowly="echo arm workload=mark:random:16M > $sysfs/control"
sh -c "$arm_slowly" 2> /dev/null &
until_true in_state armed
kill $!
wait
check_verdict "an arm that is killed leaves no run behind" 'aborted: *'
sh -c "$arm_slowly" 2> /dev/null &
until_true in_state armed
check_unload "rmmod while arm waits"
wait $!
check_equal "and that arm fails" 1 $?

for state in $states "done"; do
	load
	enter "$state"
	check_unload "rmmod when $state"
done
for deque in $designs; do
	load
	enter running deque="$deque" workers=8
	check_unload "rmmod while $deque runs"
done

load
enter running
for file in stats queues/1/stats total status wait config threads layout record; do
	exec 3< $debugfs/$file
	capture rmmod wsbench
	check_equal "rmmod is refused while $file is open" 1 $status
	exec 3<&-
done
control stop
exec 3< $debugfs/queues/1/stats 4< $debugfs/record
record=$(md5sum < $debugfs/record)
run workload=fib:10 workers=1
capture cat <&3
check_equal "an open file of a queue that has gone gives an error" "1" "$status$out"
check_equal "an open record stays that of its run" "$record" "$(md5sum <&4)"
exec 3> $sysfs/control 4> $sysfs/graph 5< $sysfs/parameters/size
check_unload "files open in sysfs do not hold the module"
capture sh -c 'echo start >&3'
check_match "and no longer reach it" 'No such device' "$err"
exec 3>&- 4>&- 5<&-
tap_done
