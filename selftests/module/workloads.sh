#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# The workloads in the kernel, and a user's graph sent there by the tool.
. "$(dirname "$0")/../lib/module.sh"
. "$(dirname "$0")/../lib/graph.sh"

load timeout_ms=100000
for deque in $designs; do
	for workload in uts:T6 queens:7 wide:5000 list:2000 mark:tree:2000:degree=200 \
		mark:random:2000 tasks:tree:300:merge_ns=200; do
		check_run "$workload on $deque" deque="$deque" workload="$workload"
	done
done
check_run "breadth first" workload=mark:random:2000 order=breadth
control reset
check_run "an array" workload=array:1040 chunk=50
check_value "1,040 references are 21 chunks" total array_chunks 21

check_graphs kernel
printf 'id,ns,after\n1,50,\n2,40000,1\n3,4100,1\n4,900,2 3\n' > "$tmp/tasks"
check_equal "a user's tasks, from the tool" '[["ok",4,true]]' \
	"$(runs '[.verdict, .answer.tasks, .synthetic]' --backend kernel --tasks "$tmp/tasks" \
		-L deque=split,workqueue,workqueue-unbound -L grain_ns=0,5000 -r 1)"
wsbench graph --tasks "$tmp/tasks" > $sysfs/graph 2> /dev/null
check_run "and without it" workload=tasks
check_unload "nothing is left"
tap_done
