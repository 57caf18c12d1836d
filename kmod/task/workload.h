/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What a workload supplies, and the job that holds its data during a run.
 * task/loop.h has what its tasks may do.
 */
#ifndef WS_WORKLOAD_H
#define WS_WORKLOAD_H

#include "base/limits.h"
#include "report/record.h"
#include "workloads/table.h"

#define WS_JOB_BLOCKS 16

struct ws_loops;
struct ws_worker;

struct ws_job {
	const struct ws_workload *workload;
	const struct ws_config *config;
	const struct ws_shape *shape;
	const struct ws_graph *graph;
	struct ws_limits *limits;

	/* Set by setup(). An answer left unknown is not compared. */
	void *state;
	u64 expected[WS_MAX_ANSWERS];
	u64 expected_tasks;
	const char *phases[WS_MAX_PHASES]; /* one phase, "run", unless setup() names others */
	u32 nr_phases;

	int node;
	u32 nr_blocks;
	struct {
		void *memory;
		size_t bytes;
	} blocks[WS_JOB_BLOCKS];
};

/* How the workers' tallies make an answer. */
struct ws_answer_rule {
	const char *name;
	bool greatest; /* else their sum */
};

static inline u64 ws_answer_merge(const struct ws_answer_rule *rule, u64 a, u64 b)
{
	return rule->greatest ? max_t(u64, a, b) : a + b;
}

/* Parameters that only some workloads honour. */
#define WS_USES_CHUNK BIT(0)
#define WS_USES_ORDER BIT(1)
#define WS_USES_PRODUCERS BIT(2)
#define WS_USES_GRAPH BIT(3)

/*
 * Only setup() and the loops are required. The hooks that take a job
 * run outside the measured window, but for next_phase(); they call
 * ws_limits_poll() in every long loop, and give -EINTR when it says stop.
 */
struct ws_workload {
	const char *name;
	const struct ws_form *forms;
	u32 nr_forms;
	u32 words;     /* in a task: 1 to WS_MAX_WORDS */
	u32 groups;    /* a bit for each enum ws_group that its tasks count in */
	u64 chunk_bit; /* set in the first word of an array task, so that thieves can count it */
	struct ws_answer_rule answers[WS_MAX_ANSWERS];
	const struct ws_loops *loops;

	/* The WS_USES_* bits of this shape. */
	u32 (*uses)(const struct ws_shape *shape);

	/* Refuse what cannot run, by name, and give the bytes that setup() will allocate. */
	int (*plan)(const struct ws_config *config, const struct ws_graph *graph, u64 *bytes,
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
};

#define WS_DECLARE_WORKLOAD(name) extern const struct ws_workload ws_##name##_workload;
WS_WORKLOADS(WS_DECLARE_WORKLOAD)

extern const struct ws_workload *const ws_workloads[];
extern const u32 ws_nr_workloads;

static inline const struct ws_workload *ws_workload_of(const struct ws_shape *shape)
{
	return ws_workloads[shape->workload];
}

static inline u32 ws_shape_uses(const struct ws_shape *shape)
{
	const struct ws_workload *workload = ws_workload_of(shape);

	return workload->uses ? workload->uses(shape) : 0;
}

/* Prepare @job for its workload's setup(). @config is resolved, and outlives the job. */
void ws_job_init(struct ws_job *job, const struct ws_config *config, const struct ws_graph *graph,
		 struct ws_limits *limits);

/* The setup() of a workload whose argument is both its answer and its number of tasks. */
int ws_job_expect_items(struct ws_job *job);

/* Zeroed memory until ws_job_release(). NULL means that the guard is tripped: give -ENOMEM. */
void *__must_check ws_job_alloc(struct ws_job *job, size_t bytes);
void ws_job_release(struct ws_job *job);

#endif
