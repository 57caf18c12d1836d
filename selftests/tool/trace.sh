#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# wsbench trace on user threads.

. "$(dirname "$0")/../lib/tool.sh"
. "$(dirname "$0")/../lib/timeline.sh"

check_timelines user

echo old > "$tmp/kept"
capture wsbench trace deque=abp steal=half -o "$tmp/kept"
check_equal "a refusal leaves the old file" "2 old" "$status $(cat "$tmp"/kept*)"
exits 4 'No space' wsbench trace workload=fib:10 -o /dev/full
# A bad path costs no run.
exits 2 'cannot save there' wsbench trace --backend user duration_ms=600000 -o "$tmp/absent/trace"
# Long enough for the workers to start on a busy machine, or there would be no span.
capture wsbench trace workload=fib:60 timeout_ms=2000 -o "$tmp/kept"
check_equal "an aborted run keeps its trace" "1 aborted" \
	"$status $(jq -r .otherData.verdict "$tmp/kept")"
check "and its spans are closed" spans_nest "$tmp/kept"

tap_done
