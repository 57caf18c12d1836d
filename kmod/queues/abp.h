/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Arora, Blumofe and Plaxton's deque (SPAA 1998) in the form of HotSpot's task queue, with the
 * barriers that OpenJDK has today. It is lock-free.
 *
 *   age = tag:top       bottom
 *              v          v
 *      [ ..... oldest ... newest ..... ]      a ring of N slots; indices stay below N
 *
 * 1. One thread, the owner, pushes and pops at bottom. Any thread may steal at top, one task
 *    at a time, by a CAS on the whole of age.
 * 2. The tag rises when top wraps, and when the owner competes for the last task. So a stale
 *    CAS fails even if top has come back to the same value, unless the thief slept through a
 *    multiple of 2^32 tags.
 * 3. A pop lowers bottom, runs a full barrier and reads age. A thief reads age and then
 *    bottom. So if both want the last task, a CAS on age decides who gets it.
 * 4. If the thief wins, bottom is one behind top for a moment. That looks like a length of N -
 *    1, which therefore means empty, and the ring holds at most N - 2 tasks.
 */
#ifndef WS_ABP_H
#define WS_ABP_H

#include "queues/queue.h"

enum {
	WS_ABP_BOTTOM,
	WS_ABP_AGE
};

extern const struct ws_design ws_abp_design;

static __always_inline u64 ws_abp_top(u64 age)
{
	return (u32)age;
}

/* Return an age with the given @top, whose tag is one higher than that of @age. */
static __always_inline u64 ws_abp_retag(u64 age, u64 top)
{
	return ((age >> 32) + 1) << 32 | top;
}

static __always_inline u64 ws_abp_size(u64 bottom, u64 age, u64 mask)
{
	const u64 size = (bottom - ws_abp_top(age)) & mask;

	return size == mask ? 0 : size;
}

/*
 * Owner: count the free slots. The stores to them have a control dependency on this load,
 * which orders them after the reads of every thief whose CAS the load has seen.
 */
static __always_inline u64 ws_abp_room(u64 bottom, const u64 *age, u64 mask)
{
	return mask - 1 - ((bottom - ws_abp_top(READ_ONCE(*age))) & mask);
}

static __always_inline void ws_abp_publish(u64 *bottom_at, u64 bottom)
{
	/* Publish the slots before the index. Pairs with the acquire in ws_abp_steal(). */
	smp_store_release(bottom_at, bottom);
}

static __always_inline void ws_abp_loop_open(struct ws_cursor *cursor, const struct ws_queue *queue)
{
	ws_cursor_open(cursor, queue, queue->field[WS_ABP_BOTTOM], queue->field[WS_ABP_AGE]);
}

static __always_inline bool ws_abp_loop_push(struct ws_cursor *cursor, const struct ws_task *task,
					     u32 words)
{
	if (unlikely(!ws_abp_room(cursor->bottom, cursor->peer_at, cursor->mask)))
		return false;
	ws_slot_write(cursor->slots + cursor->bottom * words, task->word, words);
	cursor->bottom = (cursor->bottom + 1) & cursor->mask;
	ws_abp_publish(cursor->bottom_at, cursor->bottom);
	return true;
}

/*
 * Compete with the thieves for the last task, which was at @bottom. Return true if the owner
 * won. Either way, the ring is left empty.
 */
static __always_inline bool ws_abp_pop_last(u64 *age_at, u64 bottom)
{
	u64 age;

	/*
	 * Read an age no older than the one just seen. Pairs with the CAS in ws_abp_steal().
	 * The checker cannot see a need: two READ_ONCE() of one word stay in order. HotSpot's
	 * loads do not (JDK-8229169), and this is its queue, so its cost is kept.
	 */
	smp_rmb();
	age = READ_ONCE(*age_at);
	if (ws_abp_top(age) == bottom && cmpxchg(age_at, age, ws_abp_retag(age, bottom)) == age)
		return true;
	WRITE_ONCE(*age_at, ws_abp_retag(age, bottom));
	return false;
}

static __always_inline enum ws_pop_outcome ws_abp_loop_pop(struct ws_cursor *cursor,
							   struct ws_task *task, u32 words,
							   struct ws_steal_result *stolen)
{
	if (unlikely(cursor->bottom == ws_abp_top(READ_ONCE(*cursor->peer_at))))
		return WS_POP_EMPTY;

	cursor->bottom = (cursor->bottom - 1) & cursor->mask;
	WRITE_ONCE(*cursor->bottom_at, cursor->bottom);
	/*
	 * Either a thief sees the lower bottom, or we see the age that it wrote. Pairs with
	 * the barrier in ws_abp_steal().
	 */
	smp_mb();
	ws_slot_read(task->word, cursor->slots + cursor->bottom * words, words);
	if (likely(ws_abp_size(cursor->bottom, READ_ONCE(*cursor->peer_at), cursor->mask)))
		return WS_POP_FAST;
	return ws_abp_pop_last(cursor->peer_at, cursor->bottom) ? WS_POP_SLOW : WS_POP_EMPTY;
}

#endif
