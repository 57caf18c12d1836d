// SPDX-License-Identifier: GPL-2.0
/*
 * Under terminate=spin every idle worker polls the queues. Under master only one does, as in
 * today's HotSpot, and it wakes the others when it sees work.
 */
#include "search/internal.h"

#include "queues/survey.h"

/* Count the tasks within reach. If there are none, ask each owner for some. */
static u64 ws_count_tasks(struct ws_searcher *searcher)
{
	const struct ws_queue_set *set = searcher->search->set;
	u64 tasks = ws_unowned_length(set);

	for (u32 i = 0; i < set->nr_queues; i++)
		tasks += ws_queue_reachable(&set->queues[i]);
	for (u32 i = 0; !tasks && set->design->ask && i < set->nr_queues; i++) {
		if (i != searcher->worker->index)
			ws_ask_for_work(searcher->worker, &set->queues[i]);
	}
	return tasks;
}

static bool ws_look_at_all(struct ws_searcher *searcher)
{
	searcher->tasks_seen = ws_count_tasks(searcher);
	return searcher->tasks_seen;
}

/* Spin for a while if the policy lets this worker do so, and otherwise poll once. */
static enum ws_idle_outcome ws_stay_awake(struct ws_searcher *searcher, bool woken)
{
	struct ws_search *search = searcher->search;
	enum ws_idle_outcome outcome;

	if (search->terminate == WS_TERMINATE_SPIN)
		return ws_idle_spin(searcher, ws_look_at_all);
	if (!ws_trylock(&search->master))
		return ws_idle_poll(searcher, woken ? ws_look_at_all : NULL);

	outcome = ws_idle_spin(searcher, ws_look_at_all);
	ws_unlock(&search->master);
	if (outcome == WS_SAW_NOTHING) {
		/*
		 * The checker cannot see this, because its naps always end. A producer that saw a
		 * master woke nobody, so look once more. Pairs with ws_search_wake_one().
		 */
		smp_mb();
		outcome = ws_idle_poll(searcher, ws_look_at_all);
	}
	/*
	 * Wake one sleeper for each task. We take a task ourselves, so one of them
	 * becomes the next master.
	 */
	if (outcome == WS_SAW_WORK)
		ws_signal_wake(&search->sleepers, min_t(u64, searcher->tasks_seen, WS_MAX_WORKERS));
	return outcome;
}

enum ws_idle_outcome ws_hotspot_wait(struct ws_searcher *searcher)
{
	struct ws_signal *sleepers = &searcher->search->sleepers;
	bool woken = false;

	for (;;) {
		const u32 seen = ws_signal_read(sleepers);
		const enum ws_idle_outcome outcome = ws_stay_awake(searcher, woken);

		if (outcome != WS_SAW_NOTHING)
			return outcome;
		ws_idle_sleep(searcher, sleepers, seen, ws_idle_nap_ns(searcher));
		woken = ws_signal_read(sleepers) != seen;
	}
}
