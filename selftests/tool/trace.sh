#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# wsbench trace on user threads.

# shellcheck source=selftests/lib/tap.sh
. "$(dirname "$0")/../lib/tap.sh"
# shellcheck source=selftests/lib/timeline.sh
. "$(dirname "$0")/../lib/timeline.sh"

check_timelines user

echo old > "$tmp/kept"
capture wsbench trace deque=abp steal=half -o "$tmp/kept"
check_equal "a refusal leaves the old file" "2 old" "$status $(cat "$tmp"/kept*)"
capture wsbench trace workload=fib:10 -o /dev/full
check_match "a full disk is reported" '^4 .*No space' "$status $(echo "$err" | tail -n 1)"
capture wsbench trace --backend user duration_ms=600000 -o "$tmp/absent/trace"
check_match "a bad path costs no run" '^2 .*cannot save there' "$status $err"
# Long enough for the workers to start on a busy machine, or there would be no span.
capture wsbench trace workload=fib:60 timeout_ms=2000 -o "$tmp/kept"
check_equal "an aborted run keeps its trace" "1 aborted" \
	"$status $(jq -r .otherData.verdict "$tmp/kept")"
check "and its spans are closed" spans_nest "$tmp/kept"

tap_done
