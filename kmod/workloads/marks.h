/* SPDX-License-Identifier: GPL-2.0 */
/* What mark and collect share: a bitmap of marks, and the stack of their sequential versions. */
#ifndef WS_MARKS_H
#define WS_MARKS_H

#include "base/platform.h"

/* Marking changes no object, so reading a mark needs no ordering. */
static __always_inline bool ws_is_marked(const u64 *marks, u32 item)
{
	return READ_ONCE(marks[item / 64]) & BIT_ULL(item % 64);
}

/*
 * Mark @item, and return true for exactly one caller. It uses a CAS only if the bitmap is
 * @shared with other threads. Reading first avoids a write if @item is marked already.
 */
static __always_inline bool ws_claim(u64 *marks, u32 item, bool shared)
{
	u64 *word = &marks[item / 64];
	u64 bit = BIT_ULL(item % 64), seen = shared ? READ_ONCE(*word) : *word;

	while (!(seen & bit)) {
		u64 found = seen;

		if (shared)
			found = cmpxchg(word, seen, seen | bit);
		else
			*word = seen | bit;
		if (likely(found == seen))
			return true;
		seen = found;
	}
	return false;
}

/*
 * A stack that pops one item ahead, as workers do with ws_pop_ahead(). The children of an
 * item then wait one turn, which gives their prefetches time to finish.
 */
struct ws_mark_stack {
	u32 *base;
	u32 *top;
	u32 next; /* the item that was popped ahead, if @ahead */
	bool ahead;
};

static __always_inline struct ws_mark_stack ws_mark_stack_in(u32 *memory)
{
	return (struct ws_mark_stack){ .base = memory, .top = memory };
}

static __always_inline void ws_mark_stack_push(struct ws_mark_stack *stack, u32 item)
{
	*stack->top++ = item;
}

/* Return false if the stack is empty. */
static __always_inline bool ws_mark_stack_pop(struct ws_mark_stack *stack, u32 *item)
{
	if (!stack->ahead && stack->top == stack->base)
		return false;
	*item = stack->ahead ? stack->next : *--stack->top;
	stack->ahead = stack->top > stack->base;
	if (stack->ahead)
		stack->next = *--stack->top;
	return true;
}

#endif
