#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# The kernel's workqueues as designs: their answers and counters, their limits, and ending them.
# shellcheck disable=SC2086

. "$(dirname "$0")/../lib/module.sh"

folder=/sys/devices/virtual/workqueue/wsbench_items

# enter STATE NAME=VALUE...
enter() {
	case $1 in
	armed) shift && control arm $endless "$@" ;;
	running) shift && control start workload=fib:60 work=10k "$@" &&
		until_true exceeds status tasks 100 ;;
	long-task) shift && control start workload=fib:30 work=1G "$@" ;;
	pushing) shift && control start workload=wide:1G work=1M "$@" ;;
	serving) shift &&
		control start workload=serve:3600:rate=1:spawn=1:linger_us=60000000 "$@" ;;
	esac
}

states="armed running long-task pushing serving"

# Most runs have two workers. Four contend for the pool's lock, and a guest's CPU that the host has
# preempted holds that for long.
for deque in workqueue workqueue-unbound; do
	load deque=$deque workers=2 timeout_ms=600000
	for workers in 1 2 4; do
		run workload=uts:T6 workers=$workers rounds=2
		get status answer.nodes
		check_equal "$deque: T6 on $workers workers" "ok 3443" "$verdict $value"
	done
	check_value "$deque: each node was a task in each round" status tasks 6886
	check "$deque: the run took time" exceeds status elapsed_ns 0
	for counter in steal steal_attempt stolen_from overflow_push exec_ns cpu_ns; do
		check_value "$deque: $counter does not apply" queues/0/stats $counter n/a
	done
	check_no_match "$deque: nor do the queues' parameters" 'size=|pad=|victim=|terminate=' \
		"$(cat $debugfs/config)"
	for words in workload=fib:0 workload=fib:15 workload=queens:7 "workload=wide:5000 work=10" \
		"workload=fib:12 counters=off" "workload=fib:12 check=answer cpus=1,3"; do
		check_run "$deque: $words" $words
	done
	check_run "$deque: for a duration" workload=fib:10 work=100k duration_ms=20
	check_no_match "$deque: no thread counts as moved" caveat.moved "$(cat $debugfs/status)"

	run workload=serve:200:rate=10000:burst=4:spawn=3:respawn=1 workers=2 producers=2
	get status answer.items
	check_equal "$deque: serve" "ok 1400" "$verdict $value"
	check_value "$deque: each request is timed" status finish.samples 200

	# The last item is a long one, after many short ones. It is due at 100 ms.
	for try in 1 2 3; do
		run workload=serve:2:rate=10:spawn=2000:linger_us=400000 workers=3
		check "$deque: the time lasts until the last item ends, $try" \
			exceeds status elapsed_ns 500000000
	done

	check_aborts "$deque: a run past its memory says so" '*memory*' \
		workload=wide:4M work=1M workers=1 memory=4M
	check "$deque: and its counters balance" balances

	# Items are dropped one at a time, so the memory bounds how long these take to end.
	put $sysfs/parameters/memory 8M
	for state in armed long-task serving running; do
		enter $state
		check_stop "$deque: stop when $state"
	done
	check "$deque: a stopped run's counters balance" balances
	for state in long-task serving; do
		enter $state timeout_ms=100
		check_verdict "$deque: time-out when $state" 'aborted: *timeout_ms*'
	done

	for workload in mark:random:1k pushpop:1k list:10 stream:10 collect:1k; do
		check_refused "$deque: $workload is refused" "^workload=$workload.*only uts, fib" \
			$sysfs/control start workload=$workload
	done
	for word in slice_us=100 pause_us=100 timeline=10 events=task-clock size=64 victim=near \
		workers=1k; do
		check_refused "$deque: $word is refused" "^$word: deque=$deque " \
			$sysfs/control start $word
	done
	check_recovery "$deque"

	for state in $states; do
		load deque=$deque workers=2 memory=8M
		enter "$state"
		check_unload "$deque: rmmod when $state"
	done
	check "$deque: the workqueue is gone" test ! -e $folder
done

load deque=workqueue
run deque=split workload=fib:10
run workload=fib:10
check "a workqueue's run leaves the other runs' total known" exceeds total exec_ns 0
check_value "and adds its own tasks" total push 354
run workload=wide:4k workers=4
for queue in 0 1 2 3; do
	check "a per-CPU workqueue deals items to CPU $queue" exceeds queues/$queue/stats pop 1023
done

control arm deque=workqueue-unbound cpus=1,2
check_match "an unbound one gets the run's CPUs" '^[0,]*6$' "$(cat $folder/cpumask)"
if [ -e $folder/affinity_scope ]; then
	for scope in cpu smt cache numa system; do
		control stop
		control arm deque=workqueue-unbound affinity_scope=$scope workload=fib:12
		read -r given < $folder/affinity_scope
		run
		check_equal "affinity_scope=$scope" "$scope ok" "$given $verdict"
	done
	check_match "a result says which scope the default was" '^(cache|cache_shard)$' \
		"$(measure '.runs[0].config.affinity_scope' deque=workqueue-unbound workload=fib:5)"
else
	control stop
	check_refused "a kernel without scopes refuses them" '^affinity_scope=cpu: .*6\.6' \
		$sysfs/control start deque=workqueue-unbound affinity_scope=cpu
fi

wsbench run -L deque=split,workqueue,workqueue-unbound -L work=0,100 workload=fib:10 -r 2 \
	-o "$tmp/sweep.json" > /dev/null 2>&1
check_equal "the tool sweeps them, and saves null for what does not apply" \
	'[[177,null,"it does not apply to a workqueue",8]]' \
	"$(wsbench show "$tmp/sweep.json" --format json | jq -c '[.runs[] |
		select(.config.deque != "split") | [.tasks, .total.steal, .unknown.steal]] |
		group_by(.) | map(.[0] + [length])')"
wsbench plot "$tmp/sweep.json" -o "$tmp/plot.gp"
check "the default picture has them" grep -q workqueue-unbound "$tmp/plot.gp"
check_match "HotSpot's table says why it has no counts" 'verify: n/a .*a workqueue' \
	"$(wsbench show "$tmp/sweep.json" --where deque=workqueue --format hotspot)"
check_unload "nothing is left"
tap_done
