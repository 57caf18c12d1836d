#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# A user's queue is compiled as it was written: its includes, flags, names, locks and heap.
# test-suite: all
# test-timeout: 900
# shellcheck disable=SC2016,SC2086
. "$(dirname "$0")/../lib/planted.sh"

small="workload=fib:15 workers=2"

# works NAME ARGUMENT...: on real threads and in the simulator.
works() {
	name=$1
	shift
	for backend in user sim; do
		verdicts=$(runs .verdict $small --backend $backend "$@")
		check_equal "$backend: $name" '["ok"]' "$verdicts$(cat "$tmp/err")"
	done
}

hash_of() {
	runs .queue_sha256 $small --queue "$@"
}

# Two versions whose headers have names that wsbench and the C library use too.
for version in old new; do
	mkdir $version
	printf '#include "port.h"\n#include <memory.h>\n' > $version/mine.h
	echo '#include <pthread.h>' > $version/port.h
	cp chase_lev.h $version/memory.h
done
cd old || exit
first=$(hash_of ../new/mine.h --queue-flags '-I ../new')
check_same "the hash does not depend on where the files lie" "$first" \
	"$(hash_of mine.h --queue-flags -I.)"
check_same "nor on the compiler" "$first" "$(CC=clang hash_of mine.h --queue-flags -I.)"
check_no_match "a macro changes it" "${first#??}" \
	"$(hash_of mine.h --queue-flags '-I. -D "X=a b"' -o saved.json)"
sed -i '/pairs with the thief/d' ../new/memory.h
says "a changed header is checked anew, and not its namesake here" \
	'^1 .*FAULT.* memory.h:46 top = atomic_load' \
	wsbench check --queue ../new/mine.h --queue-flags '-I ../new'
echo '#error the sibling' > ../new/port.h
says "a sibling comes before any other header" '^2 .*#error the sibling' \
	wsbench run --queue ../new/mine.h --queue-flags '-I .'

check "a replay takes the same flags" \
	wsbench replay saved.json --queue mine.h --queue-flags "-I$PWD" --queue-flags "-DX='a b'"
exits 2 '--queue-flags -I. -D "X=a b"' wsbench replay saved.json --queue mine.h --queue-flags -I.
echo '/* changed */' >> port.h
exits 2 'the same files' wsbench replay saved.json --queue mine.h --queue-flags '-I. -D "X=a b"'
jq --arg hash "$(sha256sum < mine.h | cut -d ' ' -f 1)" \
	'.runs[] |= (del(.queue_flags) | .queue_sha256 = $hash)' saved.json > older.json
check "a result that has the main file's hash alone still replays" \
	wsbench replay older.json --queue mine.h --queue-flags -I.
mkdir -p lib/include/sys
cp ../chase_lev.h lib/include/sys/ring.h
echo '#include <sys/ring.h>' > system.h
first=$(hash_of system.h --queue-flags '-isystem lib/include')
echo '/* changed */' >> lib/include/sys/ring.h
check_no_match "a header is covered although it looks like the system's" "${first#??}" \
	"$(hash_of system.h --queue-flags '-isystem lib/include')"
cd .. || exit

for flags in "'-I" -I '$(true)' missing.a other.c; do
	exits 2 '^--queue-flags' wsbench run --queue chase_lev.h --queue-flags "$flags"
done

# Compiling takes most of this test's time, so one file takes several liberties at once.
plant chase_lev.h '13s/^/typedef int u64, ws_task; int ws_now_ns(void) { return 0; }\
	const char *hint = "add wsq_destroy() later";\
	int ws_alloc;\n#define task(x) x\n#define copy 1/
	s/^\tbool won;/& ws_alloc += ws_now_ns();/
	s/q->slots = slots;/& static _Atomic struct { long x[3]; } a, b; a = b;/'
works "it may use our names, a wide atomic, and a string that names an optional function" \
	--queue "$planted"
works "it may be built as a strict library is" --queue chase_lev.h \
	--queue-flags '-fwrapv -fvisibility=hidden --param ssp-buffer-size=4' \
	--queue-flags '-Wall -Wpedantic -Werror'
capture wsbench run --queue chase_lev.h --queue-flags -O0 $small
check_match "options that prevent inlining work, with a note" '^0 .*being inlined' "$status $err"
plant batches.hpp 's/^static size_t take.*/static auto shared = std::make_shared<int>(); &/
	s/^#include <mutex>/&\n#include <memory>\n#include <thread>/
	s/^\tloot.assign.*/& auto copy = shared; if (count > 99) std::this_thread::sleep_for(\
	std::chrono::microseconds(1)), copy = std::make_shared<int>();/
	s/deque/list/; s/q->tasks.begin\(\) \+ count/std::next(q->tasks.begin(), count)/'
works "it may be a std::list, sleep, and share pointers" --queue "$planted"
works "it may be built for this CPU" --queue batches.hpp --queue-flags '-O3 -march=native'

# locked_with TYPE INIT LOCK UNLOCK
locked_with() {
	plant spinlock.h "1s/^/#include <pthread.h>\n#include <threads.h>\n/
		s/atomic_flag lock/$1 lock/
		s/q->ring = slots;/& $2;/; s/while \(atomic_flag_test.*/if ($3)/
		s/atomic_flag_clear.*/$4;/; s/LOCK/\&q->lock/g"
	works "$1" --queue "$planted" workers=8
}
locked_with pthread_mutex_t 'pthread_mutex_init(LOCK, NULL)' 'pthread_mutex_lock(LOCK)' \
	'pthread_mutex_unlock(LOCK)'
locked_with mtx_t 'mtx_init(LOCK, mtx_recursive)' 'mtx_lock(LOCK) + mtx_lock(LOCK)' \
	'mtx_unlock(LOCK); mtx_unlock(LOCK)'
locked_with pthread_rwlock_t 'pthread_rwlock_init(LOCK, NULL)' 'pthread_rwlock_wrlock(LOCK)' \
	'pthread_rwlock_unlock(LOCK)'
locked_with pthread_spinlock_t 'pthread_spin_init(LOCK, 0)' 'pthread_spin_lock(LOCK)' \
	'pthread_spin_unlock(LOCK)'

works "null may mean empty, although a task may be 0" --queue pointers.h
works "a wider task may be boxed" --queue pointers.h workload=queens:6
CC=clang works "C++, with clang" --queue batches.hpp
check_equal "a batch steal is used by default, and steal=one turns it off" \
	'[["half","ok",true],["one","ok",false]]' \
	"$(runs '[.config.steal, .verdict, .total.steal_moved > 0]' --backend sim \
		--queue batches.hpp workload=wide:2k work=500 workers=4 -L steal=auto,one -r 1)"

for backend in user sim; do
	growth="--backend $backend --queue growing.h workers=1 workload=wide:1M"
	check_equal "$backend: its heap is counted" "[true]" \
		"$(runs '.total.peak_bytes | 15e6 < . and . < 19e6' $growth)"
	check_equal "$backend: and limited" \
		'[["aborted","memory: the run needs more than memory=6M"]]' \
		"$(runs '[.verdict, .reason]' $growth memory=6M)"
	capture wsbench run $growth --queue-flags "'-DFIRST_SIZE=(1L<<40)'"
	check_match "$backend: far past the limit, nothing is granted" \
		'^1 .*memory: the queue allocates' "$status $err"
done

plant growing.h 's/^\tbool won;/& void *volatile p = malloc(last % 2 ? 40000 : 60000); free(p);/'
works "freed memory is used again" --queue "$planted" workload=fib:18 memory=4M
plant growing.h 's/^\tq->array = make_array.*/& static void *volatile p;\
	p = reallocarray(NULL, 6, 1 << 20); p = realloc(p, (6 << 20) + 8);/'
check_equal "realloc() on real threads needs no second block" "[true]" \
	"$(runs '.total.peak_bytes | 6e6 < . and . < 8e6' --queue "$planted" $small workers=1)"

plant batches.hpp '1s/^/#include <vector>\nstatic std::vector<long> counts(5);/
	s/pushes.fetch_add.*/__atomic_add_fetch(\&counts[task.word[0] % 5], (long)q >> 12, 0);/'
elapsed() {
	runs 'select(.config.workload == "fib:15").elapsed_ns' --backend sim --queue "$planted" \
		workers=8 -r 1 "$@"
}
check_same "a simulation does not depend on what was loaded before" "$(elapsed workload=fib:15)" \
	"$(elapsed -L workload=queens:5,fib:15)"
tap_done
