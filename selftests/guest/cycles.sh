#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# A thousand cycles of load, run and unload.
# test-suite: soak
# test-soak-on: 6.12
# test-timeout: 1200
# test-vm: --cpus 2 --strip

# shellcheck source=selftests/lib/module.sh
. "$(dirname "$0")/../lib/module.sh"

# The kernel's own figure, in KiB, for memory that it has not had back.
unreclaimable() {
	awk '/^(SUnreclaim|VmallocUsed|KernelStack):/ { sum += $2 } END { print sum }' /proc/meminfo
}

cycle=0 verdict=ok
while [ "$verdict" = ok ] && [ $((cycle += 1)) -le 1000 ]; do
	[ $cycle != 100 ] || before=$(unreclaimable)
	# shellcheck disable=SC2086
	pick $designs
	insmod "$WS_MODULE" deque="$picked" workload=fib:10 workers=3 || break
	finish
	rmmod wsbench || break
done
check_equal "every cycle is ok" "1001 ok" "$cycle $verdict"
check "no thread is left" until_true no_threads
check "the kernel has not grown by a page a cycle" test $(($(unreclaimable) - before)) -lt 3600
tap_done
