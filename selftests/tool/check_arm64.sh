#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# On arm64 too, a queue's instructions are seen or refused. That tool runs under qemu-user.
# test-suite: all
# test-timeout: 1500

env MAKEFLAGS= flock build/lock make build/arm64/wsbench || exit
tool=$PWD/build/arm64/wsbench sysroot=$PWD/build/arm64/sysroot
. "$(dirname "$0")/../lib/planted.sh"

# The C library must be that of the loader. The cross compiler has the C++ library.
wsbench() {
	qemu-aarch64 -L "$sysroot" \
		-E "LD_LIBRARY_PATH=$sysroot/lib/aarch64-linux-gnu:/usr/aarch64-linux-gnu/lib" \
		"$tool" "$@"
}

for CC in aarch64-linux-gnu-gcc "clang --target=aarch64-linux-gnu"; do
	export CC
	cost_a_fence 'asm volatile("dmb ish" ::: "memory")'
	catches "$CC: dmb ishst is not" chase_lev.h "ran twice" \
		'/pairs with the thief/s/.*/asm volatile("dmb ishst; yield; isb" ::: "memory");/'
	check_match "the trace has it" '^owner +release fence +planted.h:46 ' "$out"
	catches "$CC: a pair of loads is seen" pointers.h "after it was freed" \
		's/(\*task = \*box;) (free\(box\);)/\2 asm("" ::: "memory"); \1/'
	check_equal "$CC: C++ with a mutex and thread-local variables is simulated" '["ok"]' \
		"$(runs .verdict --backend sim --queue batches.hpp workload=queens:6 workers=4)"
	plant chase_lev.h 's/^\tbool won;/& asm volatile("ldar xzr, %0" :: "Q"(q->mask));/'
	capture wsbench check --queue "$planted"
	check_match "$CC: other assembly is refused" '^2 .*planted.h:43: .*ldar' "$status $err"
done
tap_done
