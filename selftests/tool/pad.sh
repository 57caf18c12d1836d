#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# wsbench pad from end to end. Its advice depends on the machine; unit/padding.c checks that.
# test-may-skip: one CPU

. "$(dirname "$0")/../lib/tool.sh"

for word in pad=64 workers=3 workload=fib:5 counters=off size=3; do
	exits 2 "^${word%=*}" wsbench pad $word
done

cpu=$(measure '.runs[0].queues[0].cpu' --backend user workload=fib:1)
exits 4 'one CPU' wsbench pad --backend user cpus="$cpu"

if [ "$(nproc)" -lt 2 ]; then
	skip "the experiment" "one CPU"
	tap_done
fi
says "it runs" '^0 ' wsbench pad --seconds 3 events=page-faults
check_equal "each distance is tried or ruled out" 4 "$(echo "$out" | grep -c 'CPUs.* share ')"
check_match "each padding and the twin have a time" '^busy thief( +[0-9.]+ [nu]s){5} ' "$out"
check_match "events join the table" \
	'^  page-faults( +[0-9.e-]+){5}|^page-faults: n/a, not perm' "$out"
check_match "it concludes" '^Recommended: pad=(64|128|256),|^This machine cannot tell' "$out"

tap_done
