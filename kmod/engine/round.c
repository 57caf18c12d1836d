// SPDX-License-Identifier: GPL-2.0
/*
 * What a member's thread does: a run is rounds, a round is phases, and a phase is
 * increments. Each step ends at a barrier, whose last thread decides what follows.
 */
#include "engine/state.h"

/* The latest time for which one of the first @count members has accounted. */
static u64 ws_round_latest(const struct ws_run *run, u32 count)
{
	u64 latest = 0;

	for (u32 i = 0; i < count; i++)
		latest = max_t(u64, latest, run->threads[i]->accounting.since_ns);
	return latest;
}

static void ws_slice_start(struct ws_run *run, u64 now)
{
	const u64 length = run->config.slice_us * NSEC_PER_USEC;

	run->progress.concurrent = READ_ONCE(run->producing);
	run->progress.slice_end_ns = length ? now + length : WS_FOREVER;
}

static void ws_round_open(struct ws_run *run)
{
	struct ws_progress *progress = &run->progress;

	ws_terminator_reset(&run->terminator, run->nr_threads);
	WRITE_ONCE(run->producing, run->nr_threads - run->nr_workers);
	progress->phase = 0;
	progress->round_over = false;
	progress->start_ns = ws_now_ns();
	progress->phase_start_ns = progress->start_ns;
	if (!progress->rounds)
		progress->first_gate_ns = progress->start_ns;
	WRITE_ONCE(progress->origin_ns, progress->start_ns - progress->elapsed_ns);
	ws_slice_start(run, progress->start_ns);
}

static void ws_round_close(struct ws_run *run)
{
	struct ws_progress *progress = &run->progress;

	progress->end_ns = ws_round_latest(run, run->nr_threads);
	WRITE_ONCE(progress->elapsed_ns, progress->end_ns - progress->origin_ns);
	WRITE_ONCE(progress->origin_ns, 0);
	ws_verify_tally(run);

	progress->again = !ws_rounds_need_control(run) && ws_verify_round(run);
	if (progress->again)
		return;
	/* Publish the round's results. Pairs with the acquire in ws_control_give_turn(). */
	smp_store_release(&run->turns_done, run->turns_done + 1);
	ws_signal_wake(&run->news, WS_WAKE_ALL);
}

static void ws_increment_close(struct ws_run *run)
{
	const struct ws_workload *workload = run->job.workload;
	const bool stopped = ws_limits_stopped(&run->limits);
	struct ws_progress *progress = &run->progress;

	progress->quiet_ns = ws_round_latest(run, run->nr_workers);
	progress->phase_over = stopped || ws_terminator_done(&run->terminator);
	if (!progress->phase_over) {
		ws_histogram_add(&progress->overshoots,
				 max_t(s64, progress->quiet_ns - progress->slice_end_ns, 0));
	} else {
		progress->phase_ns[progress->phase] += progress->quiet_ns -
						       progress->phase_start_ns;
		progress->phase_start_ns = progress->quiet_ns;
		progress->round_over = stopped || ++progress->phase == run->job.nr_phases;
		if (progress->round_over)
			return;
		if (workload->next_phase)
			workload->next_phase(&run->job, progress->phase);
		ws_terminator_reset(&run->terminator, run->nr_workers);
	}
	ws_slice_start(run, ws_now_ns());
}

/* Worker 0 counts the increments, by OpenJ9's types. */
static void ws_increment_count(const struct ws_run *run, struct ws_counters *counters)
{
	if (run->progress.concurrent)
		ws_count(counters, increments_concurrent, 1);
	else if (run->config.slice_us)
		ws_count(counters, increments_incremental, 1);
	else
		ws_count(counters, increments_global, 1);
}

/*
 * A worker that left idle was stalled until the increment ended. One that left
 * with work was blocked by the slice. Either then waits at the barrier.
 */
static void ws_increment_account(struct ws_run_thread *thread, bool waited)
{
	const struct ws_progress *progress = &thread->run->progress;
	struct ws_counters *counters = &thread->worker.counters;
	const u64 arrived = thread->idle ? progress->quiet_ns : thread->accounting.since_ns;
	const u64 now = progress->round_over ? progress->quiet_ns : ws_now_ns();

	if (thread->idle) {
		const u64 stalled = progress->quiet_ns - thread->stalled_ns;

		if (!progress->phase_over) {
			ws_count(counters, work_stalls, 1);
			ws_count(counters, work_stall_ns, stalled);
		} else if (!thread->ended_phase) {
			ws_count(counters, complete_stalls, 1);
			ws_count(counters, complete_stall_ns, stalled);
		}
		thread->stalled_ns = now;
	}
	ws_count(counters, sync_stalls, 1);
	if (waited)
		ws_count(counters, sync_stall_ns, now - arrived);
	ws_accounting_switch(thread, thread->accounting.activity,
			progress->phase_over ? progress->quiet_ns : now);
}

static void ws_increment(struct ws_run_thread *thread, u32 phase)
{
	struct ws_run *run = thread->run;
	bool last;

	if (!thread->worker.index)
		ws_increment_count(run, &thread->worker.counters);
	ws_work_increment(thread);
	if (!thread->idle)
		ws_accounting_switch(thread, WS_TIMELINE_BLOCK, thread->accounting.since_ns);
	if (phase == run->job.nr_phases - 1 && ws_terminator_done(&run->terminator))
		ws_accounting_stop(thread);
	ws_signal_wake(&run->terminator.sleepers, WS_WAKE_ALL);

	last = ws_barrier_arrive(&run->pause, ws_run_thread_spin_ns(thread));
	if (last) {
		ws_increment_close(run);
		ws_barrier_open(&run->pause);
	}
	ws_increment_account(thread, !last);
}

/* Add what the member has counted since the last cut to @phase. */
static void ws_phase_cut(struct ws_run_thread *thread, u32 phase)
{
	thread->scratch = thread->worker.counters;
	ws_counters_subtract(&thread->scratch, &thread->phase_start);
	ws_counters_add_later(&thread->phases[phase], &thread->scratch);
	thread->phase_start = thread->worker.counters;
}

static void ws_phases(struct ws_run_thread *thread)
{
	const struct ws_run *run = thread->run;
	struct ws_worker *worker = &thread->worker;

	for (u32 phase = 0;; phase++) {
		thread->idle = false;
		thread->ended_phase = false;
		worker->budget = 1;
		ws_accounting_switch(thread, WS_TIMELINE_EXEC, ws_now_ns());
		if (run->job.workload->seed)
			run->job.workload->seed(worker, phase);
		do
			ws_increment(thread, phase);
		while (!run->progress.phase_over);
		ws_phase_cut(thread, phase);
		if (run->progress.round_over)
			return;
	}
}

static void ws_round(struct ws_run_thread *thread)
{
	struct ws_worker *worker = &thread->worker;
	struct ws_run *run = thread->run;

	memset(worker->tally, 0, sizeof(worker->tally));
	thread->round_start = worker->counters;
	thread->phase_start = worker->counters;
	ws_accounting_prepare(thread);
	if (ws_barrier_arrive(&run->gate, ws_run_thread_spin_ns(thread))) {
		ws_round_open(run);
		ws_barrier_open(&run->gate);
	}

	ws_accounting_start(thread);
	if (worker->queue) {
		ws_phases(thread);
	} else {
		ws_produce(thread);
		ws_phase_cut(thread, 0);
	}
	ws_accounting_stop(thread);

	if (ws_barrier_arrive(&run->gate, ws_run_thread_spin_ns(thread))) {
		ws_round_close(run);
		ws_barrier_open(&run->gate);
	}
	ws_accounting_switch(thread, thread->accounting.activity, run->progress.end_ns);
}

void ws_run_thread_main(void *argument)
{
	struct ws_run_thread *thread = argument;
	struct ws_run *run = thread->run;
	u32 seen = 0;

	ws_accounting_open(thread);
	for (;;) {
		while (ws_signal_read(&run->turn) == seen)
			ws_signal_wait(&run->turn, seen, WS_FOREVER);
		seen++;
		if (READ_ONCE(run->dismissed))
			break;
		do
			ws_round(thread);
		while (run->progress.again);
	}
	ws_accounting_close(thread);
}
