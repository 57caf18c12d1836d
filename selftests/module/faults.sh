#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Each allocation and each thread creation fails in turn. The module warns at rmmod of any leak.
# shellcheck disable=SC2086

. "$(dirname "$0")/../lib/module.sh"

fail_nth=$sysfs/parameters/fail_nth

# Succeeds if the planned failure happened, and cancels it otherwise.
struck() {
	read -r pending < $fail_nth
	put $fail_nth 0
	[ "$pending" = 0 ]
}

# sweep NAME=VALUE...: until a run makes fewer than N allocations. A run can do without its
# reserve of segments, which here is a chunk for each of at most four threads. The first of those
# chunks may fail twice, because a start that follows a run makes one more allocation.
sweep() {
	nth=0 wrong='' survived=0
	while put $fail_nth $((nth += 1)) && run "$@" && struck; do
		case $verdict in
		"aborted: "*memory* | "refused: "*memory* | "refused: "*"cannot start"*) ;;
		ok) [ $((survived += 1)) -le 5 ] || wrong="$wrong [$nth: ok]" ;;
		*) wrong="$wrong [$nth: $verdict]" ;;
		esac
	done
	[ $nth -gt 8 ] || wrong="$wrong [only $nth]"
	check_equal "$* says which of $nth steps failed" ok "$verdict$wrong"
}

load workers=2
for deque in $designs; do
	sweep deque="$deque" workload=stream:100 producers=2
done
sweep deque=workqueue workload=serve:20:spawn=2 producers=2
sweep deque=workqueue-unbound workload=fib:10
sweep workload=wide:2k size=4 workers=1 timeline=100
sweep workload=mark:random:1k
sweep workload=collect:1k
sweep workload=collect:1k:copy=1
sweep workload=refine:1k:heap=1k
sweep workload=dedup:1k
sweep workload=array:1k

for file in stats queues/0/stats threads record; do
	put $fail_nth 1
	capture cat $debugfs/$file
	check_match "$file without memory" 'allocate memory|Out of memory' "$err"
done
put $fail_nth 1
check_value "status needs no memory" status state "done"
check_recovery "failures during runs"

# A failed load is tried again by some insmods, so each of these plans its own failure.
for nth in 1 2 3 4 5 6; do
	verdict=refused
	if insmod "$WS_MODULE" workload=fib:10 workers=2 fail_nth=$nth 2> /dev/null; then
		finish
		rmmod wsbench
	fi
	until_true no_threads
	check_match "step $nth of a load fails" '^(refused|aborted: .*)$' "$verdict$threads"
done
tap_done
