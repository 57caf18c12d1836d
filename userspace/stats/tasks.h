/* SPDX-License-Identifier: GPL-2.0 */
/* What a task graph allows: its work, its span, and the speed-up to expect. */
#ifndef WS_STATS_TASKS_H
#define WS_STATS_TASKS_H

#include <jansson.h>

#include "config/config.h"
#include "input/tasks/tasks.h"

/* task_shape.c */

struct ws_task_shape {
	const struct ws_graph *graph;
	u64 *ahead_ns; /* by task: the cost of the longest path that starts with it */
	u32 *waits;    /* by task: how many it waits for */
	u64 work_ns;
	u64 span_ns;
	u32 depth; /* the most tasks on a path */
	u32 nr_roots;
	u32 most_waits;
};

void ws_task_shape_measure(struct ws_task_shape *shape, const struct ws_graph *graph);
void ws_task_shape_free(struct ws_task_shape *shape);

/* The lesser of @workers and work over span. */
double ws_task_bound(const struct ws_task_shape *shape, u32 workers);

/* The keys that a run of workload=tasks has beyond its record. @loaded may be NULL. */
json_t *ws_describe_task_run(const struct ws_config *config, const struct ws_graph *loaded);

/*
 * schedule.c:
 * Quick simulations, with no queue and no machine. Under work stealing, a worker runs its newest
 * task, and a thief takes the older half of a victim's.
 */

enum ws_schedule_model {
	WS_BEST_ORDER, /* a scheduler that costs nothing, and puts the critical path first */
	WS_FREE_STEALING,
	WS_PAID_STEALING,
	WS_NR_SCHEDULE_MODELS
};

/*
 * What it costs to queue a task and, for each doubling of the workers, to steal, to wake a worker
 * that has slept long, and to pass on a join's count. They are round figures, fitted to runs of
 * workload=tasks on the simulated machine "large".
 */
#define WS_QUEUEING_NS 20
#define WS_STEALING_NS 100
#define WS_WAKING_NS 3200
#define WS_TRANSFER_NS 30

/* Code that is made parallel is cut into pieces of about this length, or longer. */
#define WS_PIECE_NS 16000

enum ws_remedy {
	WS_TWICE_AS_FAST,
	WS_MADE_PARALLEL,
	WS_NR_REMEDIES
};

struct ws_schedule {
	const struct ws_task_shape *shape;
	u32 workers;
	enum ws_schedule_model model;

	/* Unless @names is NULL, stealing applies @remedy to the tasks with this @name there. */
	const u32 *names;
	u32 name;
	u64 name_ns; /* their work */
	enum ws_remedy remedy;
};

double ws_schedule_ns(const struct ws_schedule *schedule);

/* task_analysis.c: the figures of wsbench analyze --tasks. */

#define WS_MOST_WORKER_COUNTS 64

/* Rising. */
struct ws_worker_counts {
	u32 at[WS_MOST_WORKER_COUNTS];
	u32 count;
};

/* Decade N holds the tasks that cost less than 10^(N + 1) ns, and are in no earlier one. */
#define WS_DECADES 16

struct ws_task_sum {
	u64 tasks;
	u64 ns;
};

struct ws_named_tasks {
	u32 name;
	struct ws_task_sum all;
	struct ws_task_sum critical;
	u64 longest_ns;

	/* On the most workers, or 0 if that would change nothing. */
	double remedied_ns[WS_NR_REMEDIES];
};

struct ws_task_analysis {
	const struct ws_worker_counts *workers;
	struct ws_graph *graph;
	struct ws_task_names names;
	struct ws_task_shape shape;
	struct ws_task_sum sizes[WS_DECADES];
	double expected_ns[WS_MOST_WORKER_COUNTS];
	double last_ns[WS_NR_SCHEDULE_MODELS]; /* on the most workers */

	/* One for each name, by falling share of the span or the work. The first have remedies. */
	struct ws_named_tasks *named;
	u32 nr_remedied;
};

/* Give *@result to ws_task_analysis_free(), whatever this returns. */
int ws_analyze_tasks(struct ws_task_analysis **result, const struct ws_graph_request *request,
		     const struct ws_worker_counts *workers);
void ws_task_analysis_free(struct ws_task_analysis *analysis);

static inline u32 ws_most_workers(const struct ws_task_analysis *analysis)
{
	return analysis->workers->at[analysis->workers->count - 1];
}

/* For the number of workers at @index. */
static inline double ws_expected_speed_up(const struct ws_task_analysis *analysis, u32 index)
{
	return (double)analysis->shape.work_ns / analysis->expected_ns[index];
}

/* The old time over the new. Less work can lengthen a schedule a little, which is no gain. */
double ws_remedy_gain(const struct ws_task_analysis *analysis, const struct ws_named_tasks *named,
		      enum ws_remedy remedy);

#endif
