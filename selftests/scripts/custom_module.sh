#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Users' queues build into the module, and run there from insmod and from the tool.
# test-suite: all
# test-timeout: 1500

# shellcheck source=selftests/lib/tap.sh
. "$(dirname "$0")/../lib/tap.sh"

export MAKEFLAGS=
queue=examples/chase_lev.h
hash=$(sha256sum < $queue | cut -d ' ' -f 1)

# shellcheck disable=SC2016
capture scripts/vm --kernel 6.1 --strip --queue $queue --queue selftests/data/queues/spinlock.h \
	--file $queue -- '
	insmod wsbench.ko deque=spinlock workload=uts:T6 size=4
	echo "insmod $(cat /sys/kernel/debug/wsbench/wait)"
	cat /sys/kernel/debug/wsbench/custom
	wsbench run -L deque=chase_lev,spinlock -L workload=fib:15,queens:6,stream:1k,collect:1k \
		-r 1 --warmup 0 --format json |
		jq -c "[.runs[] | [.backend, .config.deque, .verdict, .queue_sha256]] | unique[]"
	echo "/* changed */" >> chase_lev.h
	wsbench run --backend kernel --queue chase_lev.h 2>&1
	rmmod wsbench'
check_equal "the guest ran without a complaint" 0 "$status$([ "$status" = 0 ] || echo " $err")"
check_match "insmod takes the name" '^insmod ok$' "$out"
check_match "debugfs lists the queue" "^chase_lev $hash$" "$out"
check_equal "the tool runs it, and saves its hash" "[\"kernel\",\"chase_lev\",\"ok\",\"$hash\"]" \
	"$(echo "$out" | grep '^\[.*chase_lev')"
check_match "and the second queue" '^\["kernel","spinlock","ok",' "$out"
check_match "another version is refused" 'the module lacks this version of chase_lev' "$out"
tap_done
