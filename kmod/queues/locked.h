/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A deque under a spinlock: the baseline for the others.
 *
 *    top                bottom
 *     v                   v
 *     [ oldest ... newest ]      thieves take at top; the owner works at bottom
 *
 * 1. Only the holder of the lock writes the indices or touches the slots.
 * 2. The owner waits for the lock. A thief tries it once, and only if the deque looks non-empty.
 */
#ifndef WS_LOCKED_H
#define WS_LOCKED_H

#include "queues/lock.h"
#include "queues/queue.h"

enum {
	WS_LOCKED_LOCK,
	WS_LOCKED_BOTTOM,
	WS_LOCKED_TOP
};

extern const struct ws_design ws_locked_design;

static __always_inline void ws_locked_loop_open(struct ws_cursor *cursor,
						const struct ws_queue *queue)
{
	ws_cursor_open(cursor, queue, queue->field[WS_LOCKED_BOTTOM], queue->field[WS_LOCKED_TOP]);
}

/* Take the owner's lock, and return its address. */
static __always_inline u64 *ws_locked_enter(const struct ws_cursor *cursor)
{
	u64 *lock = cursor->queue->field[WS_LOCKED_LOCK];

	if (unlikely(cmpxchg(lock, 0, 1)))
		ws_lock_slowly(lock, cursor->queue->counters);
	return lock;
}

static __always_inline bool ws_locked_loop_push(struct ws_cursor *cursor,
						const struct ws_task *task, u32 words)
{
	u64 *lock = ws_locked_enter(cursor);
	const bool fits = cursor->bottom - READ_ONCE(*cursor->peer_at) <= cursor->mask;

	if (likely(fits)) {
		ws_slot_write(ws_cursor_slot(cursor, cursor->bottom, words), task->word, words);
		WRITE_ONCE(*cursor->bottom_at, ++cursor->bottom);
	}
	ws_unlock(lock);
	return fits;
}

static __always_inline enum ws_pop_outcome ws_locked_loop_pop(struct ws_cursor *cursor,
							      struct ws_task *task, u32 words,
							      struct ws_steal_result *stolen)
{
	u64 *lock = ws_locked_enter(cursor);
	const bool found = cursor->bottom != READ_ONCE(*cursor->peer_at);

	if (likely(found)) {
		WRITE_ONCE(*cursor->bottom_at, --cursor->bottom);
		ws_slot_read(task->word, ws_cursor_slot(cursor, cursor->bottom, words), words);
	}
	ws_unlock(lock);
	return found ? WS_POP_FAST : WS_POP_EMPTY;
}

#endif
