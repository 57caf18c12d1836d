// SPDX-License-Identifier: GPL-2.0
/* A worker's batches of tasks, and the slow paths that the hot loop calls. */
#include "task/loop.h"

/*
 * A batch grows and shrinks to last between a third of this time and all of it: long enough to
 * hide the clock read after it, short enough to end a slice on time.
 */
#define WS_BATCH_NS (30 * NSEC_PER_USEC)
#define WS_BATCH_MOST 16384

/* Iterations of extra work between two looks at the clock. */
#define WS_WORK_STRETCH 16384

/* Tasks that a refill moves between two looks at the clock. */
#define WS_REFILL_STRETCH 4096

bool ws_worker_poll(struct ws_worker *worker, u64 now)
{
	struct ws_accounting *accounting = &worker->accounting;
	const enum ws_timeline_kind activity = accounting->activity;

	ws_accounting_switch(accounting, activity, now);
	if (activity == WS_TIMELINE_EXEC)
		ws_note_progress();
	if (unlikely(ws_should_yield())) {
		/* An idle worker loses nothing by yielding, so it does not count as blocked. */
		ws_accounting_switch(accounting,
				     activity == WS_TIMELINE_IDLE ? activity : WS_TIMELINE_BLOCK,
				     now);
		ws_yield();
		if (activity != WS_TIMELINE_IDLE)
			ws_accounting_switch(accounting, activity, ws_now_ns());
	}
	return ws_limits_check(worker->job->limits, now);
}

bool ws_worker_must_pause(struct ws_worker *worker, u64 now)
{
	return ws_worker_poll(worker, now) || now >= worker->slice_end_ns;
}

bool ws_work(struct ws_worker *worker)
{
	u64 left = worker->work;

	if (unlikely(worker->times_starts))
		worker->started_ns = ws_now_ns();
	for (; left > WS_WORK_STRETCH; left -= WS_WORK_STRETCH) {
		ws_churn(WS_WORK_STRETCH);
		if (ws_worker_poll(worker, ws_now_ns()))
			return true;
	}
	ws_churn(left);
	return false;
}

void ws_tally(struct ws_worker *worker, u64 first, u64 second, u64 third, u64 fourth)
{
	const struct ws_answer_rule *rules = worker->job->workload->answers;
	const u64 shares[WS_MAX_ANSWERS] = { first, second, third, fourth };

	for (u32 i = 0; i < WS_MAX_ANSWERS; i++)
		worker->tally[i] = ws_answer_merge(&rules[i], worker->tally[i], shares[i]);
}

void ws_count_steal(struct ws_worker *worker, u64 first_word)
{
	const struct ws_cpu *places = worker->queue->set->places;
	const struct ws_steal_result *stolen = &worker->stolen;
	struct ws_counters *counters = &worker->counters;
	u64 *const by_distance[WS_NR_DISTANCES] = {
		[WS_SAME_CORE] = &counters->steal_core,
		[WS_SAME_CACHE] = &counters->steal_cache,
		[WS_SAME_NODE] = &counters->steal_node,
		[WS_REMOTE] = &counters->steal_remote,
	};

	ws_note_progress();
	ws_trace_steal(worker->index, stolen->victim, 1 + stolen->moved);
	ws_accounting_log(&worker->accounting, WS_TIMELINE_STEAL, 1 + stolen->moved,
			  stolen->victim);
	if (!worker->counting)
		return;
	if (counters->first_steal_ns == WS_UNKNOWN)
		WRITE_ONCE(counters->first_steal_ns, ws_now_ns() - worker->accounting.origin_ns);
	ws_count(counters, steal, 1);
	ws_count(counters, steal_moved, stolen->moved);
	ws_count(counters, chunk_steal, !!(first_word & worker->job->workload->chunk_bit));
	ws_counter_add(by_distance[ws_distance(&places[worker->index], &places[stolen->victim])],
		       1);
	ws_counter_add(&worker->taken_from[stolen->victim], 1 + stolen->moved);
}

/* The list only grows between two calls of this, so a spill need not look for a new maximum. */
static void ws_note_list_length(struct ws_worker *worker)
{
	ws_counter_raise(&worker->counters.overflow_max,
			 worker->overflow.below + worker->overflow.count);
}

void ws_spill(struct ws_worker *worker)
{
	ws_note_list_length(worker);
	if (unlikely(!ws_overflow_push(worker->queue, &worker->spill))) {
		worker->dropped++;
		return;
	}
	ws_trace_spill(worker->index, worker->overflow.below + worker->overflow.count);
	ws_count(&worker->counters, overflow_push, 1);
}

/*
 * Push the list's tasks into the ring one by one, newest first, and count them in @moved.
 * True if one did not fit: it is then in @worker->stolen.task.
 */
static bool ws_refill(struct ws_worker *worker, u64 *moved)
{
	struct ws_task_context context;

	ws_context_init(&context, worker, worker->design, WS_LEVEL_BARE, worker->queue->words);
	while (ws_overflow_pop(worker->queue, &worker->stolen.task)) {
		if (!ws_push_queue(&context, &worker->stolen.task))
			return true;
		if (!(++*moved % WS_REFILL_STRETCH))
			ws_worker_poll(worker, ws_now_ns());
	}
	return false;
}

/* Pop the ring into @worker->stolen.task. This spares the hot loop a way back to its pop. */
static bool ws_return_to_ring(struct ws_worker *worker)
{
	struct ws_task_context context;
	bool found;

	ws_context_init(&context, worker, worker->design, ws_worker_level(worker),
			worker->queue->words);
	found = ws_pop_queue(&context, &worker->stolen.task);
	ws_tick(&context, pop, context.pops);
	worker->checksum += context.checksum;
	return found;
}

/*
 * Every policy turns to the list when the ring is empty. shared then pours one segment back and
 * returns to the ring, which leaves the other segments to thieves. HotSpot's two policies stay on
 * the list until they find it empty: private runs each task, as in 2010, and refill runs only
 * those that do not fit in the ring, as today.
 */
bool ws_unspill(struct ws_worker *worker)
{
	const struct ws_queue_set *set = worker->queue->set;
	const struct ws_queue *queue = worker->queue;
	const bool ring_was_empty = !worker->list_first;
	u64 moved = 0;
	bool found;

	ws_note_list_length(worker);
	if (set->overflow == WS_OVERFLOW_REFILL)
		found = ws_refill(worker, &moved);
	else
		found = ws_overflow_pop(queue, &worker->stolen.task);
	if (set->overflow != WS_OVERFLOW_SHARED)
		worker->list_first = found;
	else if (found)
		moved = ws_overflow_pour(queue, set->design);

	if (worker->counting) {
		ws_count(&worker->counters, pop, found);
		ws_count(&worker->counters, overflow_pop, found);
		ws_count(&worker->counters, overflow_refill, moved);
	}
	if (!found)
		return (moved || !ring_was_empty) && ws_return_to_ring(worker);
	if (worker->summing)
		worker->checksum -= ws_task_hash(&worker->stolen.task, queue->words);
	return true;
}

void ws_seed(struct ws_worker *worker, const struct ws_task *task)
{
	const struct ws_queue_set *set = worker->queue->set;
	const struct ws_queue *queue = worker->queue;

	if (ws_is_workqueue(set)) {
		ws_workqueue_push(worker, task);
		return;
	}
	if (!set->design->fill(queue, task->word, 1)) {
		worker->spill = *task;
		ws_spill(worker);
		/* HotSpot pushes its roots and then starts a drain, which begins with the list. */
		worker->list_first = set->overflow != WS_OVERFLOW_SHARED;
	}
	ws_count(&worker->counters, push, 1);
	if (worker->summing)
		worker->checksum += ws_task_hash(task, queue->words);
}

void ws_seed_first(struct ws_worker *worker, u32 phase)
{
	if (!worker->index)
		ws_seed(worker, &(struct ws_task){ { worker->job->first } });
}

void ws_begin(struct ws_worker *worker, const struct ws_task *task)
{
	worker->held = *task;
	worker->holding = true;
}

/* A suspended task ends its batch early, which says nothing about how long tasks are. */
static void ws_pace(struct ws_worker *worker, u64 took, bool whole)
{
	/* A heartbeat is noticed only between batches, so they must be shorter than its period. */
	const u64 longest = min_t(u64, worker->queue->set->heartbeat_ns ?: U64_MAX, WS_BATCH_NS);

	if (took > longest)
		worker->budget = DIV_ROUND_UP(worker->budget, 2);
	else if (took < longest / 3 && whole && worker->budget < WS_BATCH_MOST)
		worker->budget *= 2;
}

bool ws_worker_drain(struct ws_worker *worker)
{
	const struct ws_design *design = worker->queue->set->design;

	bool (*const *loops)(struct ws_worker *) =
		design->loops ?: worker->job->workload->loops->batch[worker->design];
	bool (*const batch)(struct ws_worker *) = loops[ws_worker_level(worker)];

	if (design->tick)
		design->tick(worker->queue, worker->accounting.since_ns, true);
	if (worker->owes_work) {
		worker->owes_work = false;
		if (ws_work(worker))
			return false;
	}
	for (;;) {
		const u64 start = worker->accounting.since_ns;
		bool more;
		u64 now;

		if (design->tick)
			design->tick(worker->queue, start, false);
		more = batch(worker);
		now = ws_now_ns();
		ws_note_list_length(worker);
		ws_pace(worker, now - start, more && !worker->holding);
		if (design->pass_time)
			design->pass_time(worker->queue, now - start);
		if (!more) {
			ws_accounting_switch(&worker->accounting, WS_TIMELINE_SEARCH, now);
			return true;
		}
		if (ws_worker_must_pause(worker, now))
			return false;
	}
}
