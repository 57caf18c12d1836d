// SPDX-License-Identifier: GPL-2.0
/*
 * How a worker waits after its search has failed, until work appears or the phase
 * ends. Under terminate=spin every idle worker polls the queues. Under master only
 * one does, as in today's HotSpot, and it wakes the others when it sees work.
 */
#include "search/idle.h"

#include "queues/survey.h"
#include "search/steal.h"

/* A spinner pauses between polls, twice as long each time. Then it yields and starts again. */
#define WS_PAUSES_FIRST 4
#define WS_PAUSES_MOST 128

/* A worker spins for this long before it sleeps, or for the shorter time if it shares its CPU. */
#define WS_SPIN_NS (20 * NSEC_PER_MSEC)
#define WS_SHARED_CPU_SPIN_NS (50 * NSEC_PER_USEC)

/* A sleep lasts this long for each thread on the CPU, up to the second figure. */
#define WS_SLEEP_NS NSEC_PER_MSEC
#define WS_SLEEP_MOST_NS (20 * NSEC_PER_MSEC)

enum ws_idle_outcome {
	WS_SAW_NOTHING,
	WS_SAW_WORK,
	WS_SAW_END
};

/* Count the tasks within reach. If there are none, ask each owner for some. */
static u64 ws_scan_queues(struct ws_searcher *searcher)
{
	const struct ws_queue_set *set = searcher->search->set;
	u64 tasks = ws_inboxes_length(set);

	for (u32 i = 0; i < set->nr_queues; i++)
		tasks += ws_queue_reachable(&set->queues[i]);
	for (u32 i = 0; !tasks && set->design->ask && i < set->nr_queues; i++) {
		if (i != searcher->worker->index)
			ws_ask_for_work(searcher->worker, &set->queues[i]);
	}
	return tasks;
}

/*
 * The clock is read before the terminator. So no idle worker accounts for time
 * after the end of the phase, and the window does not include its waking up.
 */
static enum ws_idle_outcome ws_idle_poll(struct ws_searcher *searcher, bool scan, u64 *tasks)
{
	const u64 now = ws_now_ns();
	bool must_pause;

	if (ws_search_done(searcher->search))
		return WS_SAW_END;
	must_pause = ws_worker_must_pause(searcher->worker, now);
	if (ws_limits_stopped(searcher->worker->job->limits))
		return WS_SAW_END;
	*tasks = scan ? ws_scan_queues(searcher) : 0;
	if (*tasks)
		return WS_SAW_WORK;
	return must_pause ? WS_SAW_END : WS_SAW_NOTHING;
}

static enum ws_idle_outcome ws_idle_spin(struct ws_searcher *searcher, u64 *tasks)
{
	const struct ws_accounting *accounting = &searcher->worker->accounting;
	const bool shares_cpu = searcher->worker->threads_on_cpu > 1;
	const u64 until = accounting->since_ns + (shares_cpu ? WS_SHARED_CPU_SPIN_NS : WS_SPIN_NS);
	u32 pauses = WS_PAUSES_FIRST;
	enum ws_idle_outcome outcome;

	while ((outcome = ws_idle_poll(searcher, true, tasks)) == WS_SAW_NOTHING &&
	       accounting->since_ns < until) {
		if (shares_cpu || pauses > WS_PAUSES_MOST) {
			ws_yield();
			pauses = WS_PAUSES_FIRST;
			continue;
		}
		for (u32 i = 0; i < pauses; i++)
			cpu_relax();
		pauses *= 2;
	}
	return outcome;
}

/* True if the worker was woken, and false if its sleep timed out. */
static bool ws_idle_sleep(struct ws_searcher *searcher, u32 seen)
{
	struct ws_signal *sleepers = &searcher->search->terminator.sleepers;
	const struct ws_worker *worker = searcher->worker;
	const u64 slice_left = worker->slice_end_ns - worker->accounting.since_ns;
	const u64 length = min_t(u64, (u64)WS_SLEEP_NS * worker->threads_on_cpu, WS_SLEEP_MOST_NS);

	ws_signal_wait(sleepers, seen, min_t(u64, length, slice_left));
	return ws_signal_read(sleepers) != seen;
}

/* Spin for a while if the policy lets this worker do so, and otherwise poll once. */
static enum ws_idle_outcome ws_idle_stay_awake(struct ws_searcher *searcher, bool woken)
{
	struct ws_terminator *terminator = &searcher->search->terminator;
	enum ws_idle_outcome outcome;
	u64 tasks;

	if (searcher->search->terminate == WS_TERMINATE_SPIN)
		return ws_idle_spin(searcher, &tasks);
	if (!ws_trylock(&terminator->master))
		return ws_idle_poll(searcher, woken, &tasks);

	outcome = ws_idle_spin(searcher, &tasks);
	ws_unlock(&terminator->master);
	/*
	 * Wake one sleeper for each task. We take a task ourselves, so one of them
	 * becomes the next master.
	 */
	if (outcome == WS_SAW_WORK)
		ws_signal_wake(&terminator->sleepers, min_t(u64, tasks, WS_MAX_WORKERS));
	return outcome;
}

/* True if this worker's offer ended the phase. */
static bool ws_offer_termination(struct ws_searcher *searcher)
{
	struct ws_accounting *accounting = &searcher->worker->accounting;

	ws_accounting_switch(accounting, WS_TIMELINE_IDLE, ws_now_ns());
	searcher->idle = true;
	searcher->ended_phase = ws_terminator_offer(&searcher->search->terminator);
	searcher->stalled_ns = accounting->since_ns;
	return searcher->ended_phase;
}

bool ws_await_work(struct ws_searcher *searcher)
{
	struct ws_terminator *terminator = &searcher->search->terminator;
	struct ws_worker *worker = searcher->worker;
	enum ws_idle_outcome outcome;
	bool woken = false;
	u64 stalled;

	if (!searcher->idle && ws_offer_termination(searcher))
		return false;
	for (;;) {
		const u32 seen = ws_signal_read(&terminator->sleepers);

		outcome = ws_idle_stay_awake(searcher, woken);
		if (outcome != WS_SAW_NOTHING)
			break;
		woken = ws_idle_sleep(searcher, seen);
	}
	stalled = worker->accounting.since_ns - searcher->stalled_ns;
	ws_trace_idle(worker->index, stalled);
	if (outcome == WS_SAW_END || !ws_terminator_rejoin(terminator))
		return false;

	searcher->idle = false;
	ws_accounting_become(&worker->accounting, WS_TIMELINE_SEARCH);
	ws_count(&worker->counters, work_stalls, 1);
	ws_count(&worker->counters, work_stall_ns, stalled);
	return true;
}
