// SPDX-License-Identifier: GPL-2.0
/* Simulating a schedule of a task graph, one event for each task. tasks.h describes the models. */
#include <math.h>

#include "stats/tasks.h"
#include "util/huge_pages.h"
#include "util/message.h"

/* No simulation is needed if the span and its steals are under this part of the time. */
#define NEGLIGIBLE 50

/* The most pieces of a name that is made parallel: in all, and of one task for each worker. */
#define MOST_PIECES (1 << 18)
#define PIECES_A_WORKER 8

/* A worker that has tasks to spare wakes at most this many others. */
#define WAKES 2

#define NO_TASK U32_MAX

/* A binary heap, with the least key first. */
struct heap {
	struct entry {
		u64 key;
		u32 value;
	} * at;
	u32 count;
};

struct worker {
	u32 task; /* the one that it runs, or NO_TASK while it searches or sleeps */
	u32 *queue;
	u32 top;
	u32 bottom;
	u32 room;
	bool is_listed;
};

struct simulation {
	const struct ws_schedule *schedule;
	const u64 *costs;
	const u32 *edges;
	const u32 *targets;
	u32 *waits; /* then, for a task that is ready, its pieces that have yet to end */
	u64 queueing_ns;
	u64 stealing_ns;
	u64 waking_ns;
	u64 transfer_ns;

	struct heap events; /* when each worker that is awake needs a task */
	struct worker *workers;
	u32 nr_workers;
	struct entry *sleepers; /* a stack, with the time at which each fell asleep, or 0 */
	u32 nr_sleepers;
	u32 searchers;
	u32 queued;

	/* The workers that may have queued tasks, as a ring. Its size is a power of two. */
	u32 *victims;
	u32 victim_mask;
	u32 first_victim;
	u32 end_of_victims;

	/* The latest count of a join that still waits, and when its cache line is free. */
	u32 join;
	const struct worker *joiner;
	u64 join_free;
};

/* Put @entry in the place of the first. */
static void heap_replace(struct heap *heap, struct entry entry)
{
	u32 at = 0;

	for (u32 child = 1; child < heap->count; at = child, child = 2 * at + 1) {
		child += (child + 1 < heap->count) &
			 (heap->at[child + 1].key < heap->at[child].key);
		if (entry.key <= heap->at[child].key)
			break;
		heap->at[at] = heap->at[child];
	}
	heap->at[at] = entry;
}

static struct entry heap_pop(struct heap *heap)
{
	const struct entry first = *heap->at;

	heap->count--;
	heap_replace(heap, heap->at[heap->count]);
	return first;
}

static void heap_push(struct heap *heap, struct entry entry)
{
	u32 at = heap->count++;

	for (; at && heap->at[(at - 1) / 2].key > entry.key; at = (at - 1) / 2)
		heap->at[at] = heap->at[(at - 1) / 2];
	heap->at[at] = entry;
}

static u32 *copy_waits(const struct ws_task_shape *shape)
{
	const size_t count = shape->graph->nr_nodes;

	return memcpy(ws_huge_table(count, sizeof(u32)), shape->waits, count * sizeof(u32));
}

static bool is_changed(const struct ws_schedule *schedule, u32 task, enum ws_remedy remedy)
{
	return schedule->names && schedule->remedy == remedy &&
	       schedule->names[task] == schedule->name;
}

static u64 pieces_of(const struct simulation *sim, u32 task)
{
	const struct ws_schedule *schedule = sim->schedule;

	if (likely(!is_changed(schedule, task, WS_MADE_PARALLEL)))
		return 1;
	return min_t(u64,
		     sim->costs[task] / max_t(u64, schedule->name_ns / MOST_PIECES, WS_PIECE_NS) +
			     1,
		     PIECES_A_WORKER * sim->nr_workers);
}

static u64 cost_of(const struct simulation *sim, u32 task)
{
	const u64 ns = sim->costs[task] >> is_changed(sim->schedule, task, WS_TWICE_AS_FAST);
	const u64 pieces = pieces_of(sim, task);

	return sim->queueing_ns + (likely(pieces == 1) ? ns : DIV_ROUND_UP(ns, pieces));
}

static noinline void make_room(struct worker *worker)
{
	const u32 count = worker->bottom - worker->top;
	u32 *old __free(free) = worker->queue;

	worker->room = 2 * count + 1024;
	worker->queue = ws_need(reallocarray(NULL, worker->room, sizeof(*old)));
	for (u32 i = 0; i < count; i++)
		worker->queue[i] = old[worker->top + i];
	worker->top = 0;
	worker->bottom = count;
}

static void push(struct simulation *sim, struct worker *worker, u32 task)
{
	if (unlikely(worker->bottom == worker->room))
		make_room(worker);
	worker->queue[worker->bottom++] = task;
	sim->queued++;
}

static void release(struct simulation *sim, struct worker *worker, u32 task)
{
	sim->waits[task] = pieces_of(sim, task);
	for (u32 i = 0; i < sim->waits[task]; i++)
		push(sim, worker, task);
}

/* Workers that count off one join in turn have to pass its cache line around. */
static u64 count_off(struct simulation *sim, const struct worker *worker, u32 join, u64 now)
{
	if (join == sim->join && worker != sim->joiner)
		now = max_t(u64, now, sim->join_free) + sim->transfer_ns;
	sim->join = join;
	sim->joiner = worker;
	sim->join_free = now;
	return now;
}

/* Return the time at which @worker has queued the tasks that waited for its own. */
static u64 finish(struct simulation *sim, struct worker *worker, u64 now)
{
	const u32 task = worker->task;

	if (--sim->waits[task])
		return now;
	for (u32 edge = sim->edges[task]; edge < sim->edges[task + 1]; edge++) {
		const u32 next = sim->targets[edge];

		if (--sim->waits[next])
			now = count_off(sim, worker, next, now);
		else
			release(sim, worker, next);
	}
	return now;
}

/* Take the older half of the next victim's tasks. */
static void steal(struct simulation *sim, struct worker *thief)
{
	while (sim->queued) {
		const u32 index = sim->victims[sim->first_victim++ & sim->victim_mask];
		struct worker *victim = &sim->workers[index];
		u32 count = (victim->bottom - victim->top + 1) / 2;

		victim->is_listed = victim->bottom - victim->top > count;
		sim->victims[sim->end_of_victims & sim->victim_mask] = index;
		sim->end_of_victims += victim->is_listed;
		sim->queued -= count;
		for (u32 i = 0; i < count; i++)
			push(sim, thief, victim->queue[victim->top++]);
		if (count)
			return;
	}
}

/* Idle workers back off, so one that has only just run out of tasks is back sooner. */
static void wake(struct simulation *sim, u64 now)
{
	struct entry sleeper = sim->sleepers[--sim->nr_sleepers];
	const u64 idle_ns = sleeper.key ? now - min_t(u64, now, sleeper.key) : U64_MAX;

	sleeper.key = now + sim->stealing_ns + min_t(u64, idle_ns / 2, sim->waking_ns);
	sim->searchers++;
	heap_push(&sim->events, sleeper);
}

/* Let thieves find what @worker has queued, and wake some if there are too few. */
static void offer(struct simulation *sim, struct worker *worker, u64 now)
{
	const bool enters = (worker->bottom > worker->top) & !worker->is_listed;

	sim->victims[sim->end_of_victims & sim->victim_mask] = worker - sim->workers;
	sim->end_of_victims += enters;
	worker->is_listed |= enters;
	for (u32 i = 0; i < WAKES && sim->nr_sleepers && sim->searchers < sim->queued; i++)
		wake(sim, now);
}

/* Handle the first event, and return the time at which its task ended, or 0 if it had none. */
static u64 step(struct simulation *sim)
{
	const u32 index = sim->events.at->value;
	struct worker *worker = &sim->workers[index];
	const bool searched = worker->task == NO_TASK;
	u64 now = sim->events.at->key;

	sim->searchers -= searched;
	if (!searched)
		now = finish(sim, worker, now);
	else if (worker->bottom == worker->top)
		steal(sim, worker);

	worker->task = NO_TASK;
	if (worker->bottom > worker->top) {
		worker->task = worker->queue[--worker->bottom];
		sim->queued--;
		heap_replace(&sim->events,
			     (struct entry){ now + cost_of(sim, worker->task), index });
		offer(sim, worker, now);
	} else if (searched) {
		sim->sleepers[sim->nr_sleepers++] = heap_pop(&sim->events);
	} else {
		sim->searchers++;
		heap_replace(&sim->events, (struct entry){ now + sim->stealing_ns, index });
	}
	return searched ? 0 : now;
}

/* As in a run, the tasks that wait for nothing are dealt out evenly. */
static void deal(struct simulation *sim)
{
	const struct ws_task_shape *shape = sim->schedule->shape;
	u64 dealt = 0;

	for (u32 task = 0; dealt < shape->nr_roots; task++)
		if (!shape->waits[task])
			release(sim, &sim->workers[dealt++ * sim->nr_workers / shape->nr_roots],
				task);
	for (u32 i = 0; i < sim->nr_workers; i++) {
		sim->workers[i].task = NO_TASK;
		if (sim->workers[i].bottom)
			heap_push(&sim->events, (struct entry){ 0, i });
		else
			sim->sleepers[sim->nr_sleepers++] = (struct entry){ 0, i };
	}
	sim->searchers = sim->events.count;
	for (u32 i = 0; i < sim->nr_workers; i++)
		if (sim->workers[i].bottom)
			offer(sim, &sim->workers[i], 0);
}

static __attribute__((__flatten__)) u64 steal_work(struct simulation *sim)
{
	u64 end = 0;

	sim->waits = copy_waits(sim->schedule->shape);
	sim->workers = ws_huge_table(sim->nr_workers, sizeof(*sim->workers));
	sim->events.at = ws_huge_table(sim->nr_workers, sizeof(*sim->events.at));
	sim->sleepers = ws_huge_table(sim->nr_workers, sizeof(*sim->sleepers));
	sim->victim_mask = BIT(fls64(sim->nr_workers)) - 1;
	sim->victims = ws_huge_table(sim->victim_mask + 1, sizeof(*sim->victims));
	for (deal(sim); sim->events.count;)
		end = max_t(u64, end, step(sim));
	for (u32 i = 0; i < sim->nr_workers; i++)
		free(sim->workers[i].queue);
	free(sim->waits);
	free(sim->workers);
	free(sim->events.at);
	free(sim->sleepers);
	free(sim->victims);
	return end;
}

/* A list schedule: a free worker takes the ready task with the longest path still ahead of it. */
static u64 follow_critical_path(struct simulation *sim)
{
	const struct ws_task_shape *shape = sim->schedule->shape;
	struct entry *ready_at __free(free) = ws_huge_table(shape->graph->nr_nodes,
							    sizeof(*ready_at));
	struct entry *running_at __free(free) = ws_huge_table(sim->nr_workers, sizeof(*running_at));
	u32 *waits __free(free) = copy_waits(shape);
	struct heap ready = { ready_at }, running = { running_at };
	struct entry ended = {};

	for (u32 task = 0; ready.count < shape->nr_roots; task++)
		if (!waits[task])
			heap_push(&ready, (struct entry){ ~shape->ahead_ns[task], task });
	while (ready.count || running.count) {
		while (ready.count && running.count < sim->nr_workers) {
			const u32 task = heap_pop(&ready).value;

			heap_push(&running, (struct entry){ ended.key + sim->costs[task], task });
		}
		ended = heap_pop(&running);
		for (u32 edge = sim->edges[ended.value]; edge < sim->edges[ended.value + 1];
		     edge++) {
			const u32 next = sim->targets[edge];

			if (!--waits[next])
				heap_push(&ready, (struct entry){ ~shape->ahead_ns[next], next });
		}
	}
	return ended.key;
}

double ws_schedule_ns(const struct ws_schedule *schedule)
{
	const struct ws_task_shape *shape = schedule->shape;
	const struct ws_graph *graph = shape->graph;
	struct simulation sim = { schedule, ws_graph_costs(graph), ws_graph_starts(graph),
				  ws_graph_targets(graph), .nr_workers = schedule->workers };
	double even_ns = (double)shape->work_ns, delay_ns;

	if (schedule->model == WS_PAID_STEALING) {
		const u64 doublings = fls64(schedule->workers - 1);

		sim.queueing_ns = WS_QUEUEING_NS;
		sim.stealing_ns = WS_STEALING_NS * doublings;
		sim.waking_ns = WS_WAKING_NS * doublings;
		sim.transfer_ns = WS_TRANSFER_NS * doublings;
	}
	if (schedule->names && schedule->remedy == WS_TWICE_AS_FAST)
		even_ns -= (double)schedule->name_ns / 2;
	even_ns = (even_ns + (double)(sim.queueing_ns * graph->nr_nodes)) / schedule->workers;
	delay_ns = (double)(shape->span_ns + shape->depth * sim.stealing_ns +
			    shape->most_waits * sim.transfer_ns);
	if (schedule->workers == 1)
		return even_ns;
	if (delay_ns * NEGLIGIBLE < even_ns)
		return even_ns + delay_ns / 2;
	return (double)(schedule->model == WS_BEST_ORDER ? follow_critical_path(&sim) :
							   steal_work(&sim));
}
