#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# The tool builds without warnings, and runs, with Debian 11's compiler and libraries, which are no
# newer than RHEL 9's, and with clang. The checkout's path has a space in it.
# test-suite: all
# test-timeout: 900

. "$(dirname "$0")/../lib/tap.sh"

export MAKEFLAGS=
top=$PWD
root=$(scripts/cache 5.10-amd64)/chroot
# One copy of the worker loop, in place of one for each design, keeps these builds short.
set -- -s -j2 tool WERROR=1 CFLAGS=-O1 CPPFLAGS=-DWS_ONE_LOOP

# describe COMMAND...: runs that tool, and prints what hwloc told it.
describe() {
	"$@" run --backend user workload=fib:10 -o "$tmp/result.json" > /dev/null &&
		jq -ce '.machine | [.cpu, .cpus, .cores, .caches, .nodes] | select(.[1] > 0)' \
			"$tmp/result.json"
}

expected=$(describe wsbench) || expected="a description of the machine"
mkdir "$tmp/a checkout" "$tmp/lib"
cp -r --parents Makefile bench/experiments include kmod selftests/Makefile userspace \
	"$tmp/a checkout"
cd "$tmp/a checkout" || exit

check_match "Debian 11 has hwloc 2.4" '^2\.4\.' \
	"$("$top/scripts/chroot" "$root" pkg-config --modversion hwloc)"
check "the tool builds there" "$top/scripts/chroot" "$root" make -C /src CC=gcc "$@"
cp "$root"/usr/lib/*/libhwloc.so.15 "$tmp/lib"
check_equal "hwloc 2.4 finds the same machine" "$expected" \
	"$(describe env LD_LIBRARY_PATH="$tmp/lib" build/wsbench)"

rm -rf build
check "the tool builds with clang" make CC=clang "$@"
check_equal "that tool runs" "$expected" "$(describe build/wsbench)"
tap_done
