#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# The weaknesses of schedulers that docs/which-queue.md shows how to reproduce, and the gate
# for CI of docs/comparing.md.
# shellcheck disable=SC2086

recipe=$(sed -n '/^## A gate for CI/,/^This verdict/s/^    wsbench/wsbench/p' docs/comparing.md)
. "$(dirname "$0")/../lib/planted.sh"

# simulated FILTER ARGUMENT...: one number from one run.
simulated() {
	simulated_filter=$1
	shift
	measure ".runs[0] | $simulated_filter" --machine large "$@"
}

lingering="workload=serve:20:rate=1000:spawn=1:linger_us=500 workers=4"
for deque in split go tokio; do
	waited=$(simulated .spawn_wait.p50_ns $lingering deque=$deque)
	if [ $deque = tokio ]; then
		check "tokio's LIFO slot strands a task behind a long one" test "$waited" -ge 495000
	else
		check "$deque lets a thief have that task" test "$waited" -lt 100000
	fi
done
check "on real threads too, that task cannot start before its parent ends" test "$(
	measure '.runs[0].spawn_wait.p50_ns' deque=tokio workers=2 \
		workload=serve:20:rate=1000:spawn=1:linger_us=500)" -ge 495000

stream_ns() {
	simulated .elapsed_ns workload=stream:10k workers=4 "$@"
}
for deque in go tokio; do
	one=$(stream_ns deque=$deque producers=1)
	check "$deque's global queue is slower with 8 producers than with one" \
		test "$(stream_ns deque=$deque producers=8)" -gt "$one"
done
check "inboxes are faster with 8" \
	test "$(stream_ns deque=split producers=8)" -lt "$(stream_ns deque=split producers=1)"

capture wsbench run --machine large workload=stream:10k workers=4 producers=8 deque=go
check_match "Lost time names that lock" '^Lost time: [0-9.]+% of the visits to the global' "$out"

# stranded ARGUMENT...: in thousandths of the time in pauses. A quarter of that is the owner's.
stranded() {
	simulated '.total | 1000 * .stranded_ns / .pause_ns | floor' workers=4 pause_us=200 \
		pause_period_us=1000 "$@"
}

lock="workload=pushpop:1M terminate=spin"
locked=$(stranded $lock deque=locked) split=$(stranded $lock deque=split)
check "a paused owner that holds its lock stalls the thieves" test "$locked" -gt 80
check "split's thieves rescue its tasks" test "$split" -lt 60

# A short run has too few pauses for their share to settle.
block="workload=pushpop:256k work=500"
bwos=$(stranded $block deque=bwos) open=$(stranded $block deque=chase-lev)
check "a paused owner hides its newest block" test "$bwos" -gt 150
check_equal "chase-lev hides nothing" 0 "$open"

check "most requests do not wait for a worker that was called and then paused" test "$(
	simulated .wait.p50_ns workload=serve:300:rate=20k:spawn=32 work=1k workers=8 \
		pause_us=500 pause_period_us=5000)" -lt 20000

check "nor for a worker that has stopped stealing because tasks are short" test "$(
	simulated .wait.p99_ns workload=serve:3000:rate=500000 work=2k workers=2)" -lt 20000

capture wsbench run deque=go workload=fib:45 memory=8M
check_match "a FIFO's frontier ends within memory" '^verdict +aborted: .*memory' "$out"
check_match "and Lost time says why" '^Lost time: a FIFO queue runs a tree breadth first' "$out"
capture wsbench run -L deque=go,tokio workload=fib:45 memory=8M -r 1 --warmup 0
check_match "in a sweep too" '^Lost time with .*: a FIFO queue' "$out"
capture wsbench run deque=go workload=wide:200k workers=2 rounds=2
check_equal "but not where a LIFO would do no better" "0 0" "$status $(echo "$out" | grep -c FIFO)"

# gated SED-SCRIPT: the recipe's last two commands, on a queue with that change.
gated() {
	sed -E "$1" chase_lev.h > mine.h
	echo "$recipe" | tail -n 2 | sh -e
}
mkdir base && cp chase_lev.h base/mine.h
echo "$recipe" | head -n 1 | sh > /dev/null
says "the gate passes identical code" '^0 .*By transfers' gated ''
says "fails a needless fence" '^3 .*workers=1: [^ ]* is slower' \
	gated 's/mask\] = task;/& atomic_thread_fence(memory_order_seq_cst);/'
says "and a counter that workers share" '^3 .*workers=4: transfers [^ ]* is worse' \
	gated 's/mask\] = task;/& static _Atomic long pushes; pushes++;/'
says "and lost padding, which only thieves feel" '^3 .*wide:4k workers=4: [^ ]* is slower' \
	gated 's/_Alignas\(128\) (_Atomic int64_t bottom|wsq_task)/\1/'
wsbench replay old.json --queue base/mine.h --machine large --barrier ipi -o ipi.json > /dev/null
says "it refuses another barrier" '^2 .*only against the same model' \
	wsbench compare old.json ipi.json --fail-if-slower 3
tap_done
