/* SPDX-License-Identifier: GPL-2.0 */
/* A run verifies itself: every task ran once, the counters balance, and the answer is right. */
#ifndef WS_VERIFY_H
#define WS_VERIFY_H

#include "engine/threads.h"
#include "report/record.h"

/* One thread at a time uses it, while the workers and producers are at rest. */
struct ws_verifier {
	const struct ws_threads *threads;
	const struct ws_queue_set *set;
	struct ws_job *job;

	u64 answers[WS_MAX_ANSWERS]; /* of the last round; any thread may read them */
	u64 tasks;		     /* run in the rounds that have been verified */
	enum ws_verdict verdict;
	struct ws_error reason;
};

void ws_verifier_init(struct ws_verifier *verifier, const struct ws_threads *threads,
		      const struct ws_queue_set *set, struct ws_job *job);

/* Merge the threads' tallies into the answers. */
void ws_verifier_collect(struct ws_verifier *verifier);

/* True if the round that just ended is whole and right. If not, the run has failed or stopped. */
bool __must_check ws_verify_round(struct ws_verifier *verifier);

/*
 * A design with a pop() only estimates its length. So the owner, which alone may pop, counts the
 * tasks that are left in such a queue by dropping them, just before it exits.
 */
void ws_drop_uncounted(struct ws_worker *worker);

/* Once the threads are gone, count the tasks that are left and give the verdict. */
void ws_verify_run(struct ws_verifier *verifier, bool finished);

#endif
