// SPDX-License-Identifier: GPL-2.0
/*
 * The control thread: all the work that must stay outside the measured window.
 * It sets up, gives the members a turn, checks the result, and clears away.
 */
#include "engine/state.h"

static void ws_control_pull_threads(struct ws_run *run)
{
	for (u32 i = 0; i < run->nr_threads && run->threads[i]->handle; i++) {
		ws_thread_pull(run->threads[i]->handle);
		if (ws_should_yield())
			ws_yield();
	}
}

/* A thread needs a CPU even to exit, so they all exit on the caller's. */
void ws_threads_dismiss(struct ws_run *run)
{
	ws_control_pull_threads(run);
	WRITE_ONCE(run->dismissed, true);
	ws_signal_wake(&run->turn, WS_WAKE_ALL);
	for (u32 i = 0; i < run->nr_threads && run->threads[i]->handle; i++) {
		/* The scheduler may have moved the caller off a CPU that has become busy. */
		ws_thread_pull(run->threads[i]->handle);
		ws_thread_join(run->threads[i]->handle);
	}
}

/* True if a step of the workload went well. A step that was told to stop has a reason already. */
static bool ws_control_step(struct ws_run *run, int (*step)(struct ws_job *job))
{
	const int err = step ? step(&run->job) : 0;

	if (err)
		ws_limits_stop(&run->limits, "the workload could not be set up");
	return !ws_limits_stopped(&run->limits);
}

static bool ws_control_set_up(struct ws_run *run)
{
	const struct ws_workload *workload = run->job.workload;
	bool ready = !ws_storage_fill(run) && ws_control_step(run, workload->setup);

	for (u32 i = 0; i < run->job.nr_blocks; i++)
		ws_count(&run->threads[0]->worker.counters, peak_bytes, run->job.blocks[i].bytes);
	for (u32 i = 0; i < run->nr_threads; i++)
		run->threads[i]->worker.state = run->job.state;
	return ready && ws_control_step(run, workload->reset);
}

static bool ws_control_await_start(struct ws_run *run)
{
	for (;;) {
		const u32 seen = ws_signal_read(&run->news);

		if (ws_limits_stopped(&run->limits))
			return false;
		if (READ_ONCE(run->started_ns))
			return true;
		ws_signal_wait(&run->news, seen, WS_FOREVER);
	}
}

/*
 * Sleep until the members end their turn. They may all be kept from their CPUs, so
 * this thread watches the deadline too, and moves them here if they are slow to stop.
 */
static void ws_control_await_turn(struct ws_run *run, u32 turns)
{
	u64 pull_ns = 0;

	for (;;) {
		const u32 seen = ws_signal_read(&run->news);
		const u64 now = ws_now_ns();

		/* See the round's results. Pairs with the release in ws_round_close(). */
		if (smp_load_acquire(&run->turns_done) != turns)
			return;
		if (!ws_limits_check(&run->limits, now)) {
			ws_signal_wait(&run->news, seen, run->limits.deadline_ns - now);
		} else if (now < pull_ns) {
			ws_signal_wait(&run->news, seen, pull_ns - now);
		} else {
			if (pull_ns)
				ws_control_pull_threads(run);
			pull_ns = ws_now_ns() + WS_STOP_GRACE_NS;
		}
	}
}

/* Let the members run until they need us: after one round, or after the last. */
static void ws_control_give_turn(struct ws_run *run)
{
	const u32 turns = READ_ONCE(run->turns_done);

	if (run->host.window)
		run->host.window(run->host.context, true);
	ws_signal_wake(&run->turn, WS_WAKE_ALL);
	ws_control_await_turn(run, turns);
	if (run->host.window)
		run->host.window(run->host.context, false);
}

static void ws_control_set_deadline(struct ws_run *run, u64 from_ns)
{
	ws_limits_start(&run->limits, from_ns + run->config.duration_ms * NSEC_PER_MSEC,
		       run->config.timeout_ms);
}

static void ws_control_run_rounds(struct ws_run *run)
{
	ws_control_set_deadline(run, READ_ONCE(run->started_ns));
	ws_trace_run_start(run->nr_workers, run->nr_threads - run->nr_workers);
	do
		ws_control_give_turn(run);
	while (ws_rounds_need_control(run) && ws_verify_round(run) &&
	       ws_control_step(run, run->job.workload->reset));
}

static void ws_control_announce(struct ws_run *run)
{
	ws_signal_wake(&run->news, WS_WAKE_ALL);
	if (run->host.changed)
		run->host.changed(run->host.context);
}

void ws_control_main(void *argument)
{
	struct ws_run *run = argument;

	/* Set-up has the same time limit, so that it is bounded in a run that is only armed. */
	ws_control_set_deadline(run, run->created_ns);
	if (ws_control_set_up(run)) {
		/* Publish what set-up wrote. Pairs with the acquire in ws_run_ready(). */
		smp_store_release(&run->ready, 1);
		ws_control_announce(run);
		if (ws_control_await_start(run))
			ws_control_run_rounds(run);
	}

	ws_threads_dismiss(run);
	ws_verify_run(run);
	ws_storage_drain(run);
	ws_trace_run_end(run->verdict, run->progress.elapsed_ns);

	/* Publish the results. Pairs with the acquire in ws_run_state(). */
	smp_store_release(&run->done, 1);
	ws_control_announce(run);
}
