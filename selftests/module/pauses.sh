#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Injected pauses are counted and bounded, and a run can be ended during the longest.
# shellcheck disable=SC2086

. "$(dirname "$0")/../lib/module.sh"

longest="pause_us=10000 pause_period_us=20000"

load
check_refused "over half the period is refused" '^pause_us=501: must be at most half' \
	$sysfs/control start pause_us=501 pause_period_us=1000

check_run "a paused run is ok" workload=stall:300000 workers=2 $longest
check_run "the shortest period lets a run end" workload=fib:15 pause_us=50 pause_period_us=100
check_run "so do the longest pauses on a shared CPU" workload=fib:10 duration_ms=100 \
	workers=4 cpus=1 $longest

check_aborts "time-out" '*timeout_ms*' workload=fib:90 timeout_ms=100 $longest

# An emulator's timers can be so late that a short run misses all its pauses. This one goes on
# until it has had some, and would have failed if a paused round had given a wrong answer.
control start $endless $longest
check "a live run shows its pauses" until_true exceeds queues/0/stats pauses 0
check_stop "stop"
check "its pauses are in its record" exceeds queues/0/stats pauses 0
get queues/0/stats pause_ns
check "as blocked time" exceeds queues/0/stats block_ns $((value - 1))

control start $endless workers=8 $longest
until_true exceeds queues/0/stats pauses 0
check_unload "rmmod"
tap_done
