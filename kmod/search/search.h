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
 * These functions are all that the engine uses of this folder.
 */
#ifndef WS_SEARCH_H
#define WS_SEARCH_H

#include "search/state.h"

/* @set must have its places. After a failure, @limits has the reason. */
int __must_check ws_search_init(struct ws_search *search, const struct ws_queue_set *set,
				enum ws_victim_policy victim, enum ws_terminate_policy terminate,
				enum ws_restraint_policy restraint, struct ws_limits *limits);
void ws_search_free(struct ws_search *search);

void ws_searcher_init(struct ws_searcher *searcher, struct ws_search *search,
		      struct ws_worker *worker, u64 seed);

/* Let @producer wake the workers that wait in @search. */
void ws_search_admit(struct ws_search *search, struct ws_producer *producer);

/* Call @visit for each of the words that all searchers write. */
void ws_search_layout(const struct ws_search *search,
		      void (*visit)(void *context, const u64 *word, const char *name),
		      void *context);

/* Tell a simulated machine what the search's memory is called. */
void ws_search_name_memory(const struct ws_search *search);

/* Begin a phase in which all workers and @producers producers take part. None may be searching. */
void ws_search_begin_phase(struct ws_search *search, u32 producers);

/* Each worker calls this as a phase begins. */
void ws_searcher_begin_phase(struct ws_searcher *searcher);

/*
 * Search and wait until there is a task for the worker to run, and return true. From then on its
 * time counts as execution. Return false if the phase or the slice ends first, or the run stops.
 * The worker is then idle.
 */
bool __must_check ws_find_work(struct ws_searcher *searcher);

static inline bool ws_searcher_is_idle(const struct ws_searcher *searcher)
{
	return searcher->idle;
}

/* Each worker calls this as it leaves an increment, so that none is left sleeping. */
void ws_searcher_leave(struct ws_searcher *searcher);

/* A producer leaves the phase, after workers have taken all that it queued. */
void ws_search_retire(struct ws_search *search, struct ws_worker *producer);

/* Whether the phase has run out of work for good. */
static inline bool ws_search_done(const struct ws_search *search)
{
	return ws_terminator_done(&search->terminator);
}

/* Make every sleeping worker look again, because the phase or the run is ending. */
void ws_search_wake_all(struct ws_search *search);

/* Whether any worker has looked for hidden work. If none has, hidden_idle_ns is unknown. */
static inline bool ws_search_sampled_hidden(const struct ws_search *search)
{
	return READ_ONCE(search->sampled_ns);
}

/*
 * Count the stall of a worker that was idle when an increment ended at @ended_ns. If the
 * phase is not over, the worker's next stall starts at @resumed_ns.
 */
void ws_searcher_count_stall(struct ws_searcher *searcher, bool phase_over, u64 ended_ns,
			     u64 resumed_ns);

/*
 * Whether @searcher's queue holds tasks that no thief can reach, while another worker has none.
 * This only reads, so it may interrupt the worker anywhere.
 */
bool ws_strands_work(const struct ws_searcher *searcher);

#endif
