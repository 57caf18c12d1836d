#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# victim=near on two nodes: CPUs 0 and 1, and CPUs 2 and 3.
# test-on: 6.12 6.1 5.10 latest arm64
# test-vm: --cpus 4 --nodes 2 --strip

. "$(dirname "$0")/../lib/module.sh"

# steals CPUS: sets $near and $remote from a run in which one task pushes all the others.
steals() {
	control reset
	run deque=chase-lev victim=near workload=wide:4k work=2k rounds=5 cpus="$1"
	get total steal_remote
	remote=$value
	get total steal
	near=$((value - remote))
}

# In KiB.
free_on() {
	awk '/MemFree/ { print $4 }' "/sys/devices/system/node/node$1/meminfo"
}

load
steals 0,1
check_match "within a node, no steal is remote" '^ok [1-9][0-9]* 0$' "$verdict $near $remote"
steals 1,2
check_match "between nodes, every steal is" '^ok 0 [1-9]' "$verdict $near $remote"
steals 0-3
check_match "with both, thieves reach both" '^ok [1-9][0-9]* [1-9]' "$verdict $near $remote"
# A thief on either node may take the task that pushes the others.
get queues/2/stats push
far_pushes=$value
get queues/3/stats push
far_pushes=$((far_pushes + value))
get queues/1/stats steal_remote
check "only a task that was pushed on the other node counts as remote" test "$value" -le $far_pushes

for node in 0 1; do
	before=$(free_on $node)
	control arm deque=chase-lev workload=fib:10 size=16M cpus=$((node * 2))
	check "a ring of 128 MiB is on its worker's node, $node" \
		test $((before - $(free_on $node))) -gt 100000
	control stop
done
check_recovery "two nodes"
tap_done
