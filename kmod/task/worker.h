/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The state with which one thread runs tasks, and the calls on it that are not inline.
 * A producer has the same state, but owns no queue.
 */
#ifndef WS_WORKER_H
#define WS_WORKER_H

#include "base/random.h"
#include "queues/designs.h"
#include "queues/overflow.h"
#include "task/accounting.h"
#include "task/workload.h"

/* Only its own thread writes a worker. The hot loop uses the members up to @tally. */
struct ws_worker {
	struct ws_counters counters;
	const struct ws_queue *queue; /* NULL in a producer */
	struct ws_job *job;
	void *state;  /* the job's */
	u32 index;    /* producers follow the workers */
	u32 budget;   /* tasks in the next batch */
	u64 work;     /* iterations of extra work in each task */
	u64 progress; /* the budget that its batches have used, which is about its tasks so far */
	u64 random;
	bool counting;
	bool summing;
	bool list_first; /* stay on the overflow list until it is empty */

	/* A task that has been counted already, and runs before any other. */
	bool holding;
	bool owes_work; /* its extra work is still to be done */
	struct ws_task held;

	/* Slow paths take and return tasks through these, so that the loop's stay in registers. */
	struct ws_task spill;
	struct ws_steal_result stolen;

	u64 checksum; /* the hashes of the tasks queued, less those of the tasks run */
	u64 tally[WS_MAX_ANSWERS];

	enum ws_design_id design;
	u32 threads_on_cpu; /* of this run, the worker included */
	u64 slice_end_ns;   /* when the current increment must end */
	u64 dropped;	    /* tasks for which there was no memory */
	u64 *taken_from;    /* for each victim, the tasks that this worker took from it */
	bool times_starts;  /* the workload keeps a schedule */
	u64 started_ns;	    /* if so, when the running task's extra work began */
	struct ws_producer producer;
	struct ws_accounting accounting;

	/* Other threads read this, so it has cache lines of its own. */
	struct ws_overflow overflow __aligned(WS_ALIGN);
};

/* If one task is lost and another doubled, the sum of hashes hides it with a chance of 2^-64. */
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

/* For workloads. */

/* From seed(): push a task. */
void ws_seed(struct ws_worker *worker, const struct ws_task *task);

/* The seed() of a workload that grows from one task. Worker 0 pushes the job's first word. */
void ws_seed_first(struct ws_worker *worker, u32 phase);

/* From seed(), once: run @task on this worker first. It is neither queued nor counted. */
void ws_begin(struct ws_worker *worker, const struct ws_task *task);

/* Add to this thread's share of the answers, by the workload's rules. */
void ws_tally(struct ws_worker *worker, u64 first, u64 second, u64 third, u64 fourth);

/* For the engine and the search. */

/* Run this worker's own tasks in batches. False if the increment ended before they ran out. */
bool __must_check ws_worker_drain(struct ws_worker *worker);

/* Account for the time up to @now, and yield if the scheduler asks. True if the run has stopped. */
bool ws_worker_poll(struct ws_worker *worker, u64 now);

/* The same, but also true if the slice has ended. */
bool __must_check ws_worker_must_pause(struct ws_worker *worker, u64 now);

/* For the hot loop. */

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
void ws_count_steal(struct ws_worker *worker, u64 first_word);

/* Do a task's extra work. True if the run was stopped meanwhile. */
bool ws_work(struct ws_worker *worker);

/*
 * producer.c: producers are threads that own no queue. They push through an inbox of their own,
 * unless the design has its own way in.
 */

/* From produce(): queue a task, and wait while the workers are behind. False means stop. */
bool __must_check ws_submit(struct ws_worker *producer, const struct ws_task *task);

/*
 * From produce(): the same, but not before @due_ns, and wake a worker for the task. The next
 * one is due at @next_ns, or WS_FOREVER. The job must measure WS_LATENCY_LATE.
 */
bool __must_check ws_submit_at(struct ws_worker *producer, const struct ws_task *task, u64 due_ns,
			       u64 next_ns);

/* After produce(): wait until workers have taken all that was queued. False means stop. */
bool __must_check ws_producer_await_workers(struct ws_worker *producer);

#endif
