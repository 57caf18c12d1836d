// SPDX-License-Identifier: GPL-2.0
/* The slow paths of Go's run queue. go.h describes it. */
#include "queues/go.h"

#define WS_GO_RUNNEXT_WAIT_NS (3 * NSEC_PER_USEC)
#define WS_GO_SLICE_NS (10 * NSEC_PER_MSEC)

/* What thieves know of runnext. A race among them only makes one wait a little more or less. */
struct ws_go_watch {
	u64 seen; /* its word, when a thief last looked */
	u64 since_ns;
	u64 overdue; /* its word, when a thief last found that it had waited long enough */
};

static struct ws_go_watch *ws_go_watch(const struct ws_queue *queue)
{
	return (struct ws_go_watch *)queue->field[WS_GO_WATCH];
}

static void ws_go_init(const struct ws_queue *queue, u64 origin)
{
	WRITE_ONCE(*queue->field[WS_GO_TAIL], origin);
	WRITE_ONCE(*queue->field[WS_GO_HEAD], origin);
	WRITE_ONCE(*queue->field[WS_GO_RUNNEXT], origin & ~WS_GO_FULL);
}

/* Only the owner writes slots, so it can claim the tasks first and copy them afterwards. */
bool ws_go_shed(const struct ws_queue *queue, u64 head, const struct ws_task *task)
{
	const u32 count = ws_global_batch(queue);

	if (cmpxchg(queue->field[WS_GO_HEAD], head, head + count) != head)
		return false;
	ws_global_spill(queue, head, count, task);
	return true;
}

bool ws_go_refill(const struct ws_queue *queue, struct ws_task *task, u32 most)
{
	const u64 tail = READ_ONCE(*queue->field[WS_GO_TAIL]);
	const u32 count = ws_global_take(queue, task, tail, most);

	if (count > 1)
		ws_go_publish(queue->field[WS_GO_TAIL], tail + count - 1);
	ws_go_schedule(queue)->tick += !!count;
	return count;
}

/* Tasks that follow each other through runnext share a time slice, so they cannot starve others. */
static void ws_go_pass_time(const struct ws_queue *queue, u64 took_ns)
{
	struct ws_go_schedule *schedule = ws_go_schedule(queue);
	struct ws_task task = {};

	schedule->slice_ns = schedule->slice_tick == schedule->tick ? schedule->slice_ns + took_ns :
								      0;
	schedule->slice_tick = schedule->tick;
	if (schedule->slice_ns >= WS_GO_SLICE_NS && ws_go_pop_runnext(queue, &task, queue->words)) {
		ws_global_spill(queue, 0, 0, &task);
		schedule->tick++;
	}
}

WS_DEFINE_FILL(go)

/* Whether the task that @runnext stands for has waited long enough by @now to be stolen. */
static bool ws_go_is_overdue(const struct ws_queue *victim, u64 runnext, u64 now)
{
	struct ws_go_watch *watch = ws_go_watch(victim);

	if (!(runnext & WS_GO_FULL))
		return false;
	if (READ_ONCE(watch->seen) == runnext)
		return (s64)(now - READ_ONCE(watch->since_ns)) >= (s64)WS_GO_RUNNEXT_WAIT_NS;
	WRITE_ONCE(watch->since_ns, now);
	WRITE_ONCE(watch->seen, runnext);
	return false;
}

static void ws_go_ask(const struct ws_queue *victim, struct ws_steal_result *stolen)
{
	const u64 runnext = READ_ONCE(*victim->field[WS_GO_RUNNEXT]);

	if (ws_go_is_overdue(victim, runnext, stolen->now))
		WRITE_ONCE(ws_go_watch(victim)->overdue, runnext);
}

static enum ws_steal_outcome ws_go_steal_runnext(const struct ws_queue *victim,
						 struct ws_steal_result *stolen)
{
	u64 *runnext = victim->field[WS_GO_RUNNEXT];
	/* See the task in its place. Pairs with the CAS in ws_go_loop_push(). */
	const u64 old = smp_load_acquire(runnext);

	if (!ws_go_is_overdue(victim, old, stolen->now))
		return WS_STEAL_EMPTY;
	ws_slot_read(stolen->task.word, ws_go_place(victim, old, victim->words), victim->words);
	return cmpxchg(runnext, old, old - WS_GO_FULL) == old ? WS_STEAL_SUCCESS :
								WS_STEAL_CONTENDED;
}

static enum ws_steal_outcome ws_go_steal_ring(const struct ws_queue *victim,
					      const struct ws_queue *own,
					      struct ws_steal_result *stolen)
{
	const u64 head = READ_ONCE(*victim->field[WS_GO_HEAD]);
	/* See the tasks below tail. Pairs with the release in ws_go_publish(). */
	const u64 length = smp_load_acquire(victim->field[WS_GO_TAIL]) - head;
	const u64 own_tail = READ_ONCE(*own->field[WS_GO_TAIL]);
	u32 count;

	if (!length)
		return WS_STEAL_EMPTY;
	/* The two indices are from different moments. */
	if (length > victim->mask + 1)
		return WS_STEAL_CONTENDED;

	count = ws_global_steal_count(victim, length);
	ws_queue_copy_batch(own, own_tail, victim, head, count, &stolen->task);
	if (cmpxchg(victim->field[WS_GO_HEAD], head, head + count) != head)
		return WS_STEAL_CONTENDED;
	stolen->moved = count - 1;
	if (stolen->moved)
		ws_go_publish(own->field[WS_GO_TAIL], own_tail + stolen->moved);
	return WS_STEAL_SUCCESS;
}

static enum ws_steal_outcome ws_go_steal(const struct ws_queue *victim, const struct ws_queue *own,
					 struct ws_steal_result *stolen)
{
	enum ws_steal_outcome outcome = ws_go_steal_ring(victim, own, stolen);

	if (outcome == WS_STEAL_EMPTY)
		outcome = ws_go_steal_runnext(victim, stolen);
	ws_go_schedule(own)->tick += outcome == WS_STEAL_SUCCESS;
	return outcome;
}

static u64 ws_go_length(const struct ws_queue *queue)
{
	return ws_ring_length(queue, WS_GO_HEAD, WS_GO_TAIL) +
	       (READ_ONCE(*queue->field[WS_GO_RUNNEXT]) & WS_GO_FULL);
}

static u64 ws_go_reachable(const struct ws_queue *queue)
{
	const u64 runnext = READ_ONCE(*queue->field[WS_GO_RUNNEXT]);

	return ws_ring_length(queue, WS_GO_HEAD, WS_GO_TAIL) +
	       (runnext & WS_GO_FULL && READ_ONCE(ws_go_watch(queue)->overdue) == runnext);
}

static const struct ws_field ws_go_fields[] = {
	[WS_GO_TAIL] = { "tail", "owner", 1 },
	[WS_GO_SCHEDULE] = { "tick", "owner", sizeof(struct ws_go_schedule) / sizeof(u64) },
	[WS_GO_RUNNEXT] = { "runnext", "owner", 1 },
	[WS_GO_PLACES] = { "runnext_task", "owner", 2 * WS_MAX_WORDS },
	[WS_GO_HEAD] = { "head", "anyone", 1 },
	[WS_GO_WATCH] = { "runnext_watch", "thieves", sizeof(struct ws_go_watch) / sizeof(u64) },
};

/* Go's runtime.mutex, as sched.lock uses it: every waiter may spin. */
static const struct ws_mutex_habit ws_go_lock = {
	.polls = 4,
	.pauses = 30,
	.yields = 1,
	.persists = true,
};

const struct ws_design ws_go_design = {
	.name = "go",
	.meaning = "Go's run queue: a FIFO ring, runnext, and a locked global queue",
	.traits = WS_HAS_RING | WS_HAS_HALF | WS_HAS_GLOBAL,
	.groups = BIT(WS_GROUP_GLOBAL) | BIT(WS_GROUP_LOCK),
	.size = WS_GLOBAL_RING_SLOTS,
	.fields = ws_go_fields,
	.nr_fields = ARRAY_SIZE(ws_go_fields),
	.global_lock = &ws_go_lock,
	.init = ws_go_init,
	.fill = ws_go_fill,
	.pass_time = ws_go_pass_time,
	.steal = ws_go_steal,
	.ask = ws_go_ask,
	.submit = ws_global_submit,
	.reachable = ws_go_reachable,
	.length = ws_go_length,
};
