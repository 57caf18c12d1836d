/* SPDX-License-Identifier: GPL-2.0 */
/* A job is one workload in one run: its parameters, its data and the answers that it expects. */
#ifndef WS_JOB_H
#define WS_JOB_H

#include "base/limits.h"
#include "task/latency.h"
#include "task/shape.h"

#define WS_MAX_ANSWERS 4
#define WS_MAX_PHASES 4
#define WS_JOB_BLOCKS 16

struct ws_graph;
struct ws_workload;

enum ws_order {
	WS_ORDER_DEPTH,
	WS_ORDER_BREADTH
};

enum ws_chunking_kind {
	WS_CHUNKING_TAIL,
	WS_CHUNKING_FANOUT
};

/* The parameters of a run that a workload may depend on. None of them names a queue. */
struct ws_job_params {
	const struct ws_workload *workload;
	struct ws_shape shape;
	u32 workers;
	u32 producers;
	u64 chunk;
	enum ws_chunking_kind chunking;
	enum ws_order order;
	u64 seed;
	u64 root;
	bool full_check;
};

struct ws_job {
	struct ws_job_params params;
	const struct ws_workload *workload;
	const struct ws_shape *shape;
	const struct ws_graph *graph;
	struct ws_limits *limits;

	/* The workload's setup() sets these. An answer that it leaves unknown is not compared. */
	void *state;
	u64 first; /* for ws_seed_first(); otherwise it is the shape's argument, or 0 */
	u64 expected[WS_MAX_ANSWERS];
	u64 expected_tasks;
	u64 backlog; /* about how many tasks pile up in a LIFO queue, if that is a great many */
	const char *phases[WS_MAX_PHASES]; /* one phase, "run", unless setup() names others */
	u32 nr_phases;
	struct ws_latencies latencies;

	/* The memory that ws_job_alloc() has given out, and the nodes over which it is spread. */
	u64 nodes;
	u32 nr_blocks;
	struct {
		void *memory;
		size_t bytes;
	} blocks[WS_JOB_BLOCKS];
};

/* Prepare @job for its workload's setup(). @graph may be NULL. */
void ws_job_init(struct ws_job *job, struct ws_job_params params, const struct ws_graph *graph,
		 struct ws_limits *limits);

/* The setup() of a workload whose argument is both its answer and its number of tasks. */
int ws_job_expect_items(struct ws_job *job);

/*
 * Zeroed memory that lasts until ws_job_release(). After NULL the run is stopping: give -ENOMEM.
 * The simulator reports its lines under @name, such as "workload: mark bits".
 */
void *__must_check ws_job_alloc(struct ws_job *job, size_t bytes, const char *name);
void ws_job_release(struct ws_job *job);

#endif
