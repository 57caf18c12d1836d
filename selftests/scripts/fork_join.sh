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
for misuse in "spawn of another task" "lack of any spawn"; do
	check_match "unoptimized, a join names the $misuse" "WS_JOIN\(fib\) does not match" \
		"$({ "$tmp/program" "$misuse" || :; } 2>&1)"
done

# refused MESSAGE CODE
refused() {
	check_match "$2 is refused" "$1" "$(echo "$2" |
		g++ -fsyntax-only -Iinclude -include wsbench/fork_join.h -x c++ - 2>&1)"
}
refused "96 bytes" "typedef struct { char bytes[97]; } big; WS_TASK(void, task, big, a) {}"
refused "as bytes" "WS_TASK(void, task, std::exception_ptr, a) {}"
refused "an integer" "WS_LOOP(loop, int *, i) {}"
refused "cannot spawn" "WS_TASK(void, task) { [&] { WS_SPAWN(task); }(); }"

# The library cannot see the program's symbols. The team's only worker calls it.
cat > "$tmp/host.c" <<'END'
#include <dlfcn.h>
#include <wsbench/fork_join.h>
typedef long runner(struct ws_team *team, int n);
WS_TASK(long, enter, runner *, run, struct ws_team *, team) { return run(team, 20); }
int main(int argc, char **argv)
{
	struct ws_team *team = ws_team_start(1);
	printf("%ld", WS_RUN(team, enter, dlsym(dlopen(argv[1], RTLD_NOW), "run_fib"), team));
}
END
gcc -pthread -Iinclude -shared -fPIC selftests/lib/fork_join/other.c -o "$tmp/library.so"
gcc -pthread -Iinclude "$tmp/host.c" -ldl -o "$tmp/host"
check_equal "a library from dlopen() calls into the team that runs it" 6765 \
	"$(timeout 100 "$tmp/host" "$tmp/library.so" 2>&1)"
tap_done
