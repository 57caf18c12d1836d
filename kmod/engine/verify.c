// SPDX-License-Identifier: GPL-2.0
/* A run verifies itself: every task ran once, the counters balance, and the answer is right. */
#include "engine/rounds.h"

#include "queues/survey.h"

/* What the identities need, summed over all threads. */
struct ws_balance {
	u64 queued;
	u64 run;
	u64 left;
	u64 attempts;
	u64 outcomes;
	u64 checksum;
};

static struct ws_balance ws_verify_sum(const struct ws_verifier *verifier)
{
	struct ws_balance sum = {};

	for (u32 i = 0; i < verifier->threads->count; i++) {
		const struct ws_worker *worker = &verifier->threads->at[i]->worker;
		const struct ws_counters *row = &worker->counters;

		sum.queued += row->push + row->ext_push;
		sum.run += row->pop + row->steal;
		sum.left += row->left;
		sum.attempts += row->steal_attempt;
		sum.outcomes += row->steal + row->steal_empty + row->steal_contended;
		if (worker->summing)
			sum.checksum += worker->checksum;
	}
	return sum;
}

static int ws_verify_balance(struct ws_balance sum, struct ws_error *error)
{
	if (sum.queued != sum.run + sum.left)
		return ws_fail(error, -EILSEQ,
			       "%llu tasks were queued, but %llu ran and %llu are left", sum.queued,
			       sum.run, sum.left);
	if (sum.attempts != sum.outcomes)
		return ws_fail(error, -EILSEQ, "%llu steal attempts had %llu outcomes",
			       sum.attempts, sum.outcomes);
	return 0;
}

/*
 * The tasks that a worker's own counters leave unexplained must be those that the thieves say
 * they took from it. This reads the whole steal matrix, so it is done once for a run.
 */
static int ws_verify_victims(const struct ws_verifier *verifier, struct ws_error *error)
{
	/* In such a design a task need not lie in the queue of the worker that pushed it. */
	if (verifier->set->design->traits & WS_PUSHES_ANYWHERE)
		return 0;

	for (u32 victim = 0; victim < verifier->threads->nr_workers; victim++) {
		const struct ws_counters *row = &verifier->threads->at[victim]->worker.counters;
		const u64 entered = row->push + row->steal_moved + row->inbox_take +
				    row->global_take + ws_unowned_left(verifier->set, victim);
		const s64 lost = entered - row->pop - row->global_push - row->left;
		u64 taken = 0;

		for (u32 thief = 0; thief < verifier->threads->nr_workers; thief++)
			taken += verifier->threads->at[thief]->taken_from[victim];
		if (lost != taken)
			return ws_fail(error, -EILSEQ,
				       "thieves took %llu tasks from queue %u, but it lost %lld",
				       taken, victim, lost);
		ws_offer_cpu();
	}
	return 0;
}

static int ws_verify_tasks(struct ws_verifier *verifier, struct ws_error *error)
{
	const u64 expected = verifier->job->expected_tasks, before = verifier->tasks;
	const struct ws_balance sum = ws_verify_sum(verifier);

	verifier->tasks = sum.run;
	if (ws_verify_balance(sum, error))
		return -EILSEQ;
	if (sum.checksum)
		return ws_fail(error, -EILSEQ, "checksum: the tasks that ran are not those queued");
	if (expected != WS_UNKNOWN && sum.run - before != expected)
		return ws_fail(error, -EILSEQ, "%llu tasks ran, but the workload has %llu",
			       sum.run - before, expected);
	return 0;
}

static int ws_verify_answers(struct ws_verifier *verifier, struct ws_error *error)
{
	const struct ws_workload *workload = verifier->job->workload;
	u64 answers[WS_MAX_ANSWERS];
	int err = 0;

	memcpy(answers, verifier->answers, sizeof(answers));
	if (workload->verify)
		err = workload->verify(verifier->job, answers, error);
	for (u32 i = 0; !err && i < WS_MAX_ANSWERS && workload->answers[i].name; i++) {
		const u64 expected = verifier->job->expected[i];

		WRITE_ONCE(verifier->answers[i], answers[i]);
		if (expected != WS_UNKNOWN && answers[i] != expected)
			err = ws_fail(error, -EILSEQ, "wrong answer: %s is %llu, not %llu",
				      workload->answers[i].name, answers[i], expected);
	}
	return err;
}

void ws_verifier_init(struct ws_verifier *verifier, const struct ws_threads *threads,
		      const struct ws_queue_set *set, struct ws_job *job)
{
	verifier->threads = threads;
	verifier->set = set;
	verifier->job = job;
	for (u32 i = 0; i < WS_MAX_ANSWERS; i++)
		verifier->answers[i] = WS_UNKNOWN;
}

void ws_verifier_collect(struct ws_verifier *verifier)
{
	const struct ws_threads *threads = verifier->threads;

	for (u32 i = 0; i < WS_MAX_ANSWERS; i++) {
		u64 answer = 0;

		for (u32 t = 0; t < threads->count; t++)
			answer = ws_answer_merge(&verifier->job->workload->answers[i], answer,
						 threads->at[t]->worker.tally[i]);
		WRITE_ONCE(verifier->answers[i], answer);
	}
}

bool ws_verify_round(struct ws_verifier *verifier)
{
	int err = 0;

	if (ws_limits_stopped(verifier->job->limits))
		return false;
	if (verifier->set->counting)
		err = ws_verify_tasks(verifier, &verifier->reason);
	if (!err)
		err = ws_verify_answers(verifier, &verifier->reason);
	if (err == -EILSEQ)
		verifier->verdict = WS_VERDICT_FAILED;
	else if (err)
		ws_limits_stop(verifier->job->limits, "the round could not be checked");
	return !err;
}

/* A broken queue never empties, but none holds more tasks than its memory can. */
void ws_drop_uncounted(struct ws_worker *worker)
{
	const struct ws_queue *queue = worker->queue;
	const struct ws_design *design = queue->set->design;
	const struct ws_limits *limits = worker->job->limits;
	struct ws_task task;
	u64 most;

	if (!design->pop || !queue->slots)
		return;
	most = limits->used_bytes / sizeof(u64) +
	       min_t(u64, design->length(queue), limits->limit_bytes / sizeof(u64));
	for (u64 count = 1; count < most && design->pop(queue, &task); count++) {
		worker->dropped++;
		ws_note_progress();
		if (!(count % WS_SEGMENT_WORDS) && ws_should_yield())
			ws_yield();
	}
}

static void ws_count_left(struct ws_worker *worker, const struct ws_queue_set *set)
{
	u64 left = worker->dropped + ws_unowned_left(set, worker->index);

	if (worker->queue && set->design->pop)
		left += ws_overflow_sealed(worker->queue) + ws_overflow_unsealed(worker->queue);
	else if (worker->queue)
		left += ws_queue_backlog(worker->queue);
	ws_count(&worker->counters, left, left);
}

void ws_verify_run(struct ws_verifier *verifier, bool finished)
{
	struct ws_error *reason = &verifier->reason;

	for (u32 i = 0; i < verifier->threads->count; i++)
		ws_count_left(&verifier->threads->at[i]->worker, verifier->set);
	if (verifier->verdict == WS_VERDICT_FAILED)
		return;

	if (verifier->set->counting && (ws_verify_balance(ws_verify_sum(verifier), reason) ||
					ws_verify_victims(verifier, reason))) {
		verifier->verdict = WS_VERDICT_FAILED;
	} else if (finished) {
		verifier->verdict = WS_VERDICT_OK;
	} else {
		verifier->verdict = WS_VERDICT_ABORTED;
		ws_fail(reason, 0, "%s", ws_limits_reason(verifier->job->limits));
	}
}
