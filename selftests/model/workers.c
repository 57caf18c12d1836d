// SPDX-License-Identifier: GPL-2.0
/* Runs kmod/search on the rig. */
#include "rig.h"

#include "search/search.h"

static struct {
	struct ws_search search;
	struct ws_searcher searchers[WS_MODEL_THREADS];
	struct ws_cpu places[WS_MODEL_THREADS];
	struct ws_limits limits;
	struct ws_job job;
	u64 clock_ns;
	u64 tick_ns;
	u32 ends;
} ws_workers;

/* Stand-ins for the platform, and for the accounting that a real worker does. */

u64 ws_now_ns(void)
{
	return ws_workers.clock_ns += ws_workers.tick_ns;
}

void ws_accounting_switch(struct ws_accounting *accounting, enum ws_timeline_kind activity, u64 now)
{
	accounting->since_ns = now;
}

bool ws_worker_must_pause(struct ws_worker *worker, u64 now)
{
	worker->accounting.since_ns = now;
	ws_model_yield();
	return false;
}

void ws_count_steal(struct ws_worker *worker, u64 first_word)
{
}

static void ws_share_search(struct ws_search *search)
{
	for (u32 i = 0; i < search->clusters.count; i++) {
		struct ws_cluster *cluster = search->clusters.at[i];

		ws_model_share(&cluster->active, 1);
		ws_model_share(&cluster->parked, 1);
		ws_model_share(&cluster->searching, 1);
		for (u32 slot = 0; slot < cluster->size; slot++)
			ws_model_share(&cluster->parkers[slot].hint, 1);
	}
	ws_model_share(&search->terminator.active, 1);
	ws_model_share(&search->terminator.done, 1);
	ws_model_share(&search->parking.master, 1);
	ws_model_share(&search->lull.until_ns, 1);
	ws_model_share(&search->turn_ns, 1);
	ws_model_share(&search->master, 1);
}

void ws_workers_init(enum ws_terminate_policy terminate, u32 producers)
{
	/* With these ticks: a search is repeated; a parked worker spins; it sleeps at once. */
	static const u64 ticks_ns[] = { 1500, 60 * NSEC_PER_USEC, 5 * NSEC_PER_MSEC };
	struct ws_queue_set *set = ws_rig_set();

	memset(&ws_workers, 0, sizeof(ws_workers));
	ws_workers.tick_ns = ticks_ns[ws_model_random(ARRAY_SIZE(ticks_ns))];
	ws_workers.job.limits = &ws_workers.limits;
	for (u32 i = 0; i < WS_MODEL_THREADS; i++)
		ws_workers.places[i] = (struct ws_cpu){ .core = i, .cache = ws_model_random(2) };
	set->places = ws_workers.places;
	set->nr_queues = WS_MODEL_THREADS - producers;
	set->nr_inboxes = producers;

	if (ws_search_init(&ws_workers.search, set, WS_VICTIM_LOCAL, terminate, WS_RESTRAINT_ON,
			   &ws_workers.limits))
		ws_model_fail("the search could not be set up");
	ws_search_begin_phase(&ws_workers.search, producers);
	ws_share_search(&ws_workers.search);
	for (u32 i = 0; i < set->nr_queues; i++) {
		struct ws_worker *worker = ws_rig_worker(i);

		worker->job = &ws_workers.job;
		worker->threads_on_cpu = 1;
		worker->slice_end_ns = WS_FOREVER;
		ws_searcher_init(&ws_workers.searchers[i], &ws_workers.search, worker,
				 ws_model_random(1024));
	}
}

void ws_workers_wait_for_others(void)
{
	while (ws_rig_ledger()->pending)
		ws_model_yield();
}

static void ws_drain_and_push(u32 who, u32 *children)
{
	do {
		if (*children && ws_model_random(2)) {
			--*children;
			ws_rig_push(who);
		}
	} while (ws_rig_pop(who));
}

void ws_workers_work(u32 who, bool greedy)
{
	struct ws_searcher *searcher = &ws_workers.searchers[who];
	u32 children = greedy ? 0 : 3;

	ws_drain_and_push(who, &children);
	while (ws_find_work(searcher)) {
		if (ws_search_done(&ws_workers.search))
			ws_model_fail("a task was stolen after the phase had ended");
		ws_rig_run_stolen(who);
		if (greedy) {
			ws_rig_drain(who);
			ws_workers_wait_for_others();
		}
		ws_drain_and_push(who, &children);
	}
	if (ws_rig_ledger()->pending)
		ws_model_fail("the phase ended with a task still queued");
	if (searcher->ended_phase && ws_workers.ends++)
		ws_model_fail("the phase ended twice");
	ws_searcher_leave(searcher);
}

void ws_workers_retire(u32 who)
{
	while (ws_rig_inbox_length())
		ws_model_yield();
	ws_search_retire(&ws_workers.search, ws_rig_worker(who));
}
