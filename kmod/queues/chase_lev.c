// SPDX-License-Identifier: GPL-2.0
/* The Chase-Lev deque's slow paths. chase_lev.h describes it. */
#include "queues/chase_lev.h"

static void ws_chase_lev_init(const struct ws_queue *queue, u64 origin)
{
	WRITE_ONCE(*queue->field[WS_CHASE_LEV_BOTTOM], origin);
	WRITE_ONCE(*queue->field[WS_CHASE_LEV_TOP], origin);
}

static u32 ws_chase_lev_fill(const struct ws_queue *queue, const u64 *tasks, u32 count)
{
	const u64 limit = ws_chase_lev_limit(queue->field[WS_CHASE_LEV_TOP], queue->mask);
	const u64 bottom = READ_ONCE(*queue->field[WS_CHASE_LEV_BOTTOM]);
	const u32 fit = ws_queue_write(queue, bottom, limit - bottom, tasks, count);

	if (fit)
		ws_chase_lev_publish(queue->field[WS_CHASE_LEV_BOTTOM], bottom + fit);
	return fit;
}

static enum ws_steal_outcome ws_chase_lev_steal(const struct ws_queue *victim,
						const struct ws_queue *own,
						struct ws_steal_result *stolen)
{
	u64 *top_at = victim->field[WS_CHASE_LEV_TOP];
	const u64 top = READ_ONCE(*top_at);
	u64 bottom;

	/* Read a bottom no older than this top. Pairs with smp_mb() in ws_chase_lev_loop_pop(). */
	smp_mb();
	/* See the tasks below bottom. Pairs with the release in ws_chase_lev_publish(). */
	bottom = smp_load_acquire(victim->field[WS_CHASE_LEV_BOTTOM]);
	if ((s64)(bottom - top) <= 0)
		return WS_STEAL_EMPTY;

	/* Read the task before the CAS, because the owner may reuse the slot once top has moved. */
	ws_slot_read(stolen->task.word, ws_queue_slot(victim, top), victim->words);
	return cmpxchg(top_at, top, top + 1) == top ? WS_STEAL_SUCCESS : WS_STEAL_CONTENDED;
}

static u64 ws_chase_lev_length(const struct ws_queue *queue)
{
	return ws_ring_length(queue, WS_CHASE_LEV_TOP, WS_CHASE_LEV_BOTTOM);
}

static const struct ws_field ws_chase_lev_fields[] = {
	[WS_CHASE_LEV_BOTTOM] = { "bottom", "owner", 1 },
	[WS_CHASE_LEV_TOP] = { "top", "thieves", 1 },
};

const struct ws_design ws_chase_lev_design = {
	.name = "chase-lev",
	.meaning = "Chase and Lev's deque: every task can be stolen; a fence on each pop",
	.traits = WS_HAS_RING | WS_HAS_OVERFLOW,
	.fields = ws_chase_lev_fields,
	.nr_fields = ARRAY_SIZE(ws_chase_lev_fields),
	.init = ws_chase_lev_init,
	.fill = ws_chase_lev_fill,
	.steal = ws_chase_lev_steal,
	.reachable = ws_chase_lev_length,
	.length = ws_chase_lev_length,
};
