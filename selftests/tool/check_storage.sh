#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# wsbench check catches mistakes in a queue's own storage, its heap, its locks and its batches.
# test-suite: all
# test-ci: native
# test-timeout: 900
# shellcheck disable=SC2016
. "$(dirname "$0")/../lib/planted.sh"

bounds='out of bounds'

catches "a ring with a slot too many" chase_lev.h "$bounds" "s/ & q->mask\]/ % (q->mask + 2)]/"
check_match "the trace ends with that slot" 'slots\[(4|-1)\].*, outside its 64 bytes' "$out"
catches "an index past an array within the struct" chase_lev.h "$bounds" \
	"$(own_array 4); s/size = 4/size = 8/"
check_match "the trace ends with that index" 'uses index [4-7], which the array lacks' "$out"
catches "slots in a file-scope variable" chase_lev.h "$wrong" \
	's/q->slots/the_slots/; s/^struct wsq \{/static wsq_task *the_slots; &/'

catches "a push that never succeeds" chase_lev.h "never accepts" "s/top > q->mask/top >= 0/" size=4
catches "a queue that takes no more after one lap" chase_lev.h "never accepts" \
	"s/bottom - top > q->mask/bottom > q->mask/" size=4
catches "a steal that never succeeds" chase_lev.h "no steal succeeds" \
	"s/if \(top >= /if (1 || top >= /" size=4
catches "a size that is 0 for a full ring" chase_lev.h "size is 0 when it has many" \
	"s/\(size_t\)length/& \& q->mask/" size=4

catches "a lock that one failed steal leaves taken" chase_lev.h "no steal succeeds" \
	's/^\tint64_t mask;/& _Atomic int jam;/
	/if \(top >= /s/$/ return q->jam = 1, 0; if (q->jam)/'
catches "a task in the padding after an array" chase_lev.h "$bounds" \
	's/^\tint64_t mask;/& wsq_task own[3];/; s/q->slots = slots;/q->slots = q->own; size = 4;/'
check_match "the trace says so" 'which is padding' "$out"

catches "an old array that is freed at once" growing.h "after it was freed" \
	"s/.*has grown.*/& free(old); array->older = NULL;/"
check_match "the trace shows the free" '^owner +frees block1 ' "$out"
check_match "it names a nested field" ' ends\.bottom ' "$out"
catches "a new array that is not released" growing.h "$wrong|$bounds" \
	"/has grown/s/release/relaxed/"
catches "a box that is read after its free" pointers.h "after it was freed" \
	's/(\*task = \*box;) (free\(box\);)/\2 \1/'
catches "a pointer that is loaded, not exchanged" pointers.h "freed|$wrong" \
	's/atomic_exchange\(&(.*), NULL\);/\1; if (box) \1 = NULL;/'

catches "a pop without the mutex" batches.hpp "$wrong|$bounds|freed" "/the owner's/d"
catches "a mutex that is taken twice" batches.hpp hangs "/the owner's/s/$/ wsq_push(q, *task);/
	s/^static void wsq_init/static bool wsq_push(wsq *, wsq_task); &/"
catches "a batch's scratch space that threads share" batches.hpp "$wrong|$bounds|freed" \
	"s/thread_local//"
catches "a batch that is counted without its first task" batches.hpp "wrong number" \
	"/in all/s/count/count - (count > 1)/"
catches "a failed assertion" chase_lev.h "crashed .Abort" \
	'1s/^/#include <assert.h>\n/; s/^\tbool won;/& assert(last < 2);/'
check_match "it has its line" '^owner +aborts +planted.h:44 ' "$out"
catches "an init that never returns" chase_lev.h "hangs .set-up" "s/q->slots = slots;/for (;;);/"

# The flag is 1 before and after each push, so a thief that misses the push's store sees the same.
catches "a stale load of a value that is also the latest" chase_lev.h "may not see|corrupt" \
	'/bottom \+ 1, memory_order_release/s/^/atomic_store(\&q->flag, 1);/
	s/bottom \+ 1, memory_order_release/bottom + 1, memory_order_relaxed/
	s/^\tint64_t mask;/& _Atomic int flag;/; s/q->slots = slots;/& q->flag = 1;/
	/\*task = q->slots\[top/s/^/\
	if (!atomic_load_explicit(\&q->flag, memory_order_acquire)) return 0;/'
check_match "is marked" '^thief . +reads flag = 1 \(stale\)' "$out"
tap_done
