/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What a worker does when its own queue is empty: it searches the other queues, waits
 * if they are empty too, and takes part in deciding that the phase is over.
 *
 *              found a task                   saw work, and rejoined
 *   running <--------------- searching <----------------------------- idle
 *           --------------->           ----------------------------->  |
 *             queue empty               found none, offered to stop    v
 *                                                         all have offered: done
 *
 * This header is all that the engine uses of this folder.
 */
#ifndef WS_SEARCH_H
#define WS_SEARCH_H

#include "search/terminator.h"
#include "search/victim.h"
#include "task/worker.h"

/* What the workers of a run share. */
struct ws_search {
	const struct ws_queue_set *set;
	enum ws_victim_policy victim;
	enum ws_terminate_policy terminate;
	struct ws_terminator terminator;
};

/* One worker's part. Only its own thread uses it. */
struct ws_searcher {
	struct ws_search *search;
	struct ws_worker *worker;
	bool idle;	  /* it has offered to stop, and has not rejoined */
	bool ended_phase; /* its offer was the last */
	u64 stalled_ns;	  /* when it began to wait for work */
	struct ws_victims victims;
};

void ws_search_init(struct ws_search *search, const struct ws_queue_set *set,
		    enum ws_victim_policy victim, enum ws_terminate_policy terminate);
void ws_searcher_init(struct ws_searcher *searcher, struct ws_search *search,
		      struct ws_worker *worker, u64 seed);

/* Begin a phase in which @threads workers and producers take part. None may be searching. */
void ws_search_begin_phase(struct ws_search *search, u32 threads);

/* Each worker calls this as a phase begins. */
void ws_searcher_begin_phase(struct ws_searcher *searcher);

/*
 * Search and wait until there is a task for the worker to run, and return true. Return
 * false if the phase or the slice ends first, or the run stops. The worker is then idle.
 */
bool __must_check ws_find_work(struct ws_searcher *searcher);

/* A producer leaves the phase, after workers have taken all that it queued. */
void ws_search_retire(struct ws_search *search, struct ws_worker *producer);

/* Whether the phase has run out of work for good. */
static inline bool ws_search_done(const struct ws_search *search)
{
	return ws_terminator_done(&search->terminator);
}

/* Make every sleeping worker look again, because the increment or the run is ending. */
void ws_search_wake_all(struct ws_search *search);

/*
 * Count the stall of a worker that was idle when an increment ended at @ended_ns. If the
 * phase is not over, the worker's next stall starts at @resumed_ns.
 */
void ws_searcher_count_stall(struct ws_searcher *searcher, bool phase_over, u64 ended_ns,
			     u64 resumed_ns);

#endif
