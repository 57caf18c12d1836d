#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Injected pauses are counted and bounded, and a run can be ended during the longest.
# test-on: 6.12 5.10 latest debug kcsan host
# test-soak-on: 6.1 arm64
# shellcheck disable=SC2086

# shellcheck source=selftests/lib/module.sh
. "$(dirname "$0")/../lib/module.sh"

longest="pause_us=10000 pause_period_us=20000"

load
check_refused "over half the period is refused" '^pause_us=501: must be at most half' \
	$sysfs/control start pause_us=501 pause_period_us=1000

# An emulator's timers can be so late that a whole run misses its pauses.
for _ in 1 2 3 4 5 6 7 8 9 10; do
	run workload=stall:300000 workers=2 $longest
	if [ "$verdict" != ok ] || exceeds queues/0/stats pauses 0; then
		break
	fi
done
check_equal "a paused run is ok" ok "$verdict"
check "its pauses are counted" exceeds queues/0/stats pauses 0
get queues/0/stats pause_ns
check "as blocked time" exceeds queues/0/stats block_ns $((value - 1))

check_run "the shortest period lets a run end" workload=fib:15 pause_us=50 pause_period_us=100
check_run "so do the longest pauses on a shared CPU" workload=fib:10 duration_ms=100 \
	workers=4 cpus=1 $longest

run workload=fib:90 timeout_ms=100 $longest
check_match "time-out" '^aborted: .*timeout_ms' "$verdict"

control start $endless $longest
check "a live run shows its pauses" until_true exceeds queues/0/stats pauses 0
control stop
finish
check_equal "stop" "aborted: stopped on request" "$verdict"

control start $endless workers=8 $longest
until_true exceeds queues/0/stats pauses 0
check_unload "rmmod"
tap_done
