// SPDX-License-Identifier: GPL-2.0
/*
 * The control thread: it does all the work that must stay outside the measured window.
 * It sets the run up, gives the other threads turns, verifies the result and frees the memory.
 */
#include "engine/state.h"

/* A run that takes longer than this to stop may have a thread that cannot get its CPU. */
#define WS_STOP_GRACE_NS (200 * NSEC_PER_MSEC)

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
	const struct ws_queue_set *set = &run->storage.set;
	bool ready = !ws_storage_build_rings(&run->storage) &&
		     ws_control_step(run, workload->setup);

	if (ready)
		ws_storage_reserve_segments(&run->storage, &run->job);
	if (ready && ws_is_workqueue(set))
		WRITE_ONCE(run->scope, set->workqueue_ops->configure(set->workqueue));
	ws_run_name_memory(run);
	for (u32 i = 0; i < run->job.nr_blocks; i++)
		ws_count(&run->threads.at[0]->worker.counters, peak_bytes,
			 run->job.blocks[i].bytes);
	for (u32 i = 0; i < run->threads.count; i++)
		run->threads.at[i]->worker.state = run->job.state;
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
 * Sleep until the threads end their turn. They may all be kept from their CPUs, so
 * this thread watches the deadline too, and moves them here if they are slow to stop.
 */
static void ws_control_await_turn(struct ws_run *run)
{
	u64 pull_ns = 0;

	for (;;) {
		const u32 seen = ws_signal_read(&run->news);
		const u64 now = ws_now_ns();

		if (ws_rounds_turn_is_over(&run->rounds))
			return;
		if (!ws_limits_check(&run->limits, now)) {
			ws_signal_wait(&run->news, seen, run->limits.deadline_ns - now);
		} else if (now < pull_ns) {
			ws_signal_wait(&run->news, seen, pull_ns - now);
		} else {
			if (pull_ns)
				ws_threads_pull(&run->threads);
			pull_ns = ws_now_ns() + WS_STOP_GRACE_NS;
		}
	}
}

/* Let the threads run until they need us: after one round, or after the last. */
static void ws_control_give_turn(struct ws_run *run)
{
	if (run->host.window)
		run->host.window(run->host.context, true);
	ws_rounds_begin_turn(&run->rounds);
	ws_control_await_turn(run);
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
	ws_trace_run_start(run->threads.nr_workers, run->threads.count - run->threads.nr_workers);
	do
		ws_control_give_turn(run);
	while (ws_rounds_want_turn(&run->rounds) && ws_control_step(run, run->job.workload->reset));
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
	const struct ws_queue_set *set = &run->storage.set;

	/* Set-up has the same time limit, so that it is bounded in a run that is only armed. */
	ws_control_set_deadline(run, run->created_ns);
	if (ws_control_set_up(run)) {
		/* Publish what set-up wrote. Pairs with the acquire in ws_run_ready(). */
		smp_store_release(&run->ready, 1);
		ws_control_announce(run);
		if (ws_control_await_start(run))
			ws_control_run_rounds(run);
	}

	ws_rounds_dismiss(&run->rounds);
	ws_verify_run(&run->verifier, run->rounds.progress.finished);
	ws_latencies_conclude(&run->job);
	if (set->design->destroy)
		ws_count(&run->threads.at[0]->worker.counters, peak_bytes,
			 set->design->destroy(set));
	ws_storage_free_tasks(&run->storage);
	ws_job_release(&run->job);
	ws_trace_run_end(run->verifier.verdict, run->rounds.progress.elapsed_ns);

	/* Publish the results. Pairs with the acquire in ws_run_state(). */
	smp_store_release(&run->done, 1);
	ws_control_announce(run);
}
