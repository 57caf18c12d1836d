# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh disable=SC2154
# Checks of wsbench trace that both backends must pass. Source tap.sh first.

# spans_nest FILE: on each thread, time never goes back, and each begin has its end next.
spans_nest() {
	jq -en '[input.traceEvents[] | select(.ph == "B" or .ph == "E")] | group_by(.tid) |
		length > 0 and all(. as $edges | map(.ts) == (map(.ts) | sort) and
			length % 2 == 0 and
			all(range(0; length; 2); $edges[.].ph == "B" and
				$edges[. + 1].ph == "E" and
				$edges[.].name == $edges[. + 1].name))' "$1"
}

# check_timelines BACKEND
check_timelines() {
	capture wsbench trace --backend "$1" deque=chase-lev workers=3 workload=stall:200000 \
		-o "$tmp/trace"
	check_equal "a trace is written" "0 $1" "$status $(jq -r .otherData.backend "$tmp/trace")"
	check "its spans nest" spans_nest "$tmp/trace"
	check_equal "each worker has a track" "worker 0,worker 1,worker 2" \
		"$(jq -r '[.traceEvents[] | select(.name == "thread_name") | .args.name[:8]] |
			join(",")' "$tmp/trace")"
	check_equal "the stalled worker's 64 tasks are stolen" 64 \
		"$(jq '[.traceEvents[] | select(.name == "steal" and .args.victim == 0) |
			.args.tasks] | add' "$tmp/trace")"

	capture wsbench trace --backend "$1" workers=2 workload=fib:25 duration_ms=200 timeline=50
	echo "$out" > "$tmp/trace"
	check "a queue has a depth" \
		jq -en 'any(input.traceEvents[]; .ph == "C" and .args.depth > 0)' "$tmp/trace"
	check_match "a full timeline is reported" 'timelines end early' "$err"
	check "it stays bounded" jq -en 'input.traceEvents | length < 2 * 2 * 50 + 10' "$tmp/trace"
	check "and its spans nest" spans_nest "$tmp/trace"
}
