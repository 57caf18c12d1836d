// SPDX-License-Identifier: GPL-2.0
/* What the workers and producers do: rounds, phases and increments. */
#include "engine/rounds.h"

#define WS_GATE_SPIN_NS (20 * NSEC_PER_MSEC)

/* A thread with a CPU to itself spins at a barrier, because waking a sleeper takes far longer. */
static u64 ws_barrier_spin_ns(const struct ws_run_thread *thread)
{
	return thread->worker.threads_on_cpu > 1 ? 0 : 2 * NSEC_PER_MSEC;
}

/* If not, a round is verified in a moment, and the threads go straight on to the next. */
static bool ws_rounds_need_control(const struct ws_rounds *rounds)
{
	return rounds->job->workload->reset || rounds->job->workload->verify;
}

/* The latest time for which any of the first @count threads has accounted. */
static u64 ws_latest_accounted_ns(const struct ws_rounds *rounds, u32 count)
{
	u64 latest = 0;

	for (u32 i = 0; i < count; i++)
		latest = max_t(u64, latest, rounds->threads->at[i]->worker.accounting.since_ns);
	return latest;
}

/*
 * Rounds repeat until their windows add up to the duration. If the time between the
 * windows outweighs them, the run ends after one and a half times the duration.
 */
static bool ws_rounds_fall_short(const struct ws_rounds *rounds)
{
	const u64 duration = rounds->config->duration_ms * NSEC_PER_MSEC;
	const u64 grace = min_t(u64, duration, rounds->config->timeout_ms * NSEC_PER_MSEC) / 2;
	const struct ws_progress *progress = &rounds->progress;

	if (progress->rounds < rounds->config->rounds)
		return true;
	return progress->elapsed_ns < duration &&
	       progress->end_ns - progress->first_gate_ns < duration + grace;
}

/* Verify and count the round that has ended. True if another should follow. */
static bool ws_round_conclude(struct ws_rounds *rounds)
{
	struct ws_progress *progress = &rounds->progress;

	if (!ws_verify_round(rounds->verifier))
		return false;
	WRITE_ONCE(progress->rounds, progress->rounds + 1);
	progress->finished = !ws_rounds_fall_short(rounds);
	return !progress->finished && !ws_limits_check(rounds->job->limits, progress->end_ns);
}

static void ws_slice_start(struct ws_rounds *rounds, u64 now)
{
	const u64 length = rounds->config->slice_us * NSEC_PER_USEC;

	rounds->progress.concurrent = READ_ONCE(rounds->producing);
	rounds->progress.slice_end_ns = length ? now + length : WS_FOREVER;
}

static void ws_round_open(struct ws_rounds *rounds)
{
	struct ws_progress *progress = &rounds->progress;

	WRITE_ONCE(rounds->producing, rounds->threads->count - rounds->threads->nr_workers);
	ws_search_begin_phase(rounds->search, rounds->producing);
	progress->phase = 0;
	progress->round_over = false;
	progress->start_ns = ws_now_ns();
	ws_note_window_open();
	progress->phase_start_ns = progress->start_ns;
	if (!progress->rounds)
		progress->first_gate_ns = progress->start_ns;
	WRITE_ONCE(progress->origin_ns, progress->start_ns - progress->elapsed_ns);
	ws_slice_start(rounds, progress->start_ns);
}

static void ws_round_close(struct ws_rounds *rounds)
{
	struct ws_progress *progress = &rounds->progress;

	progress->end_ns = ws_latest_accounted_ns(rounds, rounds->threads->count);
	WRITE_ONCE(progress->elapsed_ns, progress->end_ns - progress->origin_ns);
	WRITE_ONCE(progress->origin_ns, 0);
	ws_verifier_collect(rounds->verifier);

	progress->again = !ws_rounds_need_control(rounds) && ws_round_conclude(rounds);
	if (progress->again)
		return;
	/* Publish the round's results. Pairs with the acquire in ws_rounds_turn_is_over(). */
	smp_store_release(&rounds->in_turn, false);
	ws_signal_wake(rounds->turn_ended, WS_WAKE_ALL);
}

static void ws_increment_close(struct ws_rounds *rounds)
{
	struct ws_progress *progress = &rounds->progress;
	struct ws_job *job = rounds->job;
	const bool stopped = ws_limits_stopped(job->limits);

	progress->quiet_ns = ws_latest_accounted_ns(rounds, rounds->threads->nr_workers);
	progress->phase_over = stopped || ws_search_done(rounds->search);
	if (!progress->phase_over) {
		ws_histogram_add(&progress->overshoots,
				 max_t(s64, progress->quiet_ns - progress->slice_end_ns, 0));
	} else {
		progress->phase_ns[progress->phase] += progress->quiet_ns -
						       progress->phase_start_ns;
		progress->phase_start_ns = progress->quiet_ns;
		progress->round_over = stopped || ++progress->phase == job->nr_phases;
		if (progress->round_over)
			return;
		if (job->workload->next_phase)
			job->workload->next_phase(job, progress->phase);
		ws_search_begin_phase(rounds->search, 0);
	}
	ws_slice_start(rounds, ws_now_ns());
}

/* Worker 0 counts the increments, by OpenJ9's types. */
static void ws_increment_count(const struct ws_rounds *rounds, struct ws_counters *counters)
{
	if (rounds->progress.concurrent)
		ws_count(counters, increments_concurrent, 1);
	else if (rounds->config->slice_us)
		ws_count(counters, increments_incremental, 1);
	else
		ws_count(counters, increments_global, 1);
}

/*
 * Run and steal tasks until the phase ends, the slice ends or the run stops. Each pass makes
 * progress before it looks at the slice's deadline, so a run ends however short its slices are.
 */
static void ws_increment_work(struct ws_run_thread *thread)
{
	struct ws_worker *worker = &thread->worker;

	if (!ws_searcher_is_idle(&thread->searcher)) {
		ws_accounting_become(&worker->accounting, WS_TIMELINE_EXEC);
		if (!ws_worker_drain(worker))
			return;
	}
	while (ws_find_work(&thread->searcher)) {
		if (!ws_worker_drain(worker) ||
		    ws_worker_must_pause(worker, worker->accounting.since_ns))
			return;
	}
}

/*
 * A worker that was idle stalled until the increment ended, whereas one that still had work
 * was blocked by the slice. Either then waited at the barrier, unless it was the last to arrive.
 */
static void ws_increment_account(struct ws_run_thread *thread, bool waited)
{
	const struct ws_progress *progress = &thread->rounds->progress;
	struct ws_accounting *accounting = &thread->worker.accounting;
	const u64 arrived = ws_searcher_is_idle(&thread->searcher) ? progress->quiet_ns :
								     accounting->since_ns;
	const u64 now = progress->round_over ? progress->quiet_ns : ws_now_ns();

	if (ws_searcher_is_idle(&thread->searcher))
		ws_searcher_count_stall(&thread->searcher, progress->phase_over, progress->quiet_ns,
					now);
	ws_count(&thread->worker.counters, sync_stalls, 1);
	if (waited)
		ws_count(&thread->worker.counters, sync_stall_ns, now - arrived);
	ws_accounting_switch(accounting, accounting->activity,
			     progress->phase_over ? progress->quiet_ns : now);
}

/* The measured window has closed for this thread. A second call does nothing. */
static void ws_window_leave(struct ws_run_thread *thread)
{
	ws_pauser_stop(&thread->pauser);
	ws_accounting_stop(&thread->worker.accounting);
}

static void ws_increment(struct ws_run_thread *thread, u32 phase)
{
	struct ws_rounds *rounds = thread->rounds;
	struct ws_worker *worker = &thread->worker;
	bool last;

	if (!worker->index)
		ws_increment_count(rounds, &worker->counters);
	worker->slice_end_ns = rounds->progress.slice_end_ns;
	ws_increment_work(thread);
	if (!ws_searcher_is_idle(&thread->searcher))
		ws_accounting_become(&worker->accounting, WS_TIMELINE_BLOCK);
	if (phase == rounds->job->nr_phases - 1 && ws_search_done(rounds->search))
		ws_window_leave(thread);
	ws_searcher_leave(&thread->searcher);

	last = ws_barrier_arrive(&rounds->pause, ws_barrier_spin_ns(thread));
	if (last) {
		ws_increment_close(rounds);
		ws_barrier_open(&rounds->pause);
	}
	ws_increment_account(thread, !last);
}

/* Add what the thread has counted since @phase began to its row for that phase. */
static void ws_phase_end(struct ws_run_thread *thread, u32 phase)
{
	thread->scratch = thread->worker.counters;
	ws_counters_subtract(&thread->scratch, &thread->phase_start);
	ws_counters_add_later(&thread->phases[phase], &thread->scratch);
	thread->phase_start = thread->worker.counters;
}

static void ws_round_of_worker(struct ws_run_thread *thread)
{
	const struct ws_rounds *rounds = thread->rounds;
	struct ws_worker *worker = &thread->worker;

	ws_pauser_start(&thread->pauser);
	for (u32 phase = 0;; phase++) {
		ws_pauser_begin_phase(&thread->pauser, phase);
		ws_searcher_begin_phase(&thread->searcher);
		worker->budget = 1;
		ws_accounting_switch(&worker->accounting, WS_TIMELINE_EXEC, ws_now_ns());
		if (rounds->job->workload->seed)
			rounds->job->workload->seed(worker, phase);
		do
			ws_increment(thread, phase);
		while (!rounds->progress.phase_over);
		ws_phase_end(thread, phase);
		if (rounds->progress.round_over)
			return;
	}
}

/* The thread only sleeps through such a round, so its own usage says nothing. */
static void ws_round_of_workqueue(struct ws_run_thread *thread)
{
	struct ws_rounds *rounds = thread->rounds;
	struct ws_worker *worker = &thread->worker;
	const struct ws_queue_set *set = worker->queue->set;
	u64 end_ns;

	ws_accounting_cancel(&worker->accounting);
	rounds->job->workload->seed(worker, 0);
	end_ns = set->workqueue_ops->serve(set->workqueue, worker, &rounds->producing);
	ws_accounting_switch(&worker->accounting, WS_TIMELINE_EXEC, end_ns);
	if (!worker->index)
		rounds->progress.phase_ns[0] += end_ns - rounds->progress.start_ns;
	ws_phase_end(thread, 0);
}

static void ws_round_of_producer(struct ws_run_thread *thread)
{
	struct ws_rounds *rounds = thread->rounds;
	struct ws_worker *producer = &thread->worker;

	ws_accounting_switch(&producer->accounting, WS_TIMELINE_EXEC, ws_now_ns());
	rounds->job->workload->produce(producer, producer->index - rounds->threads->nr_workers);
	ws_atomic_add(&rounds->producing, -1ULL);
	if (ws_producer_await_workers(producer))
		ws_search_retire(rounds->search, producer);
	ws_phase_end(thread, 0);
}

/*
 * Threads may have slept while they waited for each other. So if each has a CPU, they meet once
 * before the gate, and then spin at the gate for as long as the slowest may take to wake.
 * Return how long that is.
 */
static u64 ws_round_gather(struct ws_run_thread *thread)
{
	struct ws_rounds *rounds = thread->rounds;

	if (rounds->threads->count > rounds->threads->nr_cpus)
		return ws_barrier_spin_ns(thread);
	if (ws_barrier_arrive(&rounds->gate, ws_barrier_spin_ns(thread)))
		ws_barrier_open(&rounds->gate);
	return WS_GATE_SPIN_NS;
}

static void ws_round(struct ws_run_thread *thread)
{
	struct ws_accounting *accounting = &thread->worker.accounting;
	const u64 spin_ns = ws_round_gather(thread);
	struct ws_rounds *rounds = thread->rounds;
	struct ws_worker *worker = &thread->worker;

	memset(worker->tally, 0, sizeof(worker->tally));
	thread->round_start = worker->counters;
	thread->phase_start = worker->counters;
	ws_accounting_prepare(accounting);
	if (ws_barrier_arrive(&rounds->gate, spin_ns)) {
		ws_round_open(rounds);
		ws_barrier_open(&rounds->gate);
	}

	ws_accounting_start(accounting, rounds->progress.start_ns,
			    READ_ONCE(rounds->progress.origin_ns), spin_ns);
	if (!worker->queue)
		ws_round_of_producer(thread);
	else if (ws_is_workqueue(worker->queue->set))
		ws_round_of_workqueue(thread);
	else
		ws_round_of_worker(thread);
	ws_window_leave(thread);

	if (ws_barrier_arrive(&rounds->gate, ws_barrier_spin_ns(thread))) {
		ws_round_close(rounds);
		ws_barrier_open(&rounds->gate);
	}
	ws_accounting_switch(accounting, accounting->activity, rounds->progress.end_ns);
}

void ws_rounds_thread_main(void *argument)
{
	struct ws_run_thread *thread = argument;
	struct ws_rounds *rounds = thread->rounds;
	u32 turns = 0;

	ws_accounting_open(&thread->worker.accounting);
	ws_pauser_open(&thread->pauser);
	for (;;) {
		while (ws_signal_read(&rounds->turn) == turns)
			ws_signal_wait(&rounds->turn, turns, WS_FOREVER);
		turns++;
		if (READ_ONCE(rounds->dismissed))
			break;
		do
			ws_round(thread);
		while (rounds->progress.again);
	}
	ws_pauser_close(&thread->pauser);
	ws_accounting_close(&thread->worker.accounting);
	if (thread->worker.queue)
		ws_drop_uncounted(&thread->worker);
}

void ws_rounds_init(struct ws_rounds *rounds)
{
	ws_barrier_init(&rounds->gate, rounds->threads->count);
	ws_barrier_init(&rounds->pause, rounds->threads->nr_workers);
	ws_signal_init(&rounds->turn);
	for (u32 i = 0; i < rounds->threads->count; i++)
		rounds->threads->at[i]->rounds = rounds;
}

void ws_rounds_begin_turn(struct ws_rounds *rounds)
{
	WRITE_ONCE(rounds->in_turn, true);
	ws_signal_wake(&rounds->turn, WS_WAKE_ALL);
}

bool ws_rounds_turn_is_over(const struct ws_rounds *rounds)
{
	/* See the round's results. Pairs with the release in ws_round_close(). */
	return !smp_load_acquire(&rounds->in_turn);
}

bool ws_rounds_want_turn(struct ws_rounds *rounds)
{
	return ws_rounds_need_control(rounds) && ws_round_conclude(rounds);
}

void ws_rounds_dismiss(struct ws_rounds *rounds)
{
	ws_threads_pull(rounds->threads);
	WRITE_ONCE(rounds->dismissed, true);
	ws_signal_wake(&rounds->turn, WS_WAKE_ALL);
	ws_threads_join(rounds->threads);
}
