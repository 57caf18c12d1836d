// SPDX-License-Identifier: GPL-2.0
/* Finds a task graph's critical path and the sizes of its tasks, and tries remedies by name. */
#include <math.h>
#include <pthread.h>

#include "stats/tasks.h"
#include "util/file.h"
#include "util/huge_pages.h"

/* Each name's gains take two schedules, so a large graph has them for fewer names. */
#define MOST_NAMES_TRIED 50
#define LEAST_NAMES_TRIED 5
#define TASKS_TRIED 50000000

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
		u32 class = 0;

		for (u64 limit = 10; costs[task] >= limit; limit *= 10)
			class ++;
		add_task(&analysis->sizes[class], costs[task]);
		add_task(&named->all, costs[task]);
		named->longest_ns = max_t(u64, named->longest_ns, costs[task]);
	}
}

static bool leads_to(const struct ws_graph *graph, u32 task, u32 next)
{
	for (u32 edge = ws_graph_starts(graph)[task]; edge < ws_graph_starts(graph)[task + 1];
	     edge++)
		if (ws_graph_targets(graph)[edge] == next)
			return true;
	return false;
}

/* From its end back, each task on the path ends just as the next one starts. */
static void walk_critical_path(struct ws_task_analysis *analysis, const u64 *starts)
{
	const struct ws_graph *graph = analysis->graph;
	u64 until = analysis->free.span_ns;
	u32 next = 0;

	for (u32 task = graph->nr_nodes; task--;) {
		const u64 ns = ws_graph_costs(graph)[task];

		if (starts[task] + ns != until || (next && !leads_to(graph, task, next)))
			continue;
		add_task(&analysis->named[analysis->names.name[task]].critical, ns);
		until = starts[task];
		next = task;
	}
}

static int compare_names(const void *left, const void *right, void *context)
{
	const struct ws_task_analysis *analysis = context;
	const struct ws_named_tasks *sides[] = { left, right };
	double shares[2];

	for (u32 i = 0; i < 2; i++)
		shares[i] = fmax((double)sides[i]->all.ns / (double)analysis->free.work_ns,
				 (double)sides[i]->critical.ns / (double)analysis->free.span_ns);
	if (shares[0] != shares[1])
		return shares[0] < shares[1] ? 1 : -1;
	return strcmp(analysis->names.text[sides[0]->name], analysis->names.text[sides[1]->name]);
}

/* Schedules that are still to be made: one for each number of workers, and then the remedies. */
struct trials {
	struct ws_task_analysis *analysis;
	u64 taken;
};

/* Each remedy's time goes in place of its gain. That of a futile one stays 0. */
static void make_trials(struct trials *trials, u64 *starts)
{
	struct ws_task_analysis *analysis = trials->analysis;
	const struct ws_worker_counts *workers = analysis->workers;
	u64 i;

	while ((i = ws_atomic_add(&trials->taken, 1) - 1) < workers->count)
		analysis->expected_ns[i] = ws_expected_ns(&(struct ws_schedule_request){
			analysis->graph, starts, workers->at[i] });
	for (; (i - workers->count) / WS_NR_REMEDIES < analysis->nr_with_gains;
	     i = ws_atomic_add(&trials->taken, 1) - 1) {
		struct ws_named_tasks *named =
			&analysis->named[(i - workers->count) / WS_NR_REMEDIES];
		const struct ws_schedule_request request = {
			analysis->graph,      starts,	   workers->at[workers->count - 1],
			analysis->names.name, named->name, (i - workers->count) % WS_NR_REMEDIES
		};

		if (request.remedy != WS_MADE_PARALLEL || named->longest_ns > WS_PIECE_NS)
			named->gains[request.remedy] = ws_expected_ns(&request);
	}
}

static u64 *allocate_starts(const struct ws_graph *graph)
{
	const size_t bytes = graph->nr_nodes * sizeof(u64);

	return ws_prefer_huge_pages(ws_need(malloc(bytes)), bytes);
}

static void *help_with_trials(void *trials)
{
	u64 *starts __free(free) = allocate_starts(((struct trials *)trials)->analysis->graph);

	make_trials(trials, starts);
	return NULL;
}

/* The schedule is no optimal one, so less work can lengthen it a little. That counts as no gain. */
static void predict(struct ws_task_analysis *analysis, u64 *starts)
{
	struct trials trials = { analysis };
	pthread_t helper;
	const int err = pthread_create(&helper, NULL, help_with_trials, &trials);

	make_trials(&trials, starts);
	if (!err)
		pthread_join(helper, NULL);
	for (u32 i = 0; i < analysis->nr_with_gains * WS_NR_REMEDIES; i++) {
		double *gain = &analysis->named[i / WS_NR_REMEDIES].gains[i % WS_NR_REMEDIES];

		*gain = *gain > 0 ?
				fmax(analysis->expected_ns[analysis->workers->count - 1] / *gain,
				     1) :
				1;
	}
}

int ws_analyze_tasks(struct ws_task_analysis **result, const struct ws_graph_request *request,
		     const struct ws_worker_counts *workers)
{
	struct ws_task_analysis *analysis = ws_need(calloc(1, sizeof(*analysis)));
	struct ws_graph_request with_names = *request;
	u64 *starts __free(free) = NULL;
	int status;

	*result = analysis;
	analysis->workers = workers;
	with_names.names = &analysis->names;
	status = ws_load_graph(&analysis->graph, &with_names);
	if (status)
		return status;

	starts = allocate_starts(analysis->graph);
	ws_schedule_make(&analysis->free, &(struct ws_schedule_request){ analysis->graph, starts });
	if (!analysis->free.work_ns)
		return ws_complain(WS_EXIT_USAGE, "%s: every cost is 0 ns, so there is no work",
				   ws_input_name(request->path));
	analysis->named = ws_need(calloc(analysis->names.count, sizeof(*analysis->named)));
	add_up(analysis);
	walk_critical_path(analysis, starts);
	qsort_r(analysis->named, analysis->names.count, sizeof(*analysis->named), compare_names,
		analysis);

	analysis->nr_with_gains =
		min_t(size_t,
		      max_t(size_t, TASKS_TRIED / analysis->graph->nr_nodes, LEAST_NAMES_TRIED),
		      min_t(size_t, analysis->names.count, MOST_NAMES_TRIED));
	predict(analysis, starts);
	return WS_EXIT_OK;
}

void ws_task_analysis_free(struct ws_task_analysis *analysis)
{
	free(analysis->named);
	ws_task_names_free(&analysis->names);
	free(analysis->graph);
	free(analysis);
}
