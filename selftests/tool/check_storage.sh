#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# wsbench check catches mistakes in a queue's own storage, its heap, its locks and its batches.
# test-timeout: 900
# shellcheck disable=SC2016
. "$(dirname "$0")/../lib/tap.sh"
. "$(dirname "$0")/../lib/planted.sh"

wrong='ran twice|corrupt|lost|may not see|left a task'
bounds='out of bounds'

# own_array SLOTS: a sed script that gives chase_lev.h so many slots of its own.
own_array() {
	echo "s/wsq_task \*slots;/wsq_task slots[$1];/; s/q->slots = slots;/size = $1;/"
}

catches "a ring with a slot too many" chase_lev.h "$bounds" "s/ & q->mask\]/ % (q->mask + 2)]/"
check_match "the trace ends with that slot" 'slots\[(4|-1)\].*, outside its 64 bytes' "$out"
catches "an index past an array within the struct" chase_lev.h "$bounds" \
	"$(own_array 4); s/size = 4/size = 8/"
check_match "the trace ends with that index" 'uses index [4-7], which the array lacks' "$out"
catches "an own array that takes a task too many" chase_lev.h "$wrong" \
	"$(own_array 4096); s/top > q->mask/& + 1/" size=4
check_match "it was filled" 'and 4097 tasks in the queue' "$out"
catches "a slot read after the CAS, in a long ring" chase_lev.h "$wrong" \
	"$(own_array 1024)"'; /slots\[top & /d
	s/return (atomic_compare.*top) \+ 1\);/wsq_task *slot = \&q->slots[top \& q->mask];\
	if (!\1 + 1)) return false; *task = *slot; return true;/' size=4
catches "a mistake that only the largest ring has" chase_lev.h "$wrong" \
	's/slots\[bottom & q->mask\]/slots[bottom \& q->mask \& 15]/'
check_match "the report names that size" 'with size=32[ :]' "$out"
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
catches "a size that is 0 whenever the ring has wrapped" chase_lev.h "size is 0" \
	's/return length > 0/& \&\& (length > q->mask || (top \& q->mask) + length <= q->mask)/' \
	size=4
catches "a size that is 0 after 2^16 tasks" chase_lev.h "size is 0" \
	"s/return length > 0/& \&\& top < 65536/" size=4
catches "a long ring that is never full once an index has wrapped" spinlock.h "$wrong" \
	's/u64 head, tail/uint16_t head, tail/
	s/q->tail - q->head < q->size/q->tail - q->head < 256/
	s/q->ring = slots/q->ring = calloc(256, sizeof(*slots)), size = 256/
	s/return \*.volatile.*/return (uint16_t)(q->tail - q->head);/
	1s/^/#include <stdlib.h>\n/' size=4
catches "a task in the padding after an array" chase_lev.h "$bounds" \
	's/^\tint64_t mask;/& wsq_task own[3];/; s/q->slots = slots;/q->slots = q->own; size = 4;/'
check_match "the trace says so" 'which is padding' "$out"

catches "an old array that is freed at once" growing.h "after it was freed" \
	"s/.*has grown.*/& free(old); array->older = NULL;/"
check_match "the trace shows the free" '^owner +frees block1 ' "$out"
check_match "it names a nested field" ' ends\.bottom ' "$out"
catches "a new array that is not released" growing.h "$wrong|$bounds" \
	"/has grown/s/release/relaxed/"
catches "the same, after a copy of 256 tasks" growing.h "$wrong|$bounds" \
	"/has grown/s/release/relaxed/" --queue-flags -DFIRST_SIZE=256 size=4
catches "an array that is freed two growths later" growing.h "after it was freed" \
	"s/.*has grown.*/& free(old->older); old->older = NULL;/" \
	--queue-flags -DFIRST_SIZE=256 size=4
catches "an array that is freed as the queue shrinks" growing.h "after it was freed" \
	's/^\tbool won;/& if (array->mask > 600 \&\& last - top == 9) {\
	struct array *copy = make_array(array->mask + 1, array->older);\
	for (int i = 0; i < 10; i++) copy->slots[(top + i) \& copy->mask] =\
	array->slots[(top + i) \& copy->mask];\
	q->array = copy; free((void *)array); array = copy; }/' \
	--queue-flags -DFIRST_SIZE=256 size=4
catches "a copy that starts at slot 0, first made at 513 tasks" growing.h "$wrong" \
	"s/array->slots\[i & array->mask\]/array->slots[i - top]/" \
	--queue-flags -DFIRST_SIZE=512 size=4
catches "an array that is freed twice" growing.h "freed twice" \
	"s/free\(array\);/& free(q->array);/" size=4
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
