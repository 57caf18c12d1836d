#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# The mistakes that wsbench check finds only late in its search, and its notes on a whole search.
# test-suite: all
# test-timeout: 900
# shellcheck disable=SC2016
. "$(dirname "$0")/../lib/planted.sh"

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

catches "a copy of 256 tasks that is not released" growing.h "$wrong|out of bounds" \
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
catches "signed indices that wrap at 2^31" chase_lev.h "$wrong" "s/\bint64_t/int32_t/"
check_match "it says when" 'after 2147483646 tasks' "$out"
catches "8-bit cursors that cannot tell full from empty" fifo.h "$wrong" \
	"s/uint32_t/uint8_t/; s/\(position\)(\(tail - head\) >= )/\1(long)/"
catches "a 16-bit head that wraps under a sleeping thief" fifo.h "$twice" "s/uint32_t/uint16_t/"
check_match "it shows the laps as one step" '65536 times' "$out"
catches "a wrap behind a private newest task" chase_lev.h "$wrong" \
	"s/\bint64_t/int32_t/; s/if \(top >= /if (top + 1 >= /"
check_match "it is found at the wrap" 'after 2147483646 tasks' "$out"

plant spinlock.h 's/^\t\tcpu_relax\(\);/for (volatile int i = 0; i < 300000; i++);/'
says "a long back-off is no hang, but makes a small sample" '^0 .* Warning .*sample is small' \
	wsbench check --queue "$planted" size=4 "$patiently"

plant spinlock.h 's/^\tbool room;/& for (volatile int i = 0; i < 500000; i++);/'
says "a check that would take an hour ends, and says so" '^0 .* Warning .*cut short' \
	timeout 60 wsbench check --queue "$planted"
check_no_match "it claims nothing that it did not reach" '2\^(16|32)' "$out"

plant chase_lev.h '/int64_t top = .*acquire/s/const (.*)acquire/\1relaxed/'
says "a slot that is reused after a relaxed load gets a note" \
	'^0 .* Note planted.h:34 reuses a slot' wsbench check --queue "$planted" size=4 "$patiently"
tap_done
