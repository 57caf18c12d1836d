#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Cycles of load, run and unload: a thousand in the soak, and a fifth of that otherwise.
# test-suite: all
# test-timeout: 1200
# test-vm: --cpus 2 --strip

. "$(dirname "$0")/../lib/module.sh"

# The kernel's own figure, in KiB, for memory that it has not had back.
unreclaimable() {
	awk '/^(SUnreclaim|VmallocUsed|KernelStack):/ { sum += $2 } END { print sum }' /proc/meminfo
}

cycles=200 cycle=0 verdict=ok
[ "$WS_SUITE" != soak ] || cycles=1000
while [ "$verdict" = ok ] && [ $((cycle += 1)) -le $cycles ]; do
	[ $cycle != 50 ] || before=$(unreclaimable)
	# shellcheck disable=SC2086
	pick $designs
	insmod "$WS_MODULE" deque="$picked" workload=fib:10 workers=3 || break
	finish
	rmmod wsbench || break
done
check_equal "every cycle is ok" "$((cycles + 1)) ok" "$cycle $verdict"
check "no thread is left" until_true no_threads
check "the kernel has not grown by a page a cycle" \
	test $(($(unreclaimable) - before)) -lt $((4 * (cycles - 50)))
tap_done
