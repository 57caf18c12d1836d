// SPDX-License-Identifier: GPL-2.0
/* Alternates between stealing and waiting, and is the engine's way in to both. */
#include "search/search.h"

#include "search/idle.h"
#include "search/steal.h"

void ws_search_init(struct ws_search *search, const struct ws_queue_set *set,
		    enum ws_victim_policy victim, enum ws_terminate_policy terminate)
{
	search->set = set;
	search->victim = victim;
	search->terminate = terminate;
	ws_signal_init(&search->terminator.sleepers);
}

void ws_searcher_init(struct ws_searcher *searcher, struct ws_search *search,
		      struct ws_worker *worker, u64 seed)
{
	searcher->search = search;
	searcher->worker = worker;
	ws_victims_init(&searcher->victims, search->victim, worker->index, search->set->places,
			search->set->nr_queues, seed);
}

void ws_search_begin_phase(struct ws_search *search, u32 threads)
{
	ws_terminator_reset(&search->terminator, threads);
}

void ws_searcher_begin_phase(struct ws_searcher *searcher)
{
	searcher->idle = false;
	searcher->ended_phase = false;
}

bool ws_find_work(struct ws_searcher *searcher)
{
	while (searcher->idle || !ws_steal_work(searcher)) {
		if (!ws_await_work(searcher))
			return false;
	}
	return true;
}

void ws_search_retire(struct ws_search *search, struct ws_worker *producer)
{
	if (!ws_terminator_offer(&search->terminator))
		return;
	ws_accounting_switch(&producer->accounting, WS_TIMELINE_IDLE, ws_now_ns());
	ws_search_wake_all(search);
}

void ws_search_wake_all(struct ws_search *search)
{
	ws_signal_wake(&search->terminator.sleepers, WS_WAKE_ALL);
}

void ws_searcher_count_stall(struct ws_searcher *searcher, bool phase_over, u64 ended_ns,
			     u64 resumed_ns)
{
	struct ws_counters *counters = &searcher->worker->counters;
	const u64 stalled = ended_ns - searcher->stalled_ns;

	if (!phase_over) {
		ws_count(counters, work_stalls, 1);
		ws_count(counters, work_stall_ns, stalled);
	} else if (!searcher->ended_phase) {
		ws_count(counters, complete_stalls, 1);
		ws_count(counters, complete_stall_ns, stalled);
	}
	searcher->stalled_ns = resumed_ns;
}
