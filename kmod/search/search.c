// SPDX-License-Identifier: GPL-2.0
/* A worker with nothing to do looks for work: in the inboxes, then in the other queues. */
#include "engine/state.h"

u64 ws_reachable(const struct ws_run *run, const struct ws_queue *victim)
{
	const u64 sealed = run->config.overflow == WS_OVERFLOW_SHARED ? ws_overflow_sealed(victim) :
									0;

	return sealed + run->design->reachable(victim);
}

u64 ws_backlog(const struct ws_run *run, const struct ws_queue *queue)
{
	return run->design->length(queue) + ws_overflow_sealed(queue) + ws_overflow_unsealed(queue);
}

/* One private task is not counted: its owner may be about to run it. */
bool ws_work_is_hidden(const struct ws_run *run, u32 thief)
{
	const bool shared = run->config.overflow == WS_OVERFLOW_SHARED;

	for (u32 i = 0; i < run->nr_workers; i++) {
		const struct ws_queue *queue = &run->set.queues[i];

		if (i == thief)
			continue;
		if (ws_overflow_unsealed(queue) || (!shared && ws_overflow_sealed(queue)) ||
		    (run->design->hidden && run->design->hidden(queue) > 1))
			return true;
	}
	return false;
}

static void ws_note_rescue(struct ws_worker *worker, const struct ws_queue *victim)
{
	if (likely(!worker->stolen.rescued))
		return;
	ws_count(&worker->counters, rescue, 1);
	ws_trace_rescue(worker->index, victim->index, worker->stolen.rescued);
	worker->stolen.rescued = 0;
}

void ws_ask(struct ws_member *member, const struct ws_queue *victim)
{
	struct ws_worker *worker = &member->worker;

	if (!member->run->design->ask)
		return;
	worker->stolen.now = member->meter.since_ns;
	member->run->design->ask(victim, &worker->stolen);
	ws_note_rescue(worker, victim);
}

void ws_note_steal(struct ws_worker *worker, u64 first_word)
{
	struct ws_member *member = ws_member_of(worker);
	struct ws_counters *counters = &worker->counters;
	const struct ws_cpu *places = member->run->places;
	const struct ws_steal_result *stolen = &worker->stolen;
	u64 *const by_distance[WS_NR_DISTANCES] = {
		[WS_SAME_CORE] = &counters->steal_core,
		[WS_SAME_CACHE] = &counters->steal_cache,
		[WS_SAME_NODE] = &counters->steal_node,
		[WS_REMOTE] = &counters->steal_remote,
	};

	ws_trace_steal(worker->index, stolen->victim, 1 + stolen->moved);
	ws_meter_mark(member, WS_TIMELINE_STEAL, 1 + stolen->moved, stolen->victim);
	if (!worker->counting)
		return;
	if (counters->first_steal_ns == WS_UNKNOWN)
		WRITE_ONCE(counters->first_steal_ns, ws_now_ns() - member->meter.origin_ns);
	ws_count(counters, steal, 1);
	ws_count(counters, steal_moved, stolen->moved);
	ws_count(counters, chunk_steal, !!(first_word & worker->job->workload->chunk_bit));
	ws_counter_add(by_distance[ws_distance(&places[worker->index], &places[stolen->victim])], 1);
	ws_counter_add(&member->took[stolen->victim], 1 + stolen->moved);
}

/* Of the tasks that just arrived in the open segment, keep one as loot and queue the rest. */
static void ws_unpack(struct ws_member *member)
{
	struct ws_worker *worker = &member->worker;
	u64 left;

	ws_overflow_pop(worker->queue, &worker->stolen.task);
	worker->stolen.moved = member->worker.overflow.count;
	ws_overflow_pour(worker->queue, member->run->design);

	left = member->worker.overflow.count;
	ws_count(&worker->counters, overflow_respill, left);
	ws_counter_raise(&worker->counters.overflow_max, left);
}

/* One try on @victim. A full segment comes first: a large catch that costs the owner nothing. */
static enum ws_steal_outcome ws_try(struct ws_member *member, const struct ws_queue *victim)
{
	struct ws_worker *worker = &member->worker;
	const struct ws_run *run = member->run;
	enum ws_steal_outcome outcome = WS_STEAL_EMPTY;

	worker->stolen.now = member->meter.since_ns;
	worker->stolen.victim = victim->index;
	worker->stolen.moved = 0;
	ws_count(&worker->counters, steal_attempt, 1);
	if (run->config.overflow == WS_OVERFLOW_SHARED)
		outcome = ws_overflow_steal(victim, worker->queue);
	if (outcome == WS_STEAL_SUCCESS) {
		ws_count(&worker->counters, overflow_steal, member->worker.overflow.count);
		ws_unpack(member);
	} else if (outcome == WS_STEAL_EMPTY) {
		outcome = run->design->steal(victim, worker->queue, &worker->stolen);
		ws_note_rescue(worker, victim);
	}

	if (outcome == WS_STEAL_SUCCESS)
		ws_note_steal(worker, worker->stolen.task.word[0]);
	else
		ws_count_miss(&worker->counters, outcome);
	return outcome;
}

/* One round of a search. Like today's HotSpot, sticky leaves two empty candidates untried. */
static enum ws_steal_outcome ws_round_of_search(struct ws_member *member, u32 round)
{
	const struct ws_candidates drawn = ws_victims_draw(&member->victims, round);
	const struct ws_run *run = member->run;
	const struct ws_queue *first = &run->set.queues[drawn.first];
	const struct ws_queue *second = &run->set.queues[drawn.second];
	const bool sticky = member->victims.policy == WS_VICTIM_STICKY;
	enum ws_steal_outcome outcome = WS_STEAL_EMPTY;
	u64 in_first, in_second;

	if (first == second)
		return ws_try(member, first);

	in_first = ws_reachable(run, first);
	in_second = ws_reachable(run, second);
	if (sticky && !in_first && !in_second)
		ws_ask(member, first);
	else
		outcome = ws_try(member, in_second > in_first ? second : first);

	if (outcome == WS_STEAL_SUCCESS) {
		member->victims.last = member->worker.stolen.victim;
	} else if (sticky) {
		member->victims.last = WS_NO_VICTIM;
		ws_count(&member->worker.counters, steal_bias_drop, 1);
	}
	return outcome;
}

static bool ws_steal(struct ws_member *member)
{
	struct ws_counters *counters = &member->worker.counters;
	u64 lost = 0;

	ws_count(counters, steal_call, 1);
	for (u32 round = 0; round < ws_victims_rounds(&member->victims); round++) {
		const enum ws_steal_outcome outcome = ws_round_of_search(member, round);

		if (outcome == WS_STEAL_SUCCESS)
			return true;
		lost = outcome == WS_STEAL_CONTENDED ? lost + 1 : 0;
		ws_counter_raise(&counters->steal_contended_max, lost);
	}
	return false;
}

bool ws_pool_has_work(const struct ws_run *run)
{
	for (u32 i = 0; i < run->nr_workers; i++) {
		if (run->design->reachable(&run->set.queues[i]))
			return true;
	}
	return false;
}

bool ws_search(struct ws_member *member)
{
	struct ws_worker *worker = &member->worker;
	const struct ws_run *run = member->run;

	if (run->inboxes && ws_inboxes_take(member)) {
		ws_unpack(member);
		ws_count(&worker->counters, pop, 1);
	} else if (!ws_steal(member)) {
		/* Our pushes may lie in any queue, so we stay active until we see all empty. */
		return run->design->traits & WS_PUSHES_ANYWHERE && ws_pool_has_work(run);
	}

	if (worker->summing)
		worker->checksum -= ws_task_hash(&worker->stolen.task, worker->queue->words);
	worker->held = worker->stolen.task;
	worker->holding = true;
	worker->owes_work = worker->work;
	/* HotSpot runs a stolen task and then starts a new drain, which begins with the list. */
	worker->list_first = run->config.overflow != WS_OVERFLOW_SHARED;
	return true;
}
