#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# A worker makes way for another task between two batches, and counts that time as blocked. One that
# missed the scheduler's request would be preempted at the next tick, and count nothing. The newest
# kernel makes that request lazily.
# test-on: 6.12 5.10 latest

. "$(dirname "$0")/../lib/module.sh"

load
control start workload=fib:90 timeout_ms=3600000 workers=1 cpus=1
until_true exceeds queues/0/stats pop 0
get queues/0/stats block_ns

# That task is this shell, which sleeps and wakes as it waits.
taskset -p -c 1 $$ > /dev/null
check "a worker yields to a task that wakes on its CPU" \
	until_true exceeds queues/0/stats block_ns $((value + 10000000))
check_recovery "yielding"
tap_done
