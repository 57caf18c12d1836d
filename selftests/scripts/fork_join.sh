#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# <wsbench/fork_join.h> in whole programs: with each compiler and language, with and without
# membarrier(), and under the sanitizers. The cases are in lib/fork_join.

. "$(dirname "$0")/../lib/tap.sh"

# ThreadSanitizer cannot start where the kernel randomizes 32 bits of an address.
unrandomized=$(setarch -R echo setarch -R 2> /dev/null)

# play FILE C-COMPILER COMPILER [OPTION...]: builds FILE and other.c, and prints what they do.
play() {
	file=selftests/lib/fork_join/$1 c=$2 compiler=$3
	shift 3
	set -- -O2 "$@" -pthread -Wall -Wextra -pedantic -Wconversion -Wshadow -Werror -Iinclude
	# shellcheck disable=SC2086
	$c -std=c11 "$@" -c selftests/lib/fork_join/other.c -o "$tmp/other.o" 2>&1 &&
		$compiler "$file" -x none "$tmp/other.o" "$@" -o "$tmp/program" 2>&1 &&
		timeout 100 $unrandomized "$tmp/program" 2>&1
}

workers="$(env -u OMP_NUM_THREADS nproc) workers"
for option in -O3 -DWS_SPLIT_NO_MEMBARRIER -fsanitize=thread; do
	check_equal "tasks, gcc $option" "$workers" "$(play tasks.c gcc "gcc -std=c11" $option)"
done
check_equal "tasks, clang" "$workers" "$(play tasks.c clang "clang -std=c11")"
check_equal "tasks, g++ without exceptions" "$workers" \
	"$(play tasks.c gcc "g++ -std=c++17 -fno-exceptions -x c++")"
for option in -O3 -fsanitize=thread -fsanitize=address,undefined; do
	check_equal "lambdas, g++ $option" ok "$(play lambdas.cpp gcc "g++ -std=c++17" $option)"
done
check_equal "lambdas, clang++" ok "$(play lambdas.cpp clang "clang++ -std=c++17")"

check_equal "tasks, gcc -O0" "$workers" "$(play tasks.c gcc "gcc -std=c11" -O0)"
check_equal "a team of 0 has a worker for each CPU that it may use" "1 workers" \
	"$(taskset -c "$(taskset -cp $$ | sed 's/.*[ ,-]//')" "$tmp/program" 2>&1)"
for misuse in "spawn:misuse returned without joining" "join:does not match" "other:does not match"
do
	check_match "unoptimized, a wrong ${misuse%:*} is named" "${misuse#*:}" \
		"$({ "$tmp/program" "${misuse%:*}" || :; } 2>&1)"
done

for fault in "struct { char bytes[97]; }:96 bytes" "std::exception_ptr:as bytes"; do
	check_match "an argument of type ${fault%:*} is refused" "${fault##*:}" "$(
		echo "typedef ${fault%:*} type; WS_TASK(void, task, type, argument) {}" |
			g++ -fsyntax-only -Iinclude -include wsbench/fork_join.h -x c++ - 2>&1)"
done
tap_done
