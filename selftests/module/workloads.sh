#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# The workloads in the kernel, and a user's graph sent there by the tool.
. "$(dirname "$0")/../lib/module.sh"
. "$(dirname "$0")/../lib/graph.sh"

load timeout_ms=100000
for deque in $designs; do
	for workload in uts:T6 queens:7 wide:5000 list:2000 mark:tree:2000:degree=200 \
		mark:random:2000; do
		check_run "$workload on $deque" deque="$deque" workload="$workload"
	done
done
check_run "breadth first" workload=mark:random:2000 order=breadth
control reset
check_run "an array" workload=array:1040 chunk=50
check_value "1,040 references are 21 chunks" total array_chunks 21

check_graphs kernel
check_unload "nothing is left"
tap_done
