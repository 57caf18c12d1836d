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

/*
 * What each task costs its queue, and how much later a stolen task starts for each doubling of the
 * workers. Both are round figures from runs of tasks:tree on two real CPUs and 256 simulated ones.
 */
#define WS_QUEUEING_NS 20
#define WS_STEALING_NS 1000

/* Code that is made parallel is cut into pieces this long, as spreading them takes about that. */
#define WS_PIECE_NS 16000

/* W is sampled this often. The number is prime, so that no regular program keeps step with it. */
#define WS_WIDTH_SAMPLES 16381

struct ws_schedule {
	u64 work_ns;
	u64 span_ns;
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
	u32 workers; /* whose costs of queueing and stealing to count, or 0 for none */

	/* Unless @names is NULL, apply @remedy to the tasks that have this @name there. */
	const u32 *names;
	u32 name;
	enum ws_remedy remedy;
};

void ws_schedule_make(struct ws_schedule *schedule, const struct ws_schedule_request *request);

/* How long @workers take. */
double ws_schedule_ns(const struct ws_schedule *schedule, u32 workers);

/* Both steps, for the workers of @request. */
double ws_expected_ns(const struct ws_schedule_request *request);

/* The lesser of @workers and work over span, for a schedule without those costs. */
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
	u64 longest_ns;
	double gains[WS_NR_REMEDIES]; /* on the most workers: the old time over the new */
};

struct ws_task_analysis {
	const struct ws_worker_counts *workers;
	struct ws_graph *graph;
	struct ws_task_names names;
	struct ws_schedule free;
	double expected_ns[WS_MOST_WORKER_COUNTS];
	struct ws_task_sum sizes[WS_SIZE_CLASSES];

	/* One for each name, by falling share of the span or the work. The first have gains. */
	struct ws_named_tasks *named;
	u32 nr_with_gains;
};

/* Give *@result to ws_task_analysis_free(), whatever this returns. */
int ws_analyze_tasks(struct ws_task_analysis **result, const struct ws_graph_request *request,
		     const struct ws_worker_counts *workers);
void ws_task_analysis_free(struct ws_task_analysis *analysis);

/* For the number of workers at @index. */
static inline double ws_expected_speed_up(const struct ws_task_analysis *analysis, u32 index)
{
	return (double)analysis->free.work_ns / analysis->expected_ns[index];
}

#endif
