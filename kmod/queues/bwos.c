// SPDX-License-Identifier: GPL-2.0
/* How blocks pass between a BWoS queue's owner and its thieves. bwos.h describes the queue. */
#include "queues/bwos.h"

/* The ring of NVIDIA's stdexec: 32 blocks of 8. */
#define WS_BWOS_SLOTS 256

struct ws_bwos_block {
	u64 next;
	u64 unused[WS_BWOS_BLOCK_WORDS / 2 - 1];
	u64 done;
};

static u64 ws_bwos_block_slots(const struct ws_queue *queue)
{
	return ws_bwos_block_mask(queue->mask) + 1;
}

static u64 ws_bwos_nr_blocks(const struct ws_queue *queue)
{
	return (queue->mask + 1) >> __ffs(ws_bwos_block_slots(queue));
}

static u64 ws_bwos_block_start(const struct ws_queue *queue, u64 index)
{
	return index & ~ws_bwos_block_mask(queue->mask);
}

static struct ws_bwos_block *ws_bwos_block(const struct ws_queue *queue, u64 index)
{
	const u64 number = (index & queue->mask) >> __ffs(ws_bwos_block_slots(queue));

	return (struct ws_bwos_block *)(queue->field[WS_BWOS_TABLE] + number * WS_BWOS_BLOCK_WORDS);
}

static void ws_bwos_init(const struct ws_queue *queue, u64 origin)
{
	const u64 first = ws_bwos_block_start(queue, origin);

	WRITE_ONCE(*queue->field[WS_BWOS_BOTTOM], origin);
	WRITE_ONCE(*queue->field[WS_BWOS_FLOOR], origin);
	WRITE_ONCE(*queue->field[WS_BWOS_OLDEST], first);
	for (u64 start = first; start - first <= queue->mask; start += ws_bwos_block_slots(queue)) {
		struct ws_bwos_block *block = ws_bwos_block(queue, start);
		const u64 skipped = start == first ? origin - first : 0;

		WRITE_ONCE(block->next, start - 1);
		WRITE_ONCE(block->done, start + skipped * ws_bwos_nr_blocks(queue));
	}
}

bool ws_bwos_grant(const struct ws_queue *queue, u64 end)
{
	u64 *floor = queue->field[WS_BWOS_FLOOR];

	/*
	 * Thieves have read a block before it is reused. Pairs with the add in ws_bwos_steal().
	 * The checker cannot see this: in its model no load reads from a later store.
	 */
	if (smp_load_acquire(&ws_bwos_block(queue, end)->done) != end)
		return false;
	/* Publish the block's tasks. Pairs with the CAS in ws_bwos_steal(). */
	smp_store_release(&ws_bwos_block(queue, end - 1)->next, READ_ONCE(*floor));
	WRITE_ONCE(*floor, end);
	return true;
}

bool ws_bwos_take_back(const struct ws_queue *queue, u64 floor)
{
	const u64 slots = ws_bwos_block_slots(queue), start = floor - slots;
	u64 *next_at = &ws_bwos_block(queue, start)->next;
	u64 next = start, seen;

	/* If thieves have been in the owner's block, they have emptied all before it. */
	if (floor != ws_bwos_block_start(queue, floor))
		return false;
	while ((seen = cmpxchg(next_at, next, start - 1)) != next) {
		if (seen - start >= slots)
			return false;
		next = seen;
	}
	WRITE_ONCE(*queue->field[WS_BWOS_FLOOR], next);
	return true;
}

static u32 ws_bwos_fill(const struct ws_queue *queue, const u64 *tasks, u32 count)
{
	const u64 slots = ws_bwos_block_slots(queue);
	struct ws_cursor cursor;
	u64 room;
	u32 fit;

	ws_bwos_loop_open(&cursor, queue);
	room = cursor.limit - cursor.bottom;
	while (room < count &&
	       READ_ONCE(ws_bwos_block(queue, cursor.bottom + room)->done) == cursor.bottom + room)
		room += slots;

	/* The blocks that were free a moment ago still are, so these pushes cannot fail. */
	fit = min_t(u64, room, count);
	for (u32 i = count - fit; i < count; i++) {
		struct ws_task task = {};

		ws_task_copy(task.word, tasks + (size_t)i * queue->words, queue->words);
		ws_bwos_loop_push(&cursor, &task, queue->words);
	}
	return fit;
}

/* Find the index of the oldest task that thieves may take. False if there is none. */
static bool ws_bwos_find_oldest(const struct ws_queue *queue, u64 *index)
{
	const u64 slots = ws_bwos_block_slots(queue);
	u64 *oldest = queue->field[WS_BWOS_OLDEST];
	u64 start = READ_ONCE(*oldest);

	for (;;) {
		u64 seen;

		*index = READ_ONCE(ws_bwos_block(queue, start)->next);
		if ((s64)(*index - start) < (s64)slots)
			return (s64)(*index - start) >= 0;
		seen = cmpxchg(oldest, start, start + slots);
		start = seen == start ? start + slots : seen;
	}
}

static enum ws_steal_outcome ws_bwos_steal(const struct ws_queue *victim,
					   const struct ws_queue *own,
					   struct ws_steal_result *stolen)
{
	struct ws_bwos_block *block;
	u64 index;

	if (!ws_bwos_find_oldest(victim, &index))
		return WS_STEAL_EMPTY;
	block = ws_bwos_block(victim, index);
	if (cmpxchg(&block->next, index, index + 1) != index)
		return WS_STEAL_CONTENDED;
	ws_slot_read(stolen->task.word, ws_queue_slot(victim, index), victim->words);
	ws_atomic_add(&block->done, ws_bwos_nr_blocks(victim));
	return WS_STEAL_SUCCESS;
}

/* Count the tasks in granted blocks. If there is any such block, the count is at least @least. */
static u64 ws_bwos_granted(const struct ws_queue *queue, s64 least)
{
	u64 index, end;

	if (!ws_bwos_find_oldest(queue, &index))
		return 0;
	end = ws_bwos_block_start(queue, READ_ONCE(*queue->field[WS_BWOS_FLOOR]));
	return max_t(s64, end - index, least);
}

/* A block is granted just before floor moves, and its owner may stop in between. */
static u64 ws_bwos_reachable(const struct ws_queue *queue)
{
	return ws_bwos_granted(queue, 1);
}

/* This counts only the oldest block, so that an idle worker need not read the owner's line. */
static u64 ws_bwos_steals(const struct ws_queue *queue)
{
	u64 index;

	if (!ws_bwos_find_oldest(queue, &index))
		return 0;
	return ws_bwos_block_start(queue, index) + ws_bwos_block_slots(queue) - index;
}

static u64 ws_bwos_hidden(const struct ws_queue *queue)
{
	const u64 floor = READ_ONCE(*queue->field[WS_BWOS_FLOOR]);

	return max_t(s64, READ_ONCE(*queue->field[WS_BWOS_BOTTOM]) - floor, 0);
}

/* A run that is stopped early counts queues that are still zeroed, and those must be empty. */
static u64 ws_bwos_length(const struct ws_queue *queue)
{
	return ws_bwos_granted(queue, 0) + ws_bwos_hidden(queue);
}

static const struct ws_field ws_bwos_fields[] = {
	[WS_BWOS_BOTTOM] = { "bottom", "owner", 1 },
	[WS_BWOS_FLOOR] = { "floor", "owner", 1 },
	[WS_BWOS_OLDEST] = { "oldest", "thieves", 1 },
	[WS_BWOS_TABLE] = { "blocks", "anyone", WS_BWOS_BLOCKS *WS_BWOS_BLOCK_WORDS },
};

const struct ws_design ws_bwos_design = {
	.name = "bwos",
	.meaning = "the block-based queue: thieves reach every block but the owner's newest",
	.hiding = "it lay in an owner's newest block",
	.traits = WS_HAS_RING | WS_HAS_OVERFLOW,
	.size = WS_BWOS_SLOTS,
	.fields = ws_bwos_fields,
	.nr_fields = ARRAY_SIZE(ws_bwos_fields),
	.init = ws_bwos_init,
	.fill = ws_bwos_fill,
	.steal = ws_bwos_steal,
	.reachable = ws_bwos_reachable,
	.length = ws_bwos_length,
	.steals = ws_bwos_steals,
	.hidden = ws_bwos_hidden,
};
