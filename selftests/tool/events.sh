#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# How events and steals are shown. Readings that need a PMU are edited into a saved result.

. "$(dirname "$0")/../lib/results.sh"

exits 2 "unknown event 'cycle'" wsbench run --backend user events=cycle

capture wsbench run --backend user workers=3 workload=wide:999 \
	events=cycles,instructions,cache-misses,branches -o "$tmp/run.json"
check_equal "a run goes on, whatever can be counted" 0 "$status"

jq 'def count(value; running; user): { value: value, enabled_ns: 100, running_ns: running,
		user_only: user };
	def events(n): { cycles: count(1000 * n; 100; false),
		instructions: count(500 * n; 25; false),
		"cache-misses": count(n; 100; true),
		branches: { value: null, errno: 2, reason: "no PMU here counts it" } };
	.runs[0] |= (.tasks = 1000 | .events = events(3) | .queues[].events = events(1) |
		.steal_matrix = [[0, 1, 2], [3000, 0, 0], [5, 6, 0]] |
		.total += { push: null, steal: 10, steal_core: 1, steal_cache: 2, steal_node: 0,
			steal_remote: 7 })' \
	"$tmp/run.json" > "$tmp/edited.json"
capture wsbench show "$tmp/edited.json"
check_match "a total and a figure per task" '^cycles +3,000 +3 *$' "$out"
check_match "multiplexing is scaled and flagged" \
	'^instructions +~6.00k +6 +multiplexed: scaled up from 25.0%' "$out"
check_match "user mode is flagged" '^cache-misses +3 +0.00300 +user mode only' "$out"
check_match "no count is n/a, with the reason" '^branches +n/a +n/a +no PMU' "$out"
check_match "each thread has its counts" '^ +2 +1,000 +~2.00k +1$' "$out"
check_match "steals by distance" '^steals +1 \(10.0%\) +2 \(20.0%\) +0 \(0%\) +7 \(70.0%\)' "$out"
check_match "a small matrix is in the table" '^ +1 +3.00k +- +0$' "$out"
capture wsbench show "$tmp/edited.json" --format steals
check_match "the steals format is exact" '^ +1 +3,000 +- +0$' "$out"

jq '.runs = [.runs[0] | (., (.config.pad = 0 | .events.cycles.value = (9000, 6000, 60000)))]' \
	"$tmp/edited.json" > "$tmp/sweep.json"
capture wsbench show "$tmp/sweep.json" --format markdown
check_cells "a sweep has each median for a task" "9, ~6, 0.00300, n/a" 0 \
	cycles instructions cache-misses branches
check_cells "for each variant" 3 128 cycles
check_match "and the reason for n/a" '^branches: no PMU' "$(wsbench show "$tmp/sweep.json")"
check_match "gobench has each run's" \
	' 60 cycles/task 6 instructions/task 0.003 cache-misses/task$' \
	"$(wsbench show "$tmp/sweep.json" --format gobench)"
capture wsbench compare "$tmp/sweep.json" --baseline pad=128 --format markdown
check_cells "compare has both sides" "3 -> 9" 0 cycles

tap_done
