/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A ring with a public and a private region, whose owner pays for sharing only
 * when asked, and whose private tasks a thief can publish if no answer comes.
 *
 *    top           edge            bottom
 *     v             v                v
 *     [ public ... )[ private ...... )      thieves take at top; the owner works at bottom
 *
 *   state         top, edge and a version, in one word that changes only by CAS
 *   floor, limit  the owner pops down to floor and pushes up to limit, unfenced
 *   asked         when a thief last asked for work, or 0 once it was given some
 *
 * 1. Only the owner and a rescue move the edge, and every move up raises the
 *    version. So under one top and version, the slots below the edge are unchanged,
 *    and a thief may copy them first and claim them afterwards.
 * 2. A thief only ever shuts the bounds, which sends the owner's next push or
 *    pop down the slow path. That is always safe, however late it lands.
 * 3. The owner opens the bounds only just before a CAS on state, and shuts them
 *    again if that fails. So while state is unchanged, bounds that a thief
 *    shut after reading it stay shut to pops.
 * 4. A rescue reads state, shuts the bounds, runs a heavy barrier, reads bottom
 *    and moves the edge up to it by CAS. A pop lowers bottom and then reads
 *    floor, so the rescue sees the pop or the pop sees the shut floor.
 *
 * Nobody waits for anybody. The owner's indices have 64 bits and never wrap.
 * The split point and the request flag follow van Dijk and van de Pol's Lace.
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

/* Owner: whether the slot at @bottom is free, or holds a task that is now the owner's alone. */
bool ws_split_make_room(const struct ws_queue *queue, u64 bottom);
bool ws_split_claim(const struct ws_queue *queue, u64 bottom);

/* limit follows floor in memory, so one register reaches both. */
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
		/* A ring that was full at this limit counts as full until a thief asks for more. */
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
