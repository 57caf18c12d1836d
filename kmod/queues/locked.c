// SPDX-License-Identifier: GPL-2.0
/* The slow paths of the deque under a spinlock. locked.h describes it. */
#include "queues/locked.h"

static void ws_locked_init(const struct ws_queue *queue, u64 origin)
{
	WRITE_ONCE(*queue->field[WS_LOCKED_BOTTOM], origin);
	WRITE_ONCE(*queue->field[WS_LOCKED_TOP], origin);
}

static u64 ws_locked_length(const struct ws_queue *queue)
{
	return ws_ring_length(queue, WS_LOCKED_TOP, WS_LOCKED_BOTTOM);
}

static u32 ws_locked_fill(const struct ws_queue *queue, const u64 *tasks, u32 count)
{
	const u64 bottom = READ_ONCE(*queue->field[WS_LOCKED_BOTTOM]);
	u32 fit;

	ws_lock(queue->field[WS_LOCKED_LOCK], queue->counters);
	fit = ws_queue_write(queue, bottom, queue->mask + 1 - ws_locked_length(queue), tasks,
			     count);
	WRITE_ONCE(*queue->field[WS_LOCKED_BOTTOM], bottom + fit);
	ws_unlock(queue->field[WS_LOCKED_LOCK]);
	return fit;
}

static enum ws_steal_outcome ws_locked_steal(const struct ws_queue *victim,
					     const struct ws_queue *own,
					     struct ws_steal_result *stolen)
{
	bool found;

	if (!ws_locked_length(victim))
		return WS_STEAL_EMPTY;
	if (!ws_trylock(victim->field[WS_LOCKED_LOCK]))
		return WS_STEAL_CONTENDED;
	found = ws_locked_length(victim);
	if (found) {
		const u64 top = READ_ONCE(*victim->field[WS_LOCKED_TOP]);

		ws_slot_read(stolen->task.word, ws_queue_slot(victim, top), victim->words);
		WRITE_ONCE(*victim->field[WS_LOCKED_TOP], top + 1);
	}
	ws_unlock(victim->field[WS_LOCKED_LOCK]);
	return found ? WS_STEAL_SUCCESS : WS_STEAL_CONTENDED;
}

static u64 ws_locked_hidden(const struct ws_queue *queue)
{
	return READ_ONCE(*queue->field[WS_LOCKED_LOCK]) ? ws_locked_length(queue) : 0;
}

static const struct ws_field ws_locked_fields[] = {
	[WS_LOCKED_LOCK] = { "lock", "holder", 1 },
	[WS_LOCKED_BOTTOM] = { "bottom", "holder", 1 },
	[WS_LOCKED_TOP] = { "top", "holder", 1 },
};

const struct ws_design ws_locked_design = {
	.name = "locked",
	.meaning = "a deque under a spinlock, which the owner takes for each push and pop",
	.hiding = "another thread held its queue's lock",
	.traits = WS_HAS_RING | WS_HAS_OVERFLOW,
	.groups = BIT(WS_GROUP_LOCK),
	.fields = ws_locked_fields,
	.nr_fields = ARRAY_SIZE(ws_locked_fields),
	.init = ws_locked_init,
	.fill = ws_locked_fill,
	.steal = ws_locked_steal,
	.reachable = ws_locked_length,
	.length = ws_locked_length,
	.hidden = ws_locked_hidden,
};
