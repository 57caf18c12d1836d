/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Heartbeat scheduling (Acar, Chargueraud, Guatto, Rainey and Sieczkowski, PLDI 2018), in the form
 * that Spice and Chili give it. Tasks are private, and a timer makes the owner share its oldest.
 *
 *    top       edge            bottom
 *     v         v                v
 *     [ shared )[ private ...... )       at most one task is shared
 *
 * 1. A beat sets the flag "due". The owner's next push or pop clears it, and shares the oldest
 *    private task, unless the last one that it shared is still there.
 * 2. Thieves never touch the private tasks, and have no way to ask for one.
 * 3. top and edge only rise. An owner without private tasks takes the shared one as a thief would,
 *    with a CAS on top, so a stale CAS always fails.
 */
#ifndef WS_HEARTBEAT_H
#define WS_HEARTBEAT_H

#include "queues/queue.h"

/* The layout always puts due straight after bottom. */
enum {
	WS_HEARTBEAT_BOTTOM,
	WS_HEARTBEAT_DUE,
	WS_HEARTBEAT_NEXT_BEAT,
	WS_HEARTBEAT_EDGE,
	WS_HEARTBEAT_TOP
};

extern const struct ws_design ws_heartbeat_design;

/* Owner: answer a beat, and return the new edge. */
u64 ws_heartbeat_share(const struct ws_queue *queue);

/* Owner: count the free slots. */
u64 ws_heartbeat_room(const struct ws_queue *queue);

/* Any thread: try once to take the shared task. */
enum ws_steal_outcome ws_heartbeat_take(const struct ws_queue *queue, struct ws_task *task);

/* The cursor's limit is the edge. */
static __always_inline void ws_heartbeat_loop_open(struct ws_cursor *cursor,
						   const struct ws_queue *queue)
{
	ws_cursor_open(cursor, queue, queue->field[WS_HEARTBEAT_BOTTOM], NULL);
	cursor->limit = READ_ONCE(*queue->field[WS_HEARTBEAT_EDGE]);
}

static __always_inline void ws_heartbeat_poll(struct ws_cursor *cursor)
{
	if (unlikely(READ_ONCE(cursor->bottom_at[WS_HEARTBEAT_DUE])))
		cursor->limit = ws_heartbeat_share(cursor->queue);
}

static __always_inline bool ws_heartbeat_loop_push(struct ws_cursor *cursor,
						   const struct ws_task *task, u32 words)
{
	const u64 private = cursor->bottom - cursor->limit;
	const bool fits = likely(private < cursor->mask) ||
			  (private == cursor->mask && ws_heartbeat_room(cursor->queue));

	if (likely(fits)) {
		ws_slot_write(ws_cursor_slot(cursor, cursor->bottom, words), task->word, words);
		WRITE_ONCE(*cursor->bottom_at, ++cursor->bottom);
	}
	ws_heartbeat_poll(cursor);
	return fits;
}

static __always_inline enum ws_pop_outcome ws_heartbeat_loop_pop(struct ws_cursor *cursor,
								 struct ws_task *task, u32 words,
								 struct ws_steal_result *stolen)
{
	if (unlikely(cursor->bottom == cursor->limit)) {
		if (ws_heartbeat_take(cursor->queue, &stolen->task) != WS_STEAL_SUCCESS)
			return WS_POP_EMPTY;
		ws_task_copy(task->word, stolen->task.word, words);
		return WS_POP_SLOW;
	}
	WRITE_ONCE(*cursor->bottom_at, --cursor->bottom);
	ws_slot_read(task->word, ws_cursor_slot(cursor, cursor->bottom, words), words);
	ws_heartbeat_poll(cursor);
	return WS_POP_FAST;
}

#endif
