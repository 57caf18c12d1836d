// SPDX-License-Identifier: GPL-2.0
/*
 * terminate=chain keeps the number of searchers in step with the amount of work.
 *
 * Only some members of a cluster may search at once. The others, and those whose search fails,
 * park. One parked worker is the master: it watches the active workers' queues, and calls one
 * worker for each steal that it sees waiting. A thief that finds more than it needs calls further
 * workers, so wake-ups spread in a chain, as in Go's scheduler. While steals do not pay, nobody
 * is called; see internal.h.
 */
#include "search/internal.h"

#include "queues/survey.h"

/* A worker that expects work goes on searching for this long, and then spins for this long. */
#define WS_CHAIN_SEARCH_NS (6 * NSEC_PER_USEC)
#define WS_CHAIN_SPIN_NS (200 * NSEC_PER_USEC)

/*
 * Every search costs the owners cache misses. So a thief waits before its second, for at least this
 * long, and twice as long before each further one. It hardly waits if its last tasks ran for this
 * long. If it has lost a race for a single task, it has seen more, and what counts is whether each
 * of its last tasks took the shorter time.
 */
#define WS_CHAIN_GAP_NS 350
#define WS_CHAIN_EAGER_GAP_NS 16
#define WS_CHAIN_WORTH_A_SEARCH_NS 600
#define WS_CHAIN_WORTH_A_RACE_NS 100

/* A worker that does not expect work tries this many victims, once, and spins for this long. */
#define WS_CHAIN_FIRST_ROUNDS 12
#define WS_CHAIN_FIRST_SPIN_NS (6 * NSEC_PER_USEC)

/*
 * A parked worker looks for itself after this long, in case the master has lost its CPU. It sleeps
 * longer if more than WS_CHAIN_SLEEPERS threads share its CPU.
 */
#define WS_CHAIN_SLEEP_NS (100 * NSEC_PER_MSEC)
#define WS_CHAIN_SLEEPERS 64

/* The master starts a pass over the queues at least this often. */
#define WS_CHAIN_LOOK_NS (20 * NSEC_PER_USEC)

/* It gives the owners this long to share the tasks that it has asked for. */
#define WS_CHAIN_SHARING_NS 500

/* A worker that takes longer than this to answer a call may have lost its CPU. */
#define WS_CHAIN_ANSWER_NS (20 * NSEC_PER_USEC)

/* The master calls at most this many workers to one queue in one pass. */
#define WS_CHAIN_CALLS 4

/* A member beyond this number tries one victim, and parks if that has nothing. */
static u64 ws_most_searchers(const struct ws_cluster *cluster)
{
	return DIV_ROUND_UP(cluster->size * 3, 4);
}

/*
 * The worker has just stolen. Call one worker to the victim, if that may have more or the cluster
 * would be left without a searcher, and one to the tasks that came along. If this worker had to be
 * woken, others probably sleep too, so it is worth looking for them in every cluster.
 */
static void ws_call_helpers(struct ws_searcher *searcher, bool last_searcher)
{
	const struct ws_steal_result *stolen = &searcher->worker->stolen;
	const u32 reach = searcher->slept ? WS_MAX_WORKERS : 1;
	struct ws_search *search = searcher->search;
	const bool slept = searcher->slept;

	searcher->slept = false;
	if (!READ_ONCE(search->parking.master) || ws_in_lull(searcher))
		return;
	/* A look at the victim slows other thieves, so first see that it could lead to a call. */
	if (!slept && !ws_parking_can_call(&search->parking, stolen->victim) &&
	    !(stolen->moved && ws_parking_can_call(&search->parking, searcher->worker->index)))
		return;
	/* An inbox serves one worker at a time, so a crowd only helps if it brings long tasks. */
	if (stolen->victim == searcher->worker->index && (searcher->series.unpaid || slept))
		return;
	if ((last_searcher || slept || ws_queue_steals(&search->set->queues[stolen->victim])) &&
	    !ws_parking_call(&search->parking, stolen->victim, reach))
		return;
	if (stolen->moved || slept)
		ws_parking_call(&search->parking, searcher->worker->index, reach);
}

/* If not, searching on would only put off the end of the phase. */
static bool ws_tasks_may_come(const struct ws_searcher *searcher)
{
	const struct ws_search *search = searcher->search;

	return search->set->nr_producers ||
	       !ws_few_are_running(&search->clusters, searcher->member.cluster, 0);
}

/*
 * A search has failed. A worker that expects work tries again until its time is up. It should not
 * just park, since the master who would call it back may be sharing a CPU with a producer.
 */
static bool ws_keep_searching(struct ws_searcher *searcher, bool eager)
{
	const u64 began_ns = searcher->worker->accounting.since_ns;
	u64 now, gap_ns;

	if (!searcher->expects_work || searcher->worker->threads_on_cpu > 1)
		return false;
	now = ws_now_ns();
	gap_ns = eager ? WS_CHAIN_EAGER_GAP_NS : max_t(u64, WS_CHAIN_GAP_NS, now - began_ns);
	if (searcher->search->set->design->traits & WS_POP_SEARCHES)
		gap_ns = max_t(u64, gap_ns, WS_CHAIN_SEARCH_NS / 2);
	for (; now + gap_ns < began_ns + WS_CHAIN_SEARCH_NS && ws_tasks_may_come(searcher);
	     now = ws_now_ns(), gap_ns *= 2) {
		ws_spin_until(now + gap_ns);
		if (ws_steal_work(searcher, WS_ALL_ROUNDS))
			return true;
	}
	return false;
}

/* The worker's last steal led to tasks that ran for @ran_ns, or 0 if it has been idle since. */
static bool ws_is_eager(const struct ws_searcher *searcher, u64 ran_ns, bool lost_a_race)
{
	const struct ws_worker *worker = searcher->worker;
	const u64 tasks = worker->progress - searcher->found_progress;
	const struct ws_queue_set *set = worker->queue->set;

	/* While thieves wait, a small ring overflows into the global queue, which is dearer. */
	if (set->global && !set->nr_producers)
		return true;
	if (lost_a_race && !set->steal_half)
		return !ran_ns || ran_ns >= tasks * WS_CHAIN_WORTH_A_RACE_NS;
	return ran_ns >= WS_CHAIN_WORTH_A_SEARCH_NS;
}

bool ws_chain_search(struct ws_searcher *searcher)
{
	const struct ws_worker *worker = searcher->worker;
	const u64 ran_ns = searcher->found_ns ? worker->accounting.since_ns - searcher->found_ns :
						0;
	const u32 rounds = searcher->expects_work ? WS_ALL_ROUNDS : WS_CHAIN_FIRST_ROUNDS;
	const u64 races_lost = worker->counters.steal_contended;
	const enum ws_steal_verdict verdict = ws_judge_steal(searcher);
	struct ws_cluster *cluster = searcher->member.cluster;
	bool found, crowded, last_searcher;

	/* A worker whose pushes may lie in any queue has to search before it may stop. */
	if (verdict == WS_ABSTAIN && worker->queue->set->design->traits & WS_PUSHES_ANYWHERE)
		return ws_steal_work(searcher, rounds);
	if (verdict == WS_ABSTAIN)
		return false;
	/* To join the searchers takes two contended writes, so first try to go back for more. */
	if (verdict == WS_PAID && ws_steal_work(searcher, rounds)) {
		ws_call_helpers(searcher, false);
		return true;
	}
	crowded = ws_atomic_add(&cluster->searching, 1) > ws_most_searchers(cluster);
	found = verdict == WS_UNPAID && ws_steal_work(searcher, crowded ? 1 : rounds);
	if (!found && !crowded) {
		const bool lost_a_race = worker->counters.steal_contended != races_lost;

		found = ws_keep_searching(searcher, ws_is_eager(searcher, ran_ns, lost_a_race));
	}
	last_searcher = !ws_atomic_add(&cluster->searching, -1ULL);
	if (!found)
		return false;
	searcher->expects_work = true;
	ws_call_helpers(searcher, last_searcher);
	return true;
}

static bool ws_was_called(struct ws_searcher *searcher)
{
	return !(ws_cluster_parked(searcher->member.cluster) & BIT_ULL(searcher->member.slot));
}

/*
 * Find workers for the @steals that wait near the queue @victim, first among those who are
 * @on_their_way. Return true if nobody else is left, so that this worker should go itself.
 */
static bool ws_dispatch(struct ws_searcher *searcher, u32 victim, u64 steals, u64 *on_their_way)
{
	const u64 covered = min_t(u64, steals, *on_their_way);

	*on_their_way -= covered;
	for (u64 calls = min_t(u64, steals - covered, WS_CHAIN_CALLS); calls; calls--) {
		if (!ws_parking_call(&searcher->search->parking, victim, WS_MAX_WORKERS)) {
			WRITE_ONCE(ws_parker_of(&searcher->member)->hint, victim);
			return true;
		}
		searcher->calling_ns = searcher->worker->accounting.since_ns;
	}
	return false;
}

/*
 * Count the workers that will soon look at the producers' tasks unasked. While nobody is running
 * tasks, those would wait for as long as a late worker stays away, so the master gives up on it.
 */
static u64 ws_count_coming(const struct ws_searcher *searcher, const struct ws_census *census)
{
	const u64 waited_ns = searcher->worker->accounting.since_ns - searcher->calling_ns;

	if (searcher->search->set->nr_producers && census->active <= census->searching &&
	    waited_ns >= WS_CHAIN_ANSWER_NS)
		return 0;
	return census->called + census->searching;
}

/* The master's pass over the queues. True if it should go to work itself. */
static bool ws_watch_queues(struct ws_searcher *searcher, const struct ws_census *census)
{
	const struct ws_search *search = searcher->search;
	const struct ws_queue_set *set = search->set;
	const bool anywhere = set->design->traits & WS_PUSHES_ANYWHERE;
	const bool lull = census->active && ws_in_lull(searcher);
	const bool recall = searcher->saw_lull && !lull;
	u64 on_their_way = ws_count_coming(searcher, census);

	searcher->saw_lull = lull;

	/*
	 * Around the barrier between two slices, idle workers look as if they had been called, and
	 * one that is called may come too late. So if nobody is working, the master goes itself.
	 */
	if (!census->active && searcher->worker->slice_end_ns != WS_FOREVER)
		return ws_unowned_length(set) || (anywhere && ws_any_queue_has_work(set));
	if (!lull && !on_their_way &&
	    ws_dispatch(searcher, searcher->worker->index, ws_unowned_steals(set), &on_their_way))
		return true;
	if (!anywhere)
		on_their_way = census->called;

	for (u32 i = 0; i < search->clusters.count && !ws_terminator_done(&search->terminator);
	     i++) {
		const struct ws_cluster *cluster = search->clusters.at[i];
		u64 owners = anywhere ? ws_cluster_all(cluster) : READ_ONCE(cluster->active);

		/* A cluster's own searchers will find its work, so spare its owners the misses. */
		if (!anywhere && owners && READ_ONCE(cluster->searching))
			continue;
		for (; owners; owners &= owners - 1) {
			const u32 victim = cluster->workers[__ffs(owners)];
			const struct ws_queue *queue = &set->queues[victim];
			const u64 steals = lull ? ws_queue_segments(queue) : ws_queue_steals(queue);

			/* After a lull, send a thief even if no task is in sight just now. */
			if (ws_dispatch(searcher, victim, steals ?: recall, &on_their_way))
				return true;
			if (!steals && !lull)
				ws_ask_for_work(searcher->worker, queue);
		}
	}
	return false;
}

/* Each pass costs the active workers cache misses, so fruitless passes grow further apart. */
static bool ws_watch_patiently(struct ws_searcher *searcher)
{
	const u64 now = searcher->worker->accounting.since_ns;
	struct ws_census census;

	if (ws_was_called(searcher))
		return true;
	if (now < searcher->next_look_ns)
		return false;
	census = ws_take_census(&searcher->search->clusters);
	if (ws_watch_queues(searcher, &census))
		return true;
	/* An owner with a heartbeat writes what a pass reads only at a beat, so passes are free. */
	if (!census.active || searcher->search->set->heartbeat_ns)
		return false;
	searcher->next_look_ns = now +
				 min_t(u64, (now - searcher->calling_ns) / 8, WS_CHAIN_LOOK_NS);
	if (!searcher->search->set->design->ask)
		return false;

	/* An owner may take back what it was asked to share long before the next pass. */
	ws_spin_until(ws_now_ns() + WS_CHAIN_SHARING_NS);
	census = ws_take_census(&searcher->search->clusters);
	return ws_watch_queues(searcher, &census);
}

static bool ws_watch_once(struct ws_searcher *searcher)
{
	const struct ws_census census = ws_take_census(&searcher->search->clusters);

	return ws_watch_queues(searcher, &census);
}

/* Sleep until the signal moves on from @seen, or for @length_ns. True if it has moved. */
static bool ws_chain_sleep(struct ws_searcher *searcher, u32 seen, u64 length_ns)
{
	struct ws_signal *signal = &ws_parker_of(&searcher->member)->signal;

	ws_parking_set_asleep(&searcher->member, true);
	if (!ws_terminator_done(&searcher->search->terminator) &&
	    !ws_limits_stopped(searcher->worker->job->limits)) {
		ws_idle_sleep(searcher, signal, seen, length_ns);
		searcher->slept = true;
	}
	ws_parking_set_asleep(&searcher->member, false);
	return ws_signal_read(signal) != seen;
}

static enum ws_idle_outcome ws_wait_as_master(struct ws_searcher *searcher)
{
	const struct ws_signal *signal = &ws_parker_of(&searcher->member)->signal;

	searcher->calling_ns = searcher->worker->accounting.since_ns;
	searcher->next_look_ns = 0;
	for (;;) {
		const u32 seen = ws_signal_read(signal);
		const enum ws_idle_outcome outcome = ws_idle_spin(searcher, ws_watch_patiently);

		if (outcome != WS_SAW_NOTHING)
			return outcome;
		ws_chain_sleep(searcher, seen, ws_idle_nap_ns(searcher));
	}
}

/* Wait until the signal moves on from @seen. Spin until @spin_until_ns, and then sleep. */
static enum ws_idle_outcome ws_await_signal(struct ws_searcher *searcher, u32 seen,
					    u64 spin_until_ns)
{
	const struct ws_signal *signal = &ws_parker_of(&searcher->member)->signal;
	const u64 crowding = DIV_ROUND_UP(searcher->worker->threads_on_cpu, WS_CHAIN_SLEEPERS);
	const u64 sleep_ns = WS_CHAIN_SLEEP_NS * crowding;

	while (ws_signal_read(signal) == seen) {
		const enum ws_idle_outcome outcome = ws_idle_poll(searcher, NULL);

		if (outcome != WS_SAW_NOTHING)
			return outcome;
		if (searcher->worker->accounting.since_ns < spin_until_ns)
			cpu_relax();
		else if (!ws_chain_sleep(searcher, seen, ws_idle_sleep_ns(searcher, sleep_ns)))
			return ws_idle_poll(searcher, ws_watch_once);
	}
	return ws_idle_poll(searcher, NULL);
}

static enum ws_idle_outcome ws_wait_parked(struct ws_searcher *searcher)
{
	const struct ws_worker *worker = searcher->worker;
	const u64 spin_ns = searcher->expects_work ? WS_CHAIN_SPIN_NS : WS_CHAIN_FIRST_SPIN_NS;
	const u64 spin_until_ns = worker->threads_on_cpu == 1 ?
					  worker->accounting.since_ns + spin_ns :
					  0;
	enum ws_idle_outcome outcome;

	do {
		const u32 seen = ws_signal_read(&ws_parker_of(&searcher->member)->signal);

		if (ws_was_called(searcher))
			return WS_SAW_WORK;
		if (ws_parking_try_master(&searcher->search->parking, &searcher->member))
			return ws_wait_as_master(searcher);
		outcome = ws_await_signal(searcher, seen, spin_until_ns);
	} while (outcome == WS_SAW_NOTHING);
	return outcome;
}

enum ws_idle_outcome ws_chain_wait(struct ws_searcher *searcher)
{
	struct ws_parking *parking = &searcher->search->parking;
	enum ws_idle_outcome outcome;

	searcher->slept = false;
	ws_park(&searcher->member);
	outcome = ws_wait_parked(searcher);
	ws_unpark(parking, &searcher->member);
	if (outcome == WS_SAW_END)
		return outcome;

	ws_parking_hand_over(parking, &searcher->member);
	ws_victims_suggest(&searcher->victims, READ_ONCE(ws_parker_of(&searcher->member)->hint));
	searcher->expects_work = true;
	return outcome;
}
