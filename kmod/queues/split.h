/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The split queue: a lock-free ring with a public and a private region. The owner pays for
 * sharing only when a thief asks. If the owner does not answer, the thief can publish the
 * private tasks itself, which is called a rescue.
 *
 *    top           edge            bottom
 *     v             v                v
 *     [ public ... )[ private ...... )      thieves take at top; the owner works at bottom
 *
 *   state         top, the split point and a version, in one word that changes only by CAS
 *   floor, limit  the bounds: the owner pops down to floor and pushes up to limit, unfenced
 *   asked         when a thief last asked for work, or 0 once the owner has given some
 *   edge          the split point as the owner last set it, by which it notices a rescue
 *   eager         for how many more pushes the owner shares all it can, after a rescue
 *
 * 1. Only the owner and a rescue move the split point, and every move up raises the version.
 *    So while top and the version stay the same, the public slots do not change, and a thief
 *    may copy them first and claim them afterwards.
 * 2. All that a thief ever does to the bounds is to invalidate them, which sends the owner's
 *    next push or pop down the slow path. That is safe however late it happens.
 * 3. The owner makes the bounds valid only just before a CAS on state, and invalidates them
 *    again if the CAS fails. So if a thief reads state and then invalidates the bounds, every
 *    pop finds them invalid for as long as state is unchanged.
 * 4. A rescue reads state, invalidates the bounds, runs a heavy barrier, reads bottom, and
 *    moves the split point up to bottom by CAS. A pop lowers bottom and then reads floor. So
 *    either the rescue sees the pop, or the pop sees the invalid floor.
 *
 * The heavy barrier must make the owner's thread run a full barrier, as an interrupt or
 * membarrier() does. Where there is none, set->fenced makes every pop take the slow path.
 *
 * The owner's indices have 64 bits and never wrap. The split point and the request flag follow
 * van Dijk and van de Pol's Lace.
 */
#ifndef WS_SPLIT_H
#define WS_SPLIT_H

#include "queues/queue.h"

enum {
	WS_SPLIT_BOTTOM,
	WS_SPLIT_EDGE,
	WS_SPLIT_EAGER,
	WS_SPLIT_FLOOR,
	WS_SPLIT_LIMIT,
	WS_SPLIT_STATE,
	WS_SPLIT_ASKED,
};

extern const struct ws_design ws_split_design;

/* Owner: the slow path of a push. Return true if the slot at @bottom is free. */
bool ws_split_make_room(const struct ws_queue *queue, u64 bottom);

/* Owner: the slow path of a pop. Return true if the task at @bottom is now the owner's alone. */
bool ws_split_claim(const struct ws_queue *queue, u64 bottom);

/* The layout always puts limit straight after floor, so peer_at reaches both. */
static __always_inline void ws_split_open(struct ws_cursor *cursor, const struct ws_queue *queue)
{
	ws_cursor_open(cursor, queue, queue->field[WS_SPLIT_BOTTOM], queue->field[WS_SPLIT_FLOOR]);
	cursor->limit = U64_MAX;
}

static __always_inline void ws_split_raise(u64 *bottom_at, u64 bottom)
{
	/* Write the slots before the index. Pairs with the acquire in ws_split_rescue(). */
	smp_store_release(bottom_at, bottom);
}

static __always_inline bool ws_split_push(struct ws_cursor *cursor, const struct ws_task *task,
					  u32 words)
{
	const u64 limit = READ_ONCE(cursor->peer_at[1]);

	if (unlikely(cursor->bottom >= limit)) {
		/* The ring was full at this limit. Treat it so until a thief asks for more. */
		if (limit == cursor->limit)
			return false;
		if (!ws_split_make_room(cursor->queue, cursor->bottom)) {
			cursor->limit = cursor->bottom;
			return false;
		}
	}
	ws_slot_write(ws_cursor_slot(cursor, cursor->bottom, words), task->word, words);
	ws_split_raise(cursor->bottom_at, ++cursor->bottom);
	return true;
}

static __always_inline enum ws_pop_outcome ws_split_pop(struct ws_cursor *cursor,
							struct ws_task *task, u32 words,
							struct ws_steal_result *stolen)
{
	WRITE_ONCE(*cursor->bottom_at, --cursor->bottom);
	/* Lower bottom before reading floor. Pairs with the heavy barrier in ws_split_rescue(). */
	ws_light_barrier();
	if (unlikely(cursor->bottom < READ_ONCE(cursor->peer_at[0])) &&
	    !ws_split_claim(cursor->queue, cursor->bottom)) {
		WRITE_ONCE(*cursor->bottom_at, ++cursor->bottom);
		return WS_POP_EMPTY;
	}
	ws_slot_read(task->word, ws_cursor_slot(cursor, cursor->bottom, words), words);
	return WS_POP_FAST;
}

#endif
