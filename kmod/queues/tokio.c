// SPDX-License-Identifier: GPL-2.0
/* The slow paths of Tokio's run queue. tokio.h describes it. */
#include "queues/tokio.h"

/* The owner aims to look at the global queue this often, within these numbers of ticks. */
#define WS_TOKIO_INTERVAL_NS (200 * NSEC_PER_USEC)
#define WS_TOKIO_INTERVAL_LEAST 2
#define WS_TOKIO_INTERVAL_FIRST 61
#define WS_TOKIO_INTERVAL_MOST 127

/* The moving average forgets over about this many ticks. */
#define WS_TOKIO_MEMORY_TICKS 10

static void ws_tokio_init(const struct ws_queue *queue, u64 origin)
{
	WRITE_ONCE(*queue->field[WS_TOKIO_TAIL], origin);
	WRITE_ONCE(*queue->field[WS_TOKIO_HEAD], ws_tokio_pack(origin, origin));
	ws_tokio_core(queue)->interval = WS_TOKIO_INTERVAL_FIRST;
	ws_tokio_core(queue)->task_ns = WS_TOKIO_INTERVAL_NS / WS_TOKIO_INTERVAL_FIRST;
}

/*
 * The owner claims the whole ring, and publishes the older tasks again, one lap on, in the slots
 * where they lie. If a thief is making room already, only the new task goes.
 */
bool ws_tokio_shed(const struct ws_queue *queue, u64 head, const struct ws_task *task)
{
	u64 tail = READ_ONCE(*queue->field[WS_TOKIO_TAIL]);
	const u32 count = ws_tokio_has_thief(head) ? 0 : ws_global_batch(queue);

	if (count) {
		if (cmpxchg(queue->field[WS_TOKIO_HEAD], head, ws_tokio_pack(tail, tail)) != head)
			return false;
		tail += queue->mask + 1 - count;
		ws_tokio_publish(queue->field[WS_TOKIO_TAIL], tail);
	}
	ws_global_spill(queue, tail, count, task);
	return true;
}

/* Even an empty ring may have slots that a thief is still copying. */
static u32 ws_tokio_room(const struct ws_queue *queue, u64 tail)
{
	const u64 head = ws_tokio_read_head(queue->field[WS_TOKIO_HEAD]);

	return queue->mask + 1 - (u32)(tail - ws_tokio_steal_index(head));
}

bool ws_tokio_refill(const struct ws_queue *queue, struct ws_task *task)
{
	const u64 tail = READ_ONCE(*queue->field[WS_TOKIO_TAIL]);
	const u32 room = ws_tokio_room(queue, tail), batch = ws_global_batch(queue);
	const u32 count = ws_global_take(queue, task, tail, min_t(u32, room, batch) ?: 1);

	if (count > 1)
		ws_tokio_publish(queue->field[WS_TOKIO_TAIL], tail + count - 1);
	return count;
}

static void ws_tokio_pass_time(const struct ws_queue *queue, u64 took_ns)
{
	struct ws_tokio_core *core = ws_tokio_core(queue);
	const u32 ticks = core->tick - core->timed_tick;
	const u32 weight = min_t(u32, ticks, WS_TOKIO_MEMORY_TICKS);
	u64 interval;

	core->untimed_ns += took_ns;
	if (!ticks)
		return;
	core->task_ns = (weight * core->untimed_ns / ticks +
			 (WS_TOKIO_MEMORY_TICKS - weight) * core->task_ns) /
			WS_TOKIO_MEMORY_TICKS;
	core->timed_tick = core->tick;
	core->untimed_ns = 0;
	interval = min_t(u64, WS_TOKIO_INTERVAL_NS / (core->task_ns ?: 1), WS_TOKIO_INTERVAL_MOST);
	core->interval = max_t(u64, interval, WS_TOKIO_INTERVAL_LEAST);
}

WS_DEFINE_FILL(tokio)

/* The owner may have popped meanwhile, so raise steal to wherever real is now. */
static void ws_tokio_end_steal(u64 *head_at, u64 head)
{
	u64 seen;

	while ((seen = cmpxchg(head_at, head, ws_tokio_pack(head, head))) != head)
		head = seen;
}

static enum ws_steal_outcome ws_tokio_steal(const struct ws_queue *victim,
					    const struct ws_queue *own,
					    struct ws_steal_result *stolen)
{
	u64 *head_at = victim->field[WS_TOKIO_HEAD];
	const u64 head = READ_ONCE(*head_at);
	/* See the tasks below tail. Pairs with the release in ws_tokio_publish(). */
	const u32 length = smp_load_acquire(victim->field[WS_TOKIO_TAIL]) - head;
	const u64 own_tail = READ_ONCE(*own->field[WS_TOKIO_TAIL]);
	const u32 count = ws_global_steal_count(victim, length);
	const u64 claimed = ws_tokio_pack(head, head + count);

	if (!length)
		return WS_STEAL_EMPTY;
	/* A length beyond the ring's means that the two indices are from different moments. */
	if (ws_tokio_has_thief(head) || length > victim->mask + 1 ||
	    ws_tokio_room(own, own_tail) < (own->mask + 1) / 2 ||
	    cmpxchg(head_at, head, claimed) != head)
		return WS_STEAL_CONTENDED;

	ws_queue_copy_batch(own, own_tail, victim, head, count, &stolen->task);
	ws_tokio_end_steal(head_at, claimed);
	stolen->moved = count - 1;
	if (stolen->moved)
		ws_tokio_publish(own->field[WS_TOKIO_TAIL], own_tail + stolen->moved);
	return WS_STEAL_SUCCESS;
}

static u64 ws_tokio_ring_length(const struct ws_queue *queue, u64 head)
{
	return max_t(s32, READ_ONCE(*queue->field[WS_TOKIO_TAIL]) - head, 0);
}

static u64 ws_tokio_reachable(const struct ws_queue *queue)
{
	return ws_tokio_ring_length(queue, READ_ONCE(*queue->field[WS_TOKIO_HEAD]));
}

static u64 ws_tokio_length(const struct ws_queue *queue)
{
	return ws_tokio_reachable(queue) + READ_ONCE(ws_tokio_core(queue)->full);
}

/* A thief that stops in the middle of a steal keeps all other thieves from the ring. */
static u64 ws_tokio_hidden(const struct ws_queue *queue)
{
	const u64 head = READ_ONCE(*queue->field[WS_TOKIO_HEAD]);

	return READ_ONCE(ws_tokio_core(queue)->full) +
	       (ws_tokio_has_thief(head) ? ws_tokio_ring_length(queue, head) : 0);
}

static const struct ws_field ws_tokio_fields[] = {
	[WS_TOKIO_LIFO] = { "lifo_slot", "owner alone",
			    sizeof(struct ws_tokio_core) / sizeof(u64) },
	[WS_TOKIO_TAIL] = { "tail", "owner", 1 },
	[WS_TOKIO_HEAD] = { "head", "anyone", 1 },
};

/* Rust's std::sync::Mutex on Linux. */
static const struct ws_mutex_habit ws_tokio_lock = { .polls = 100, .pauses = 1 };

const struct ws_design ws_tokio_design = {
	.name = "tokio",
	.meaning = "Tokio's run queue: a FIFO ring, a private LIFO slot, and a locked global queue",
	.hiding = "it lay in a LIFO slot, or in a ring that another thief had claimed",
	.traits = WS_HAS_RING | WS_HAS_HALF | WS_HAS_GLOBAL,
	.groups = BIT(WS_GROUP_GLOBAL) | BIT(WS_GROUP_LOCK),
	.size = WS_GLOBAL_RING_SLOTS,
	.fields = ws_tokio_fields,
	.nr_fields = ARRAY_SIZE(ws_tokio_fields),
	.global_lock = &ws_tokio_lock,
	.init = ws_tokio_init,
	.fill = ws_tokio_fill,
	.pass_time = ws_tokio_pass_time,
	.steal = ws_tokio_steal,
	.submit = ws_global_submit,
	.reachable = ws_tokio_reachable,
	.length = ws_tokio_length,
	.hidden = ws_tokio_hidden,
};
