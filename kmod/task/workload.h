/* SPDX-License-Identifier: GPL-2.0 */
/* What a workload supplies. task/context.h has what its tasks may do. */
#ifndef WS_WORKLOAD_H
#define WS_WORKLOAD_H

#include "task/job.h"

struct ws_loops;
struct ws_task;
struct ws_worker;

/* How the workers' tallies make an answer. */
struct ws_answer_rule {
	const char *name;
	bool greatest; /* else their sum */
};

static inline u64 ws_answer_merge(const struct ws_answer_rule *rule, u64 a, u64 b)
{
	return rule->greatest ? max_t(u64, a, b) : a + b;
}

/* A workload's traits. The first four name parameters that only some workloads honour. */
#define WS_USES_CHUNK BIT(0)
#define WS_USES_ORDER BIT(1)
#define WS_USES_PRODUCERS BIT(2)
#define WS_USES_ROOT BIT(3)
/* Restraint would spoil what it measures, so the default is off. */
#define WS_IS_UNRESTRAINED BIT(4)
/* Its tasks are due at set times. So producers get CPUs of their own, and starts are timed. */
#define WS_KEEPS_SCHEDULE BIT(5)
/* It runs on the loaded graph. */
#define WS_USES_GRAPH BIT(6)
/* Its tasks only spin for their costs, and grain_ns can merge them. */
#define WS_HAS_COSTS BIT(7)

/*
 * Only setup() and the loops are required. The hooks that take a job
 * run outside the measured window, but for next_phase(); they call
 * ws_limits_poll() in every long loop, and give -EINTR when it says stop.
 */
struct ws_workload {
	const char *name;
	const struct ws_form *forms;
	u32 nr_forms;
	u32 traits;
	u32 words;     /* in a task: 1 to WS_MAX_WORDS */
	u32 groups;    /* a bit for each enum ws_group that its tasks count in */
	u64 chunk_bit; /* set in the first word of an array task, so that thieves can count it */
	bool flat;     /* its tasks pile up as much in a LIFO queue as in a FIFO */
	struct ws_answer_rule answers[WS_MAX_ANSWERS];
	const struct ws_loops *loops;

	/* Run one task for a workqueue. Only a workload whose tasks never pop may have this. */
	void (*item)(struct ws_worker *worker, const struct ws_task *task);

	/* Refuse what cannot run, by name, and give the bytes that setup() will allocate. */
	int (*plan)(const struct ws_job_params *params, const struct ws_graph *graph, u64 *bytes,
		    struct ws_error *error);

	/* Build the data, and find the expected answers. */
	int (*setup)(struct ws_job *job);

	/* Before every round: undo what a round or sequential() did to the data. */
	int (*reset)(struct ws_job *job);

	/* One round's work on the calling thread alone, with no queue, after a reset(). */
	int (*sequential)(struct ws_job *job, u64 answers[WS_MAX_ANSWERS]);

	/* On one worker while the others wait, before each phase but the first. Keep it short. */
	void (*next_phase)(struct ws_job *job, u32 phase);

	/* On every worker as a phase starts: ws_seed() or ws_begin() its first tasks. */
	void (*seed)(struct ws_worker *worker, u32 phase);

	/* On each producer, once a round: ws_submit() tasks until done or told to stop. */
	void (*produce)(struct ws_worker *producer, u32 index);

	/* After a whole round: check the data, and perhaps amend @answers. -EILSEQ fails it. */
	int (*verify)(struct ws_job *job, u64 answers[WS_MAX_ANSWERS], struct ws_error *error);

	/* Fill in the counters that follow from others in a worker's @row, final if @done. */
	void (*derive)(struct ws_counters *row, bool done);
};

#endif
