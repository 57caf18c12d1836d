/* SPDX-License-Identifier: GPL-2.0 */
/* One thread of a run, and the slow calls that a workload may make on it. */
#ifndef WS_WORKER_H
#define WS_WORKER_H

#include "base/random.h"
#include "report/record.h"
#include "queues/overflow.h"

struct ws_job;

/* Only its own thread writes a worker. */
struct ws_worker {
	struct ws_counters counters;
	const struct ws_queue *queue; /* NULL in a producer */
	struct ws_job *job;
	void *state; /* the job's */
	u32 index;   /* producers follow the workers */
	u32 budget;  /* tasks in the next batch */
	u64 work;
	u64 random;
	bool counting;
	bool summing;
	bool list_first; /* stay on the overflow list until it is empty */

	/* A task that is counted already, and runs before any other. */
	bool holding;
	bool owes_work; /* its extra work is still to do */
	struct ws_task held;

	/* Tasks pass to and from slow paths through these, so that the loop's stay in registers. */
	struct ws_task spill;
	struct ws_steal_result stolen;

	u64 checksum; /* tasks queued less tasks run, by ws_task_hash() */
	u64 tally[WS_MAX_ANSWERS];

	struct ws_overflow overflow __aligned(WS_ALIGN);
};

/* No sum of hashes hides one task lost and another doubled, but by a chance of 2^-64. */
static __always_inline u64 ws_task_hash(const struct ws_task *task, u32 words)
{
	u64 folded = task->word[0] + 0x9e3779b97f4a7c15ULL;

	if (words > 1)
		folded = rol64(folded * 0xff51afd7ed558ccdULL, 29) + task->word[1];
	if (words > 2)
		folded = rol64(folded * 0xff51afd7ed558ccdULL, 29) + task->word[2];
	if (words > 3)
		folded = rol64(folded * 0xff51afd7ed558ccdULL, 29) + task->word[3];
	return ws_mix(folded);
}

/* From seed(): push a task. */
void ws_seed(struct ws_worker *worker, const struct ws_task *task);

/* From seed(), once: run @task on this worker first. It is never queued, so never counted. */
void ws_begin(struct ws_worker *worker, const struct ws_task *task);

/* From produce(): queue a task, waiting while the workers are behind. False means stop. */
bool __must_check ws_submit(struct ws_worker *producer, const struct ws_task *task);

/* From produce(), in any long stretch without a ws_submit(): yield. True means stop. */
bool __must_check ws_producer_poll(struct ws_worker *producer);

/* Add to this thread's share of the answers, by the workload's rules. */
void ws_tally(struct ws_worker *worker, u64 first, u64 second, u64 third, u64 fourth);

/* Note that a task which a producer queued at @pushed_ns is running now. */
void ws_sample_wait(struct ws_worker *worker, u64 pushed_ns);

/* @iterations of arithmetic that the compiler must keep. */
static __always_inline void ws_churn(u64 iterations)
{
	u64 x = iterations;

	while (iterations--) {
		x = x * 0x5851f42d4c957f2dULL + 1;
		__asm__ __volatile__("" : "+r"(x));
	}
}

/* The rest is for loop.h. */

/* Whether the overflow list may hold tasks. */
static inline bool ws_has_spilled(const struct ws_worker *worker)
{
	return worker->overflow.count || worker->overflow.below;
}

/* The queue is full: put @worker->spill in the overflow list. */
void ws_spill(struct ws_worker *worker);

/*
 * Put the next task in @worker->stolen.task, when a pop has failed or @worker->list_first is set.
 * False if the queue and the overflow list are both empty.
 */
bool ws_unspill(struct ws_worker *worker);

/* Count the steal that @worker->stolen describes, of a task that starts with @first_word. */
void ws_note_steal(struct ws_worker *worker, u64 first_word);

/* Do a task's extra work. True if the run was stopped meanwhile. */
bool ws_work(struct ws_worker *worker);

#endif
