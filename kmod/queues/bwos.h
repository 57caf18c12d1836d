/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The LIFO form of BWoS, the block-based queue of Wang and others (OSDI 2023). It is lock-free.
 *
 *    oldest    next                      floor    bottom
 *     v         v                          v        v
 *     [ stolen  | ... ] [ granted block ] [ ...     | free ]     thieves take at a block's next
 *
 * 1. The ring is cut into blocks. The owner works in the newest, which no thief can reach, with
 *    neither a barrier nor an atomic operation.
 * 2. When a push finds that block full, the owner grants it to the thieves, by storing floor in
 *    the block's next. When a pop finds it empty, the owner takes the block before it back, by
 *    swapping its next for an index outside the block. It need not wait for thieves.
 * 3. A thief claims one task of the oldest granted block, by CAS on next. It then reads the task,
 *    and adds to the block's done.
 * 4. Stolen tasks are always the oldest, so every slot is stolen once in each lap of the ring.
 *    A steal adds the number of blocks to done. So a block may be used again exactly when its done
 *    has reached the index of its first slot.
 */
#ifndef WS_BWOS_H
#define WS_BWOS_H

#include "queues/queue.h"

/* A block's words have cache lines of their own. A checker's port asks for fewer and smaller. */
#ifndef WS_BWOS_BLOCKS
#define WS_BWOS_BLOCKS 32
#define WS_BWOS_BLOCK_WORDS 16
#endif

enum {
	WS_BWOS_BOTTOM,
	WS_BWOS_FLOOR,
	WS_BWOS_OLDEST,
	WS_BWOS_TABLE
};

extern const struct ws_design ws_bwos_design;

/* Owner: grant its full block, which ends at @end, and enter the next. False if that is in use. */
bool ws_bwos_grant(const struct ws_queue *queue, u64 end);

/* Owner: leave its block, which is empty at @floor, for the one before. False if that is empty. */
bool ws_bwos_take_back(const struct ws_queue *queue, u64 floor);

/* The slots in a block, less one. A block has two slots or more. */
static __always_inline u64 ws_bwos_block_mask(u64 ring_mask)
{
	return ring_mask / WS_BWOS_BLOCKS | 1;
}

static __always_inline void ws_bwos_loop_open(struct ws_cursor *cursor,
					      const struct ws_queue *queue)
{
	ws_cursor_open(cursor, queue, queue->field[WS_BWOS_BOTTOM], queue->field[WS_BWOS_FLOOR]);
	cursor->limit = (READ_ONCE(*cursor->peer_at) | ws_bwos_block_mask(cursor->mask)) + 1;
}

static __always_inline bool ws_bwos_loop_push(struct ws_cursor *cursor, const struct ws_task *task,
					      u32 words)
{
	if (unlikely(cursor->bottom == cursor->limit)) {
		if (!ws_bwos_grant(cursor->queue, cursor->limit))
			return false;
		cursor->limit += ws_bwos_block_mask(cursor->mask) + 1;
	}
	ws_slot_write(ws_cursor_slot(cursor, cursor->bottom, words), task->word, words);
	WRITE_ONCE(*cursor->bottom_at, ++cursor->bottom);
	return true;
}

static __always_inline enum ws_pop_outcome ws_bwos_loop_pop(struct ws_cursor *cursor,
							    struct ws_task *task, u32 words,
							    struct ws_steal_result *stolen)
{
	enum ws_pop_outcome outcome = WS_POP_FAST;

	if (unlikely(cursor->bottom == READ_ONCE(*cursor->peer_at))) {
		if (!ws_bwos_take_back(cursor->queue, cursor->bottom))
			return WS_POP_EMPTY;
		cursor->limit = cursor->bottom;
		outcome = WS_POP_SLOW;
	}
	WRITE_ONCE(*cursor->bottom_at, --cursor->bottom);
	ws_slot_read(task->word, ws_cursor_slot(cursor, cursor->bottom, words), words);
	return outcome;
}

#endif
