#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# A collector's workloads in the kernel, and their statistics in debugfs.
. "$(dirname "$0")/../lib/module.sh"

# check_row NAME LABEL CELLS: in stats, the cells are all rounds, the last round, then each phase.
check_row() {
	check_equal "$1" "$2 $3" \
		"$(awk -v label="$2" '$1 == label { $1 = $1; print }' $debugfs/stats)"
}

# add_up COUNTER...: sets $sum from the totals.
add_up() {
	sum=0
	for counter; do
		get total "$counter"
		sum=$((sum + value))
	done
}

load
for deque in $designs; do
	for workload in refine:5k:heap=256 dedup:2k collect:5k collect:5k:copy=1; do
		check_run "$workload runs in slices on $deque" \
			"workload=$workload" "deque=$deque" slice_us=500
	done
done

control reset
check_run "refine runs" workload=refine:5000:heap=128 producers=2
check_value "producers dirty the cards" total cards_dirtied 5000
check_value "workers refine them" total cards_refined 5000
check "some are precleaned" exceeds total cards_precleaned 0
check "refining takes time" exceeds total refine_ns 0

check_run "dedup runs" workload=dedup:3000 rounds=2
check_row "stats has the total and the last round" dedup_inspected "6000 3000"
add_up dedup_skipped dedup_known dedup_new
check_equal "each string is skipped, known or new" 6000 "$sum"

check_run "collect runs" workload=collect:10000:live=0.3 rounds=2 order=breadth
check_row "stats names the phases" counter "all rounds last round mark sweep compact"
check_row "the first marks" objects_marked "6000 3000 6000 0 0"
check_row "the second frees" objects_freed "14000 7000 0 14000 0"
check_row "each is one global increment" increments_global "6 3 2 2 2"
add_up work_stall_ns complete_stall_ns sync_stall_ns
check_value "the stall time is that of the three kinds" total stall_ns "$sum"

check_refused "a heap too large for memory is refused" "^memory=16M: " \
	$sysfs/control start workload=collect:1M memory=16M
check_unload "nothing is left"
tap_done
