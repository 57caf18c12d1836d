#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Users' queues build into the module, and run there from insmod and from the tool.
# test-suite: all
# test-timeout: 1500

. "$(dirname "$0")/../lib/tap.sh"

export MAKEFLAGS=
queue=examples/chase_lev.h
hash=$(sha256sum < $queue | cut -d ' ' -f 1)

for file in batches.hpp growing.h; do
	capture scripts/wrap-queues "$tmp" selftests/data/queues/$file
	check_match "$file is not plain C11, and is refused" "^2 .*$file.*(plain C|include only)" \
		"$status $err"
done

cat selftests/data/queues/spinlock.h - > "$tmp/spinlock.h" << 'END'
static size_t wsq_steal_batch(struct wsq *victim, struct wsq *own, wsq_task *task)
{
	wsq_task second;

	if (!wsq_steal(victim, task))
		return 0;
	return 1 + (wsq_steal(victim, &second) && wsq_push(own, second));
}

static void wsq_destroy(struct wsq *q)
{
	q->ring = NULL;
}
END

# shellcheck disable=SC2016
capture scripts/vm --kernel 6.1 --strip --queue $queue --queue "$tmp/spinlock.h" \
	--file $queue -- '
	insmod wsbench.ko deque=spinlock workload=uts:T6 size=4
	echo "insmod $(cat /sys/kernel/debug/wsbench/wait)"
	cat /sys/kernel/debug/wsbench/custom
	wsbench run -L deque=chase_lev,spinlock -L workload=fib:15,queens:6,stream:1k,collect:1k \
		-r 1 --warmup 0 --format json |
		jq -c "[.runs[] | [.backend, .config.deque, .verdict, .queue_sha256]] | unique[]"
	wsbench run deque=spinlock workload=wide:4k work=10k --format json |
		jq -c ".runs[] | [.config.steal, .verdict, .total.steal_moved > 0]"
	wsbench run deque=chase_lev workload=fib:50 timeout_ms=200 --format json |
		jq -c ".runs[] | [.verdict, .total.left > 0]"
	echo "/* changed */" >> chase_lev.h
	wsbench run --backend kernel --queue chase_lev.h 2>&1
	rmmod wsbench'
check_equal "the guest ran without a complaint" 0 "$status$([ "$status" = 0 ] || echo " $err")"
check_match "insmod takes the name" '^insmod ok$' "$out"
check_match "debugfs lists the queue" "^chase_lev $hash$" "$out"
check_equal "the tool runs it, and saves its hash" "[\"kernel\",\"chase_lev\",\"ok\",\"$hash\"]" \
	"$(echo "$out" | grep '^\[.*chase_lev')"
check_match "and the second queue" '^\["kernel","spinlock","ok",' "$out"
check_match "which steals batches" '^\["half","ok",true\]$' "$out"
check_match "a run that is stopped counts the tasks that are left" '^\["aborted",true\]$' "$out"
check_match "another version is refused" 'the module lacks this version of chase_lev' "$out"
tap_done
