#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# wsbench check catches each classic mistake, when it is planted in a correct queue.
# test-suite: all
# test-ci: native
# test-timeout: 900
# shellcheck disable=SC2016
. "$(dirname "$0")/../lib/planted.sh"

catches "no fence in pop" chase_lev.h "$twice" "/pairs with the thief/d"
# Without the fence, either side may miss the other's store.
owners='owner +reads top = 0 \(stale\) +planted.h:46 +top = atomic_load'
thiefs='thief . +reads bottom = 2 \(stale\) +planted.h:61 +if \(top >= atomic_load'
check_match "the trace shows the stale read, with its field and its source" \
	"^($owners|$thiefs)" "$out"
steps=$(echo "$out" | grep -cE '^(owner|thief)')
check "the trace is short" test "$steps" -gt 0 -a "$steps" -le 36
first=$out
capture sh -c "$(echo "$out" | sed -n 's/^To repeat it: //p')"
check_equal "its command repeats it" "1 $first" "$status $out"
check_match "it says what it did not cover" '^Not covered: ' "$out"

catches "no fence in steal" chase_lev.h "$twice" "/pairs with the owner/d"
catches "a fence that is too weak" chase_lev.h "$twice" "/pairs with the thief/s/seq_cst/acq_rel/"
catches "the index is published before the slot" chase_lev.h "$wrong" \
	"/bottom \+ 1, memory_order_release/s/release/relaxed/"
catches "no acquire of bottom" chase_lev.h "$wrong" "/if \(top >= /s/acquire/relaxed/"
catches "the slot is read after the CAS" chase_lev.h "$wrong" \
	'/slots\[top & /d; s/return (atomic_compare.*top) \+ 1\);/if (!\1 + 1)) return false;\
	*task = q->slots[top \& q->mask]; return true;/'
catches "no CAS for the last task" chase_lev.h "$twice" "s/top < last/top <= last/"
catches "a weak CAS for the last task" chase_lev.h "left a task|lost" "/won = /s/strong/weak/"
catches "unsigned indices" chase_lev.h "$wrong" "s/\bint64_t/uint64_t/"
catches "full one task late" chase_lev.h "$wrong" "s/top > q->mask/& + 1/"
catches "a read after unlock" spinlock.h "$wrong" 's/(\*task = \*slot;) (spin_unlock\(q\);)/\2 \1/'
catches "an unlock without a release" spinlock.h "$wrong" "s/order_release/order_relaxed/"
catches "a lock that is not given back" spinlock.h hangs "/after finding nothing/d"
catches "a loop that touches nothing" spinlock.h hangs "s/.*after finding nothing.*/for (;;);/"
catches "a crash" spinlock.h "crashed .Segm" "s/q->ring = slots/q->ring = NULL/"
catches "a size that is never 0" fifo.h "size of an empty" "s/tail - head\);$/tail - head) + 1;/"
catches "THE without its store-load order" the.h "$wrong" \
	"s/q->tail = last;/atomic_store_explicit(\&q->tail, last, memory_order_release);/"
catches "a relaxed load after a seq_cst read-modify-write" chase_lev.h "$twice" \
	"/pairs with the thief/d
	s/atomic_store_explicit(.*bottom, last), mem.*/atomic_exchange\1);/"
catches "a CAS that does not release the slot" chase_lev.h "may be overwritten before" \
	's/(return atomic_compare_exchange_strong)(.*)\);/\1_explicit\
	\2, memory_order_acquire, memory_order_relaxed);/'
cp chase_lev.h plain.hpp
sed -i -E 's/_Alignas/alignas/; s/_Atomic (\w+)/std::atomic<\1>/
	s/#include <stdatomic.h>/#include <atomic>\nusing namespace std;/' plain.hpp
catches "a release that C++20 does not pass on" plain.hpp "$wrong" "" --queue-flags -std=c++20
check_match "its trace has the user's own lines" '^thief.* planted.hpp:[0-9]+ ' "$out"
check_match "its command has the flags" ' --queue-flags -std=c\+\+20|--queue-flags .-std' "$out"
catches "THE with no spare slot" the.h "$wrong" "s/q->size - 1/q->size/"

says "no false alarm, although it got past 2^32 tasks" '^0 chase_lev: no fault found.*pass 2\^32' \
	wsbench check --queue chase_lev.h size=4 "$patiently"

for words in "" "deque=split workers=2" "deque=split size=128" "deque=none" "--queue missing.h" \
	"--queue fifo.h --queue the.h"; do
	# shellcheck disable=SC2086
	exits 2 '' wsbench check $words
done
tap_done
