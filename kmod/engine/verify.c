// SPDX-License-Identifier: GPL-2.0
/* A run checks itself: every task ran once, the counters balance, and the answer is right. */
#include "engine/state.h"

/* What the identities need, over all members. */
struct ws_balance {
	u64 queued;
	u64 run;
	u64 left;
	u64 attempts;
	u64 outcomes;
	u64 checksum;
};

static void ws_verify_sum(const struct ws_run *run, struct ws_balance *sum)
{
	*sum = (struct ws_balance){};
	for (u32 i = 0; i < run->nr_threads; i++) {
		const struct ws_worker *worker = &run->threads[i]->worker;
		const struct ws_counters *row = &worker->counters;

		sum->queued += row->push + row->ext_push;
		sum->run += row->pop + row->steal;
		sum->left += row->left;
		sum->attempts += row->steal_attempt;
		sum->outcomes += row->steal + row->steal_empty + row->steal_contended;
		sum->checksum += worker->checksum;
	}
}

static int ws_verify_balance(const struct ws_balance *sum, struct ws_error *error)
{
	if (sum->queued != sum->run + sum->left)
		return ws_fail(error, -EILSEQ,
			       "%llu tasks were queued, but %llu ran and %llu are left",
			       sum->queued, sum->run, sum->left);
	if (sum->attempts != sum->outcomes)
		return ws_fail(error, -EILSEQ, "%llu steal attempts had %llu outcomes",
			       sum->attempts, sum->outcomes);
	return 0;
}

/*
 * The tasks that a worker's own counters leave unexplained must be those that the thieves say
 * they took from it. This reads the whole steal matrix, so it is done once for a run.
 */
static int ws_verify_victims(const struct ws_run *run, struct ws_error *error)
{
	/* There a task need not lie in the queue of the worker that pushed it. */
	if (run->design->traits & WS_PUSHES_ANYWHERE)
		return 0;

	for (u32 victim = 0; victim < run->nr_workers; victim++) {
		const struct ws_counters *row = &run->threads[victim]->worker.counters;
		const u64 entered = row->push + row->steal_moved + row->inbox_take;
		const s64 lost = entered - row->pop - row->left;
		u64 taken = 0;

		for (u32 thief = 0; thief < run->nr_workers; thief++)
			taken += run->threads[thief]->took[victim];
		if (lost != taken)
			return ws_fail(error, -EILSEQ,
				       "thieves took %llu tasks from queue %u, but it lost %lld",
				       taken, victim, lost);
		if (ws_should_yield())
			ws_yield();
	}
	return 0;
}

static int ws_verify_tasks(struct ws_run *run, struct ws_error *error)
{
	const u64 expected = run->job.expected_tasks, before = run->progress.tasks;
	struct ws_balance sum;

	ws_verify_sum(run, &sum);
	run->progress.tasks = sum.run;
	if (ws_verify_balance(&sum, error))
		return -EILSEQ;
	if (sum.checksum)
		return ws_fail(error, -EILSEQ, "checksum: the tasks that ran are not those queued");
	if (expected != WS_UNKNOWN && sum.run - before != expected)
		return ws_fail(error, -EILSEQ, "%llu tasks ran, but the workload has %llu",
			       sum.run - before, expected);
	return 0;
}

static int ws_verify_answers(struct ws_run *run, struct ws_error *error)
{
	const struct ws_workload *workload = run->job.workload;
	u64 answers[WS_MAX_ANSWERS];
	int err = 0;

	memcpy(answers, run->progress.answers, sizeof(answers));
	if (workload->verify)
		err = workload->verify(&run->job, answers, error);
	for (u32 i = 0; !err && i < WS_MAX_ANSWERS && workload->answers[i].name; i++) {
		const u64 expected = run->job.expected[i];

		WRITE_ONCE(run->progress.answers[i], answers[i]);
		if (expected != WS_UNKNOWN && answers[i] != expected)
			err = ws_fail(error, -EILSEQ, "wrong answer: %s is %llu, not %llu",
				      workload->answers[i].name, answers[i], expected);
	}
	return err;
}

void ws_verify_tally(struct ws_run *run)
{
	for (u32 i = 0; i < WS_MAX_ANSWERS; i++) {
		u64 answer = 0;

		for (u32 m = 0; m < run->nr_threads; m++)
			answer = ws_answer_merge(&run->job.workload->answers[i], answer,
						 run->threads[m]->worker.tally[i]);
		WRITE_ONCE(run->progress.answers[i], answer);
	}
}

/*
 * Rounds repeat until their windows add up to the duration. Where the time
 * between them outweighs them, the clock ends the run at half as long again.
 */
static bool ws_verify_wants_more(const struct ws_run *run)
{
	const u64 duration = run->config.duration_ms * NSEC_PER_MSEC;
	const u64 grace = min_t(u64, duration, run->config.timeout_ms * NSEC_PER_MSEC) / 2;
	const struct ws_progress *progress = &run->progress;

	if (progress->rounds < run->config.rounds)
		return true;
	return progress->elapsed_ns < duration &&
	       progress->end_ns - progress->first_gate_ns < duration + grace;
}

bool ws_verify_round(struct ws_run *run)
{
	int err = 0;

	if (ws_limits_stopped(&run->limits))
		return false;
	if (run->set.counting)
		err = ws_verify_tasks(run, &run->reason);
	if (!err)
		err = ws_verify_answers(run, &run->reason);
	if (err == -EILSEQ)
		run->verdict = WS_VERDICT_FAILED;
	else if (err)
		ws_limits_stop(&run->limits, "the round could not be checked");
	if (err)
		return false;

	WRITE_ONCE(run->progress.rounds, run->progress.rounds + 1);
	if (!ws_verify_wants_more(run))
		run->verdict = WS_VERDICT_OK;
	return run->verdict == WS_VERDICT_NONE &&
	       !ws_limits_check(&run->limits, run->progress.end_ns);
}

void ws_verify_run(struct ws_run *run)
{
	struct ws_balance sum;

	for (u32 i = 0; i < run->nr_threads; i++) {
		struct ws_run_thread *thread = run->threads[i];
		const struct ws_design *design;
		const struct ws_queue *queue = ws_run_queue(run, i, &design);
		u64 left = thread->dropped;

		if (queue)
			left += i < run->nr_workers ? ws_backlog(run, queue) :
						      design->length(queue);
		ws_count(&thread->worker.counters, left, left);
		ws_histogram_merge(&run->waits, &thread->waits);
	}
	if (run->verdict == WS_VERDICT_FAILED)
		return;

	ws_verify_sum(run, &sum);
	if (run->set.counting &&
	    (ws_verify_balance(&sum, &run->reason) || ws_verify_victims(run, &run->reason))) {
		run->verdict = WS_VERDICT_FAILED;
	} else if (run->verdict == WS_VERDICT_NONE) {
		run->verdict = WS_VERDICT_ABORTED;
		ws_fail(&run->reason, 0, "%s", ws_limits_reason(&run->limits));
	}
}
