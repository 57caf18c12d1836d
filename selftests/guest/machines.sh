#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# The smallest and largest machines, and the most workers.
# test-suite: all
# test-timeout: 600
# test-vm: --cpus 1
# test-vm: --cpus 64 --nodes 4

. "$(dirname "$0")/../lib/module.sh"

cpus=$(nproc)
load workload=fib:18 timeout_ms=500000
for deque in $designs; do
	check_run "$deque on $cpus CPUs" deque="$deque"
done
check_equal "each worker has a CPU of its own" "$cpus" \
	"$(cut -d' ' -f6 $debugfs/threads | sort -u | wc -l)"
check_run "victim=near" victim=near
check_run "producers" workload=stream:2k producers=3
check_run "eight workers spinning on one CPU" cpus=0 workers=8 terminate=spin

check_run "1,024 workers" workers=1024
check_equal "stats has a row for each" 1024 "$(grep -c '^[0-9]' $debugfs/stats)"
check "so has queues" get queues/1023/stats push
check_match "and layout" ' 1023 ' "$(tail -n 100 $debugfs/layout)"
check "record has their matrix" test "$(wc -c < $debugfs/record)" -gt $((1024 * 1024 * 8))
# shellcheck disable=SC2086
control start $endless workers=1024
check_unload "rmmod while they run"
tap_done
