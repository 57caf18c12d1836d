/* SPDX-License-Identifier: GPL-2.0 */
/* What a task graph allows: its work, its span, and the speed-up to expect. */
#ifndef WS_STATS_TASKS_H
#define WS_STATS_TASKS_H

#include <jansson.h>

#include "config/config.h"
#include "input/tasks/tasks.h"

/*
 * schedule.c:
 * A simulated schedule. With any number of workers, each task starts as soon as it may, and some
 * number W of tasks run at each moment. P workers take W / P turns for that moment, rounded up, as
 * in Brent's theorem. Stealing's cost is a burden on the edges, as in Cilkview.
 */

/* What each task costs its queue, and how much later a stolen task starts. */
#define WS_QUEUEING_NS 10
#define WS_STEALING_NS 1000

/* W is sampled this often. The number is prime, so that no regular program keeps step with it. */
#define WS_WIDTH_SAMPLES 16381

struct ws_schedule {
	u64 work_ns;
	u64 span_ns;
	u64 free_work_ns; /* without the queue's cost */
	u64 widths[WS_WIDTH_SAMPLES + 1];
};

enum ws_remedy {
	WS_TWICE_AS_FAST,
	WS_MADE_PARALLEL,
	WS_NR_REMEDIES
};

struct ws_schedule_request {
	const struct ws_graph *graph;
	u64 *starts; /* this gets each task's start */
	bool burdened;

	/* Unless @names is NULL, apply @remedy to the tasks that have this @name there. */
	const u32 *names;
	u32 name;
	enum ws_remedy remedy;
};

void ws_schedule_make(struct ws_schedule *schedule, const struct ws_schedule_request *request);

/* How long @workers take. */
double ws_schedule_ns(const struct ws_schedule *schedule, u32 workers);

/* The lesser of @workers and work over span, for a schedule that is not burdened. */
double ws_schedule_bound(const struct ws_schedule *schedule, u32 workers);

/* The keys that a run of workload=tasks has beyond its record. @loaded may be NULL. */
json_t *ws_describe_task_run(const struct ws_config *config, const struct ws_graph *loaded);

/* task_analysis.c: the figures of wsbench analyze --tasks. */

#define WS_MOST_WORKER_COUNTS 64

/* Rising. */
struct ws_worker_counts {
	u32 at[WS_MOST_WORKER_COUNTS];
	u32 count;
};

/* Class N holds the tasks that cost less than 10^(N + 1) ns, and are in no earlier one. */
#define WS_SIZE_CLASSES 16

struct ws_task_sum {
	u64 tasks;
	u64 ns;
};

struct ws_named_tasks {
	u32 name;
	struct ws_task_sum all;
	struct ws_task_sum critical;
	double *gains; /* by remedy and then by workers: the old time over the new. May be NULL */
};

struct ws_task_analysis {
	const struct ws_worker_counts *workers;
	struct ws_graph *graph;
	struct ws_task_names names;
	struct ws_schedule free;
	struct ws_schedule burdened;
	struct ws_task_sum sizes[WS_SIZE_CLASSES];
	u32 longest; /* the task that costs most */

	/* One for each name, by falling share of the span or the work. The first have gains. */
	struct ws_named_tasks *named;
	u32 nr_with_gains;
};

/* Give *@result to ws_task_analysis_free(), whatever this returns. */
int ws_analyze_tasks(struct ws_task_analysis **result, const struct ws_graph_request *request,
		     const struct ws_worker_counts *workers);
void ws_task_analysis_free(struct ws_task_analysis *analysis);

static inline double ws_expected_speed_up(const struct ws_schedule *schedule, u32 workers)
{
	return (double)schedule->free_work_ns / ws_schedule_ns(schedule, workers);
}

#endif
