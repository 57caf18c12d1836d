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
		latest = max_t(u64, latest, run->members[i]->meter.since_ns);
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

	ws_terminator_reset(&run->terminator, run->nr_members);
	WRITE_ONCE(run->producing, run->nr_members - run->nr_workers);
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

	progress->end_ns = ws_round_latest(run, run->nr_members);
	WRITE_ONCE(progress->elapsed_ns, progress->end_ns - progress->origin_ns);
	WRITE_ONCE(progress->origin_ns, 0);
	ws_judge_tally(run);

	progress->again = !ws_rounds_need_control(run) && ws_judge_round(run);
	if (progress->again)
		return;
	/* Publish the round's results. Pairs with the acquire in ws_control_give_turn(). */
	smp_store_release(&run->turns_done, run->turns_done + 1);
	ws_signal_wake(&run->news, WS_WAKE_ALL);
}

static void ws_increment_close(struct ws_run *run)
{
	const struct ws_workload *workload = run->job.workload;
	const bool stopped = ws_guard_stopped(&run->guard);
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
static void ws_increment_account(struct ws_member *member, bool waited)
{
	const struct ws_progress *progress = &member->run->progress;
	struct ws_counters *counters = &member->worker.counters;
	const u64 arrived = member->idle ? progress->quiet_ns : member->meter.since_ns;
	const u64 now = progress->round_over ? progress->quiet_ns : ws_now_ns();

	if (member->idle) {
		const u64 stalled = progress->quiet_ns - member->stalled_ns;

		if (!progress->phase_over) {
			ws_count(counters, work_stalls, 1);
			ws_count(counters, work_stall_ns, stalled);
		} else if (!member->ended_phase) {
			ws_count(counters, complete_stalls, 1);
			ws_count(counters, complete_stall_ns, stalled);
		}
		member->stalled_ns = now;
	}
	ws_count(counters, sync_stalls, 1);
	if (waited)
		ws_count(counters, sync_stall_ns, now - arrived);
	ws_meter_switch(member, member->meter.activity,
			progress->phase_over ? progress->quiet_ns : now);
}

static void ws_increment(struct ws_member *member, u32 phase)
{
	struct ws_run *run = member->run;
	bool last;

	if (!member->worker.index)
		ws_increment_count(run, &member->worker.counters);
	ws_work_increment(member);
	if (!member->idle)
		ws_meter_switch(member, WS_MARK_BLOCK, member->meter.since_ns);
	if (phase == run->job.nr_phases - 1 && ws_terminator_done(&run->terminator))
		ws_meter_stop(member);
	ws_signal_wake(&run->terminator.sleepers, WS_WAKE_ALL);

	last = ws_barrier_arrive(&run->pause, ws_member_spin_ns(member));
	if (last) {
		ws_increment_close(run);
		ws_barrier_open(&run->pause);
	}
	ws_increment_account(member, !last);
}

/* Add what the member has counted since the last cut to @phase. */
static void ws_phase_cut(struct ws_member *member, u32 phase)
{
	member->scratch = member->worker.counters;
	ws_counters_subtract(&member->scratch, &member->phase_start);
	ws_counters_add_later(&member->phases[phase], &member->scratch);
	member->phase_start = member->worker.counters;
}

static void ws_phases(struct ws_member *member)
{
	const struct ws_run *run = member->run;
	struct ws_worker *worker = &member->worker;

	for (u32 phase = 0;; phase++) {
		member->idle = false;
		member->ended_phase = false;
		worker->budget = 1;
		ws_meter_switch(member, WS_MARK_EXEC, ws_now_ns());
		if (run->job.workload->seed)
			run->job.workload->seed(worker, phase);
		do
			ws_increment(member, phase);
		while (!run->progress.phase_over);
		ws_phase_cut(member, phase);
		if (run->progress.round_over)
			return;
	}
}

static void ws_round(struct ws_member *member)
{
	struct ws_worker *worker = &member->worker;
	struct ws_run *run = member->run;

	memset(worker->tally, 0, sizeof(worker->tally));
	member->round_start = worker->counters;
	member->phase_start = worker->counters;
	ws_meter_prepare(member);
	if (ws_barrier_arrive(&run->gate, ws_member_spin_ns(member))) {
		ws_round_open(run);
		ws_barrier_open(&run->gate);
	}

	ws_meter_start(member);
	if (worker->queue) {
		ws_phases(member);
	} else {
		ws_produce(member);
		ws_phase_cut(member, 0);
	}
	ws_meter_stop(member);

	if (ws_barrier_arrive(&run->gate, ws_member_spin_ns(member))) {
		ws_round_close(run);
		ws_barrier_open(&run->gate);
	}
	ws_meter_switch(member, member->meter.activity, run->progress.end_ns);
}

void ws_member_main(void *argument)
{
	struct ws_member *member = argument;
	struct ws_run *run = member->run;
	u32 seen = 0;

	ws_meter_open(member);
	for (;;) {
		while (ws_signal_read(&run->turn) == seen)
			ws_signal_wait(&run->turn, seen, WS_FOREVER);
		seen++;
		if (READ_ONCE(run->dismissed))
			break;
		do
			ws_round(member);
		while (run->progress.again);
	}
	ws_meter_close(member);
}
