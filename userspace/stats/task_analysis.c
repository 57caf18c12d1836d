// SPDX-License-Identifier: GPL-2.0
/* Finds a task graph's critical path and the sizes of its tasks, and tries remedies by name. */
#include <math.h>
#include <pthread.h>

#include "stats/tasks.h"
#include "util/file.h"

/* Each name's gains take two schedules, so a large graph has them for fewer names. */
#define MOST_NAMES_TRIED 50
#define LEAST_NAMES_TRIED 4
#define TASKS_TRIED 20000000

/* A schedule is not simulated if it could save no more than this share of the time. */
#define NO_GAIN 0.005

static void add_task(struct ws_task_sum *sum, u64 ns)
{
	sum->tasks++;
	sum->ns += ns;
}

static void add_up(struct ws_task_analysis *analysis)
{
	const u64 *costs = ws_graph_costs(analysis->graph);

	for (u32 name = 0; name < analysis->names.count; name++)
		analysis->named[name].name = name;
	for (u32 task = 0; task < analysis->graph->nr_nodes; task++) {
		struct ws_named_tasks *named = &analysis->named[analysis->names.name[task]];
		u32 decade = 0;

		for (u64 limit = 10; costs[task] >= limit; limit *= 10)
			decade++;
		add_task(&analysis->sizes[decade], costs[task]);
		add_task(&named->all, costs[task]);
		named->longest_ns = max_t(u64, named->longest_ns, costs[task]);
	}
}

static void walk_critical_path(struct ws_task_analysis *analysis)
{
	const u32 *edges = ws_graph_starts(analysis->graph),
		  *targets = ws_graph_targets(analysis->graph);
	const u64 *ahead_ns = analysis->shape.ahead_ns;
	u32 task = 0;

	while (ahead_ns[task] != analysis->shape.span_ns)
		task++;
	for (;;) {
		const u64 ns = ws_graph_costs(analysis->graph)[task];
		u32 edge = edges[task];

		add_task(&analysis->named[analysis->names.name[task]].critical, ns);
		if (edge == edges[task + 1])
			return;
		while (ahead_ns[targets[edge]] != ahead_ns[task] - ns)
			edge++;
		task = targets[edge];
	}
}

static int compare_names(const void *left, const void *right, void *context)
{
	const struct ws_task_analysis *analysis = context;
	const struct ws_named_tasks *sides[] = { left, right };
	double shares[2];

	for (u32 i = 0; i < 2; i++)
		shares[i] = fmax((double)sides[i]->all.ns / (double)analysis->shape.work_ns,
				 (double)sides[i]->critical.ns / (double)analysis->shape.span_ns);
	if (shares[0] != shares[1])
		return shares[0] < shares[1] ? 1 : -1;
	return strcmp(analysis->names.text[sides[0]->name], analysis->names.text[sides[1]->name]);
}

/* The schedules that are to be simulated. Two threads share them. */
struct trials {
	struct trial {
		struct ws_schedule schedule;
		double *ns;
	} at[WS_MOST_WORKER_COUNTS + WS_NR_REMEDIES * MOST_NAMES_TRIED];
	u64 count;
	u64 taken;
};

static void *make_trials(void *argument)
{
	struct trials *trials = argument;
	u64 i;

	while ((i = ws_atomic_add(&trials->taken, 1) - 1) < trials->count)
		*trials->at[i].ns = ws_schedule_ns(&trials->at[i].schedule);
	return NULL;
}

static double least_ns(const struct ws_task_analysis *analysis)
{
	return (double)analysis->shape.work_ns /
	       ws_task_bound(&analysis->shape, ws_most_workers(analysis));
}

static void try_free_schedules(struct ws_task_analysis *analysis)
{
	struct ws_schedule schedule = { &analysis->shape, ws_most_workers(analysis),
					WS_FREE_STEALING };
	const double ns = ws_schedule_ns(&schedule);

	schedule.model = WS_BEST_ORDER;
	analysis->last_ns[WS_FREE_STEALING] = ns;
	analysis->last_ns[WS_BEST_ORDER] = ns * (1 - NO_GAIN) > least_ns(analysis) ?
						   ws_schedule_ns(&schedule) :
						   ns;
}

static bool may_gain(const struct ws_task_analysis *analysis, const struct ws_named_tasks *named,
		     enum ws_remedy remedy)
{
	const double share = (double)named->all.ns / least_ns(analysis);

	if (remedy == WS_TWICE_AS_FAST)
		return share / 2 > NO_GAIN;
	return share > NO_GAIN && named->longest_ns >= WS_PIECE_NS;
}

static void list_trials(struct trials *trials, struct ws_task_analysis *analysis)
{
	struct ws_schedule schedule = { &analysis->shape, .model = WS_PAID_STEALING };

	for (u32 i = 0; i < analysis->workers->count; i++) {
		schedule.workers = analysis->workers->at[i];
		trials->at[trials->count++] = (struct trial){ schedule, &analysis->expected_ns[i] };
	}

	schedule.names = analysis->names.name;
	for (u32 i = 0; i < analysis->nr_remedied * WS_NR_REMEDIES; i++) {
		struct ws_named_tasks *named = &analysis->named[i / WS_NR_REMEDIES];

		schedule.name = named->name;
		schedule.name_ns = named->all.ns;
		schedule.remedy = i % WS_NR_REMEDIES;
		if (may_gain(analysis, named, schedule.remedy))
			trials->at[trials->count++] =
				(struct trial){ schedule, &named->remedied_ns[schedule.remedy] };
	}
}

static void predict(struct ws_task_analysis *analysis)
{
	struct trials trials = {};
	pthread_t helper;
	int err;

	list_trials(&trials, analysis);
	err = pthread_create(&helper, NULL, make_trials, &trials);
	try_free_schedules(analysis);
	make_trials(&trials);
	if (!err)
		pthread_join(helper, NULL);
	analysis->last_ns[WS_PAID_STEALING] = analysis->expected_ns[analysis->workers->count - 1];
}

double ws_remedy_gain(const struct ws_task_analysis *analysis, const struct ws_named_tasks *named,
		      enum ws_remedy remedy)
{
	const double ns = named->remedied_ns[remedy];

	return ns > 0 ? fmax(analysis->last_ns[WS_PAID_STEALING] / ns, 1) : 1;
}

int ws_analyze_tasks(struct ws_task_analysis **result, const struct ws_graph_request *request,
		     const struct ws_worker_counts *workers)
{
	struct ws_task_analysis *analysis = ws_need(calloc(1, sizeof(*analysis)));
	struct ws_graph_request with_names = *request;
	int status;

	*result = analysis;
	analysis->workers = workers;
	with_names.names = &analysis->names;
	status = ws_load_graph(&analysis->graph, &with_names);
	if (status)
		return status;

	ws_task_shape_measure(&analysis->shape, analysis->graph);
	if (!analysis->shape.work_ns)
		return ws_complain(WS_EXIT_USAGE, "%s: every cost is 0 ns, so there is no work",
				   ws_input_name(request->path));
	analysis->named = ws_need(calloc(analysis->names.count, sizeof(*analysis->named)));
	add_up(analysis);
	walk_critical_path(analysis);
	qsort_r(analysis->named, analysis->names.count, sizeof(*analysis->named), compare_names,
		analysis);

	analysis->nr_remedied =
		min_t(size_t,
		      max_t(size_t, TASKS_TRIED / analysis->graph->nr_nodes, LEAST_NAMES_TRIED),
		      min_t(size_t, analysis->names.count, MOST_NAMES_TRIED));
	predict(analysis);
	return WS_EXIT_OK;
}

void ws_task_analysis_free(struct ws_task_analysis *analysis)
{
	ws_task_shape_free(&analysis->shape);
	free(analysis->named);
	ws_task_names_free(&analysis->names);
	free(analysis->graph);
	free(analysis);
}
