// SPDX-License-Identifier: GPL-2.0
/* The timer and the slow paths of heartbeat scheduling. heartbeat.h describes it. */
#include "queues/heartbeat.h"

#include "base/random.h"

static void ws_heartbeat_init(const struct ws_queue *queue, u64 origin)
{
	WRITE_ONCE(*queue->field[WS_HEARTBEAT_BOTTOM], origin);
	WRITE_ONCE(*queue->field[WS_HEARTBEAT_EDGE], origin);
	WRITE_ONCE(*queue->field[WS_HEARTBEAT_TOP], origin);
}

/*
 * A worker's beats go on while it is idle. As in the originals, the start of a stolen task then
 * spends the beat on an empty queue. Each interval is within a quarter of the period, at random.
 * With fixed phases, a chain of tasks would be fast or slow by the order in which thieves come.
 */
static void ws_heartbeat_tick(const struct ws_queue *queue, u64 now, bool was_idle)
{
	const u64 period = queue->set->heartbeat_ns;
	u64 *next_at = queue->field[WS_HEARTBEAT_NEXT_BEAT];
	const u64 beat = READ_ONCE(*next_at);
	u64 draw;

	if (now < beat)
		return;
	draw = ws_mix(now + queue->set->seed + queue->index) % period;
	WRITE_ONCE(*next_at, now - beat < period ? beat + period * 3 / 4 + draw / 2 : now + draw);
	WRITE_ONCE(*queue->field[WS_HEARTBEAT_DUE], !was_idle);
}

static u64 ws_heartbeat_top(const struct ws_queue *queue)
{
	/*
	 * A thief has read a slot before it is reused. Pairs with the CAS in ws_heartbeat_take().
	 * The checker cannot see this: in its model no load reads from a later store.
	 */
	return smp_load_acquire(queue->field[WS_HEARTBEAT_TOP]);
}

u64 ws_heartbeat_share(const struct ws_queue *queue)
{
	const u64 edge = READ_ONCE(*queue->field[WS_HEARTBEAT_EDGE]);

	WRITE_ONCE(*queue->field[WS_HEARTBEAT_DUE], 0);
	if (edge == READ_ONCE(*queue->field[WS_HEARTBEAT_BOTTOM]) ||
	    edge != ws_heartbeat_top(queue))
		return edge;
	if (queue->set->counting)
		ws_count(queue->counters, heartbeat_shares, 1);
	/* Publish the slot before the index. Pairs with the acquire in ws_heartbeat_take(). */
	smp_store_release(queue->field[WS_HEARTBEAT_EDGE], edge + 1);
	return edge + 1;
}

u64 ws_heartbeat_room(const struct ws_queue *queue)
{
	return ws_heartbeat_top(queue) + queue->mask + 1 -
	       READ_ONCE(*queue->field[WS_HEARTBEAT_BOTTOM]);
}

enum ws_steal_outcome ws_heartbeat_take(const struct ws_queue *queue, struct ws_task *task)
{
	u64 *top_at = queue->field[WS_HEARTBEAT_TOP];
	const u64 top = READ_ONCE(*top_at);

	/* See the task below edge. Pairs with the release in ws_heartbeat_share(). */
	if ((s64)(smp_load_acquire(queue->field[WS_HEARTBEAT_EDGE]) - top) <= 0)
		return WS_STEAL_EMPTY;
	ws_slot_read(task->word, ws_queue_slot(queue, top), queue->words);
	return cmpxchg(top_at, top, top + 1) == top ? WS_STEAL_SUCCESS : WS_STEAL_CONTENDED;
}

static enum ws_steal_outcome ws_heartbeat_steal(const struct ws_queue *victim,
						const struct ws_queue *own,
						struct ws_steal_result *stolen)
{
	return ws_heartbeat_take(victim, &stolen->task);
}

static u32 ws_heartbeat_fill(const struct ws_queue *queue, const u64 *tasks, u32 count)
{
	const u64 bottom = READ_ONCE(*queue->field[WS_HEARTBEAT_BOTTOM]);
	const u32 fit = ws_queue_write(queue, bottom, ws_heartbeat_room(queue), tasks, count);

	WRITE_ONCE(*queue->field[WS_HEARTBEAT_BOTTOM], bottom + fit);
	return fit;
}

static u64 ws_heartbeat_reachable(const struct ws_queue *queue)
{
	return ws_ring_length(queue, WS_HEARTBEAT_TOP, WS_HEARTBEAT_EDGE);
}

static u64 ws_heartbeat_length(const struct ws_queue *queue)
{
	return ws_ring_length(queue, WS_HEARTBEAT_TOP, WS_HEARTBEAT_BOTTOM);
}

static u64 ws_heartbeat_hidden(const struct ws_queue *queue)
{
	return ws_ring_length(queue, WS_HEARTBEAT_EDGE, WS_HEARTBEAT_BOTTOM);
}

static const struct ws_field ws_heartbeat_fields[] = {
	[WS_HEARTBEAT_BOTTOM] = { "bottom", "owner", 1 },
	[WS_HEARTBEAT_DUE] = { "due", "owner", 1 },
	[WS_HEARTBEAT_NEXT_BEAT] = { "next_beat", "owner", 1 },
	[WS_HEARTBEAT_EDGE] = { "edge", "anyone", 1 },
	[WS_HEARTBEAT_TOP] = { "top", "anyone", 1 },
};

const struct ws_design ws_heartbeat_design = {
	.name = "heartbeat",
	.meaning = "private tasks, of which a timer makes the owner share the oldest",
	.hiding = "an owner shares only one task at each beat; try -L heartbeat_us=10,100",
	.traits = WS_HAS_RING | WS_HAS_OVERFLOW | WS_HAS_HEARTBEAT,
	.groups = BIT(WS_GROUP_HEARTBEAT),
	.fields = ws_heartbeat_fields,
	.nr_fields = ARRAY_SIZE(ws_heartbeat_fields),
	.init = ws_heartbeat_init,
	.fill = ws_heartbeat_fill,
	.tick = ws_heartbeat_tick,
	.steal = ws_heartbeat_steal,
	.reachable = ws_heartbeat_reachable,
	.length = ws_heartbeat_length,
	.hidden = ws_heartbeat_hidden,
};
