#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# What the tool says about injected pauses, and which it refuses.

. "$(dirname "$0")/../lib/results.sh"
cd "$tmp" || exit 1

simulate() {
	wsbench run --backend sim workers=2 workload=fib:22 pause_period_us=100 "$@"
}

# as_real FILTER: shows one.json as if it came from user threads, with worker 0 edited.
as_real() {
	jq "del(.model) | .runs[0] |= (del(.simulated, .model, .lines) | .backend = \"user\" |
		.queues[0] |= (.preemptions = 1 | $1))" one.json | wsbench show - 2>&1
}

exits 2 'pause_us=51: .*half.* 102$' simulate pause_us=51
exits 2 'pause_period_us=100: .* 120$' simulate pause_us=10 workers=6 cpus=0

capture simulate pause_us=50 -o one.json
check_match "a run shows its pauses" '^pauses +[1-9][0-9]* injected, .*: [45][0-9.]+%' "$out"
check_match "and its stranded time" '^stranded +[0-9]' "$out"
check_same "a simulation with pauses repeats exactly" "$(jq -c '.runs[0].queues' one.json)" \
	"$(simulate pause_us=50 --format json | jq -c '.runs[0].queues')"
check_equal "pauses are no disturbance" "1 0" \
	"$(as_real . | grep -c '^pauses') $(as_real . | grep -c 'preempted')"
check_match "but other lost time is" 'worker 0 was preempted' "$(as_real '.cpu_ns = 0')"

capture simulate pause_us=50 deque=lanes
check_match "stranded time that cannot be seen is n/a" '^stranded +n/a' "$out"
capture simulate pause_us=50 --queue "$WS_DATA/queues/spinlock.h"
check_match "a user's queue is paused" '^pauses +[1-9]' "$out"

simulate -L deque=split,abp -L pause_us=0,50 -r 4 -o sweep.json > /dev/null 2>&1
wsbench show sweep.json --format markdown > sweep.md
for deque in split abp; do
	check_same "$deque is measured against its own unpaused run" \
		"$(cells "$deque 0" time < sweep.md)" "$(cells "$deque 50" unpaused < sweep.md)"
	check_match "and is slower" '^\+[0-9.]+%, 0\.0[0-4]' \
		"$(sed -n '/Pauses/,$p' sweep.md | cells "$deque 50" slowdown p)"
done
capture simulate pause_us=50 -r 2
check_match "without one, the summary says how to get it" 'use -L pause_us=0,50\.' "$out"
check_no_match "a run of many periods draws no warning" periods \
	"$(simulate pause_us=50 rounds=10 -r 2)"
capture simulate pause_us=50 pause_period_us=10000 -r 2
check_match "one of few does" '^Do not trust this table: a run lasted under 10 periods' "$out"
tap_done
