#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# make install and install-dkms put everything under DESTDIR, and uninstall takes it all back.
# test-timeout: 600

. "$(dirname "$0")/../lib/tap.sh"

root="$tmp/a root"
export MAKEFLAGS=

# Tests in a guest may be building the tool at this moment.
check "make install" flock build/lock make install install-dkms DESTDIR="$root" PREFIX=/opt
version=$("$root/opt/bin/wsbench" --version | grep -oE '[0-9]+\.[0-9]+\.[0-9]+' | head -n 1)
source=$root/usr/src/wsbench-$version
check "the manual page is installed" test -s "$root/opt/share/man/man1/wsbench.1"
check "completion is installed" test -s "$root/opt/share/bash-completion/completions/wsbench"
check "DKMS has the tool's version" grep -x "PACKAGE_VERSION=\"$version\"" "$source/dkms.conf"
check_match "Debian has the tool's version" "^wsbench \($version\)" "$(head -n 1 debian/changelog)"
check_equal "DKMS has every source" \
	"$(find Kbuild include/wsbench/split.h kmod -name Kbuild -o -name '*.[ch]' | sort)" \
	"$(find "$source" -type f ! -name dkms.conf -printf '%P\n' | sort)"

queue=$PWD/examples/chase_lev.h
check_match "the installed tool compiles a queue, far from any source" '"value": *55' \
	"$(cd "$tmp" && XDG_CACHE_HOME=$tmp/cache "$root/opt/bin/wsbench" run --queue "$queue" \
		workload=fib:10 --format json)"

# ThreadSanitizer cannot start where the kernel randomizes 32 bits of an address.
unrandomized=$(setarch -R echo setarch -R 2> /dev/null)

# example NAME OUTPUT COMPILER [OPTION...]
example() {
	name=$1 expected=$2 compiler_name=$3
	shift 3
	check_equal "$name with $compiler_name $*" \
		"$expected" "$("$compiler_name" -O2 "$@" -pthread -Wall -Wextra -pedantic \
		-Wconversion -Wshadow -Werror -I"$root/opt/include" "examples/$name.c" \
		-o "$tmp/example" 2>&1 && $unrandomized "$tmp/example" 2>&1)"
}

for compiler in "gcc -std=c11" "clang -std=c11" "g++ -std=c++17 -x c++" \
	"clang++ -std=c++17 -x c++" "gcc -DWS_SPLIT_NO_MEMBARRIER" "gcc -O0" \
	"gcc -fsanitize=thread"; do
	# shellcheck disable=SC2086
	example pool "78498 primes" $compiler
	# shellcheck disable=SC2086
	example fork_join "fib(35) = 9227465" $compiler
done
check_equal "WS_SPLIT_NO_MEMBARRIER needs none of the kernel's headers" "" \
	"$(gcc -M -DWS_SPLIT_NO_MEMBARRIER "$root/opt/include/wsbench/split.h" 2>&1 |
		grep -E '/(linux|asm)/|error')"

check "make uninstall" make uninstall uninstall-dkms DESTDIR="$root" PREFIX=/opt
check_equal "no file is left" "" "$(find "$root" ! -type d)"
tap_done
