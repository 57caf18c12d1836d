// SPDX-License-Identifier: GPL-2.0
/* One search for work: first in the producers' inboxes, then in the other workers' queues. */
#include "search/internal.h"

#include "queues/survey.h"

#define WS_SEGMENT_ROUNDS 4
#define WS_GLOBAL_TURN_NS (2 * NSEC_PER_USEC)

/* A request that bore the time at which its search began would look overdue at once. */
static void ws_stamp_request(struct ws_worker *worker, const struct ws_queue_set *set)
{
	worker->stolen.now = set->design->ask ? ws_now_ns() : worker->accounting.since_ns;
}

static void ws_count_rescue(struct ws_worker *worker, const struct ws_queue *victim)
{
	if (likely(!worker->stolen.rescued))
		return;
	ws_count(&worker->counters, rescue, 1);
	ws_trace_rescue(worker->index, victim->index, worker->stolen.rescued);
	worker->stolen.rescued = 0;
}

void ws_ask_for_work(struct ws_worker *worker, const struct ws_queue *victim)
{
	const struct ws_design *design = victim->set->design;

	if (!design->ask)
		return;
	ws_stamp_request(worker, victim->set);
	design->ask(victim, &worker->stolen);
	ws_count_rescue(worker, victim);
}

/* Tasks have just arrived in the overflow list's open segment. Keep one, and queue the rest. */
static void ws_unpack_segment(struct ws_worker *worker)
{
	ws_note_progress();
	ws_overflow_pop(worker->queue, &worker->stolen.task);
	worker->stolen.moved = worker->overflow.count;
	ws_overflow_pour(worker->queue, worker->queue->set->design);

	ws_count(&worker->counters, overflow_respill, worker->overflow.count);
	ws_counter_raise(&worker->counters.overflow_max, worker->overflow.count);
}

/* Take a batch from some inbox into the overflow list's open segment. */
static bool ws_take_from_inboxes(struct ws_searcher *searcher)
{
	const struct ws_queue_set *set = searcher->search->set;
	const u32 first = ws_random_below(&searcher->victims.random, set->nr_inboxes);
	struct ws_worker *worker = searcher->worker;
	struct ws_overflow *list = &worker->overflow;
	u32 most = WS_INBOX_BATCH, taken = 0;

	if (!list->open && !ws_overflow_extend(worker->queue))
		return false;
	if (set->design->traits & WS_HAS_RING)
		most = min_t(u64, most, (worker->queue->mask + 1) / 2);
	for (u32 i = 0; !taken && i < set->nr_inboxes; i++)
		taken = ws_inbox_take(&set->inboxes[(first + i) % set->nr_inboxes],
				      list->open->word, most);
	WRITE_ONCE(list->count, taken);
	ws_count(&worker->counters, inbox_take, taken);
	return taken;
}

static enum ws_steal_outcome ws_try_segment(struct ws_worker *worker, const struct ws_queue *victim)
{
	enum ws_steal_outcome outcome;

	worker->stolen.victim = victim->index;
	worker->stolen.moved = 0;
	if (victim->set->overflow != WS_OVERFLOW_SHARED ||
	    !(victim->set->design->traits & WS_HAS_OVERFLOW))
		return WS_STEAL_EMPTY;
	outcome = ws_overflow_steal(victim, worker->queue);
	if (outcome == WS_STEAL_SUCCESS) {
		ws_count(&worker->counters, overflow_steal, worker->overflow.count);
		ws_unpack_segment(worker);
	}
	return outcome;
}

static enum ws_steal_outcome ws_count_attempt(struct ws_worker *worker,
					      enum ws_steal_outcome outcome)
{
	ws_count(&worker->counters, steal_attempt, 1);
	if (outcome == WS_STEAL_SUCCESS)
		ws_count_steal(worker, worker->stolen.task.word[0]);
	else
		ws_count_miss(&worker->counters, outcome);
	return outcome;
}

/* A full segment is tried first, because it holds many tasks and costs their owner nothing. */
static enum ws_steal_outcome ws_try_victim(struct ws_worker *worker, const struct ws_queue *victim)
{
	enum ws_steal_outcome outcome = ws_try_segment(worker, victim);

	if (outcome == WS_STEAL_EMPTY) {
		ws_stamp_request(worker, victim->set);
		outcome = victim->set->design->steal(victim, worker->queue, &worker->stolen);
		ws_count_rescue(worker, victim);
	}
	return ws_count_attempt(worker, outcome);
}

/* As in today's HotSpot, the sticky policy tries neither candidate if both look empty. */
static enum ws_steal_outcome ws_search_round(struct ws_searcher *searcher, u32 round)
{
	const struct ws_candidates drawn = ws_victims_draw(&searcher->victims, round);
	const struct ws_queue *first = &searcher->search->set->queues[drawn.first];
	const struct ws_queue *second = &searcher->search->set->queues[drawn.second];
	const bool sticky = searcher->victims.policy == WS_VICTIM_STICKY;
	enum ws_steal_outcome outcome = WS_STEAL_EMPTY;
	struct ws_worker *worker = searcher->worker;
	u64 in_first, in_second;

	if (first == second) {
		outcome = ws_try_victim(worker, first);
		ws_victims_suggest(&searcher->victims,
				   outcome == WS_STEAL_SUCCESS ? drawn.first : WS_NO_VICTIM);
		return outcome;
	}

	in_first = ws_queue_reachable(first);
	in_second = ws_queue_reachable(second);
	if (sticky && !in_first && !in_second)
		ws_ask_for_work(worker, first);
	else
		outcome = ws_try_victim(worker, in_second > in_first ? second : first);

	if (outcome == WS_STEAL_SUCCESS) {
		searcher->victims.last = worker->stolen.victim;
	} else if (sticky) {
		searcher->victims.last = WS_NO_VICTIM;
		ws_count(&worker->counters, steal_bias_drop, 1);
	}
	return outcome;
}

static enum ws_steal_outcome ws_search_rounds(struct ws_searcher *searcher, u32 rounds)
{
	struct ws_counters *counters = &searcher->worker->counters;
	u64 races_lost = 0;

	for (u32 round = 0; round < min_t(u32, rounds, searcher->victims.rounds); round++) {
		const enum ws_steal_outcome outcome = ws_search_round(searcher, round);

		if (outcome == WS_STEAL_SUCCESS)
			return outcome;
		races_lost = outcome == WS_STEAL_CONTENDED ? races_lost + 1 : 0;
		ws_counter_raise(&counters->steal_contended_max, races_lost);
	}
	return WS_STEAL_EMPTY;
}

/*
 * A design's own search counts as one attempt. It knows nothing of overflow lists, so the
 * attempt also looks for a full segment at a few victims.
 */
static enum ws_steal_outcome ws_search_by_design(struct ws_searcher *searcher)
{
	const struct ws_queue_set *set = searcher->search->set;
	const u32 rounds = set->design->traits & WS_HAS_OVERFLOW ? WS_SEGMENT_ROUNDS : 0;
	struct ws_worker *worker = searcher->worker;
	enum ws_steal_outcome outcome;

	if (set->nr_queues == 1)
		return set->design->reachable(worker->queue) ? WS_STEAL_CONTENDED : WS_STEAL_EMPTY;
	outcome = set->design->search(worker->queue, &worker->stolen);
	for (u32 round = 0; round < rounds && outcome == WS_STEAL_EMPTY; round++) {
		const u32 victim = ws_victims_draw(&searcher->victims, round).first;

		outcome = ws_try_segment(worker, &set->queues[victim]);
	}
	ws_counter_raise(&worker->counters.steal_contended_max, outcome == WS_STEAL_CONTENDED);
	return ws_count_attempt(worker, outcome);
}

/*
 * All searchers see a new task in the global queue at once. If they all went for it, they would
 * keep its producer from the lock. So under terminate=chain, where many search, they take turns.
 */
static bool ws_take_turn(struct ws_search *search)
{
	u64 now, last_ns;

	if (search->terminate != WS_TERMINATE_CHAIN)
		return true;
	now = ws_now_ns();
	last_ns = READ_ONCE(search->turn_ns);
	return now >= last_ns + WS_GLOBAL_TURN_NS &&
	       cmpxchg(&search->turn_ns, last_ns, now) == last_ns;
}

bool ws_steal_work(struct ws_searcher *searcher, u32 rounds)
{
	const struct ws_queue_set *set = searcher->search->set;
	struct ws_worker *worker = searcher->worker;

	/* The worker's next pop will take from the global queue. */
	if (set->global && ws_global_length(set) && ws_take_turn(searcher->search)) {
		worker->stolen.victim = worker->index;
		worker->stolen.moved = 0;
		return true;
	}
	if (set->nr_inboxes && ws_take_from_inboxes(searcher)) {
		worker->stolen.victim = worker->index;
		ws_unpack_segment(worker);
		ws_count(&worker->counters, pop, 1);
	} else {
		const enum ws_steal_outcome outcome = set->design->search ?
							      ws_search_by_design(searcher) :
							      ws_search_rounds(searcher, rounds);

		ws_count(&worker->counters, steal_call, 1);
		/* A worker that has seen a task it could not take stays active, and pops again. */
		if (outcome != WS_STEAL_SUCCESS)
			return outcome == WS_STEAL_CONTENDED;
	}

	if (worker->summing)
		worker->checksum -= ws_task_hash(&worker->stolen.task, worker->queue->words);
	worker->held = worker->stolen.task;
	worker->holding = true;
	worker->owes_work = worker->work;
	/* HotSpot runs a stolen task and then starts a new drain, which begins with the list. */
	worker->list_first = set->overflow != WS_OVERFLOW_SHARED;
	return true;
}
