#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Steals by distance against the matrix, and the choice of pairs in wsbench pad, on two nodes.
# test-vm: --cpus 4 --nodes 2 --strip

. "$(dirname "$0")/../lib/tap.sh"

insmod "$WS_MODULE" autostart=0

for backend in kernel user; do
	wsbench run --backend $backend deque=chase-lev -L victim=near,random -r 3 workload=wide:4k \
		work=2k -o "$tmp/runs.json" > /dev/null
	# shellcheck disable=SC2016
	check "$backend: distances agree with the matrix" jq -e '.runs | length == 6 and all(
		. as $run | .total as $total |
		[range(4) as $thief | range(4) as $victim |
			select($run.queues[$thief].node != $run.queues[$victim].node) |
			$run.steal_matrix[$thief][$victim]] | add == $total.steal_remote and
		$total.steal == $total.steal_core + $total.steal_cache + $total.steal_node +
			$total.steal_remote)' "$tmp/runs.json"
done

capture wsbench pad --seconds 1
check_match "pad finds a pair on two nodes" 'CPUs . and . share nothing' "$out"
remote=$(echo "$out" | sed -n '/share nothing.*emulated/,$p')
check_equal "and does not time queues that are never neighbours" "busy" \
	"$(echo "$remote" | grep -oE '^(busy|neighbours) ' | xargs)"

tap_done
