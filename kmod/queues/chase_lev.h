/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Chase and Lev's deque (SPAA 2005), with the barriers of Le, Pop, Cohen and Zappa Nardelli
 * (PPoPP 2013), on a ring that does not grow. It is lock-free.
 *
 *    top                bottom
 *     v                   v
 *     [ oldest ... newest ]      thieves take at top; the owner works at bottom
 *
 * 1. Only the owner writes bottom. top only rises, and only by CAS, so a thief's stale CAS
 *    always fails.
 * 2. A pop lowers bottom, runs a full barrier and reads top. A thief reads top, runs a full
 *    barrier and reads bottom. So if both want the last task, a CAS on top decides.
 * 3. bottom is one below top while the owner pops an empty deque, so indices are compared by
 *    their signed difference.
 * 4. A thief takes only one task. The owner pops without changing top, so a CAS that claimed
 *    several tasks could claim some that the owner had already popped.
 */
#ifndef WS_CHASE_LEV_H
#define WS_CHASE_LEV_H

#include "queues/queue.h"

enum {
	WS_CHASE_LEV_BOTTOM,
	WS_CHASE_LEV_TOP
};

extern const struct ws_design ws_chase_lev_design;

static __always_inline void ws_chase_lev_loop_open(struct ws_cursor *cursor,
						   const struct ws_queue *queue)
{
	ws_cursor_open(cursor, queue, queue->field[WS_CHASE_LEV_BOTTOM],
		       queue->field[WS_CHASE_LEV_TOP]);
	cursor->limit = cursor->bottom;
}

/*
 * Return the first index at which a push would overwrite a task. The cursor caches it, so that
 * pushes seldom have to read top.
 */
static __always_inline u64 ws_chase_lev_limit(const u64 *top, u64 mask)
{
	/*
	 * A thief has read a slot before it is reused. Pairs with the CAS in the steal.
	 * The checker cannot see this: in its model no load reads from a later store.
	 */
	return smp_load_acquire(top) + mask + 1;
}

static __always_inline void ws_chase_lev_publish(u64 *bottom_at, u64 bottom)
{
	/* Publish the slots before the index. Pairs with the acquire of bottom in the steal. */
	smp_store_release(bottom_at, bottom);
}

static __always_inline bool ws_chase_lev_loop_push(struct ws_cursor *cursor,
						   const struct ws_task *task, u32 words)
{
	if (unlikely(cursor->bottom == cursor->limit)) {
		cursor->limit = ws_chase_lev_limit(cursor->peer_at, cursor->mask);
		if (cursor->bottom == cursor->limit)
			return false;
	}
	ws_slot_write(ws_cursor_slot(cursor, cursor->bottom, words), task->word, words);
	ws_chase_lev_publish(cursor->bottom_at, ++cursor->bottom);
	return true;
}

static __always_inline enum ws_pop_outcome ws_chase_lev_loop_pop(struct ws_cursor *cursor,
								 struct ws_task *task, u32 words,
								 struct ws_steal_result *stolen)
{
	const u64 last = cursor->bottom - 1;
	bool won;
	u64 top;

	WRITE_ONCE(*cursor->bottom_at, last);
	/*
	 * Either a thief sees the lower bottom, or we see the top that it wrote. Pairs with
	 * smp_mb() in ws_chase_lev_steal().
	 */
	smp_mb();
	top = READ_ONCE(*cursor->peer_at);
	ws_slot_read(task->word, ws_cursor_slot(cursor, last, words), words);
	if (likely((s64)(last - top) > 0)) {
		cursor->bottom = last;
		return WS_POP_FAST;
	}

	won = last == top && cmpxchg(cursor->peer_at, top, top + 1) == top;
	WRITE_ONCE(*cursor->bottom_at, cursor->bottom);
	return won ? WS_POP_SLOW : WS_POP_EMPTY;
}

#endif
