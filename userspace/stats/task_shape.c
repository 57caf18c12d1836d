// SPDX-License-Identifier: GPL-2.0
/* The work and the span of a task graph, and what a run of it saves of them. */
#include <math.h>

#include "stats/tasks.h"
#include "util/huge_pages.h"
#include "util/json.h"
#include "util/message.h"
#include "workloads/task_graph.h"

#define LOOK_AHEAD 32

/* The waits have room for each task's depth, until they are counted. */
void ws_task_shape_measure(struct ws_task_shape *shape, const struct ws_graph *graph)
{
	const u32 *edges = ws_graph_starts(graph), *targets = ws_graph_targets(graph);
	const size_t count = graph->nr_nodes, bytes = count * (sizeof(u64) + sizeof(u32));
	u64 *ahead_ns = ws_prefer_huge_pages(ws_need(malloc(bytes)), bytes);
	u32 *depths = (u32 *)&ahead_ns[count];

	*shape = (struct ws_task_shape){ graph, ahead_ns, depths };
	for (u32 task = count; task--;) {
		u64 longest = 0;
		u32 deepest = 0;

		for (u32 edge = edges[task]; edge < edges[task + 1]; edge++) {
			const u32 soon = targets[edge - min_t(u32, edge, LOOK_AHEAD)];

			__builtin_prefetch(&ahead_ns[soon]);
			__builtin_prefetch(&depths[soon]);
			longest = max_t(u64, longest, ahead_ns[targets[edge]]);
			deepest = max_t(u32, deepest, depths[targets[edge]]);
		}
		ahead_ns[task] = longest + ws_graph_costs(graph)[task];
		depths[task] = deepest + 1;
		shape->work_ns += ws_graph_costs(graph)[task];
		shape->span_ns = max_t(u64, shape->span_ns, ahead_ns[task]);
		shape->depth = max_t(u32, shape->depth, depths[task]);
	}

	memset(shape->waits, 0, count * sizeof(*shape->waits));
	for (u32 edge = 0; edge < graph->nr_edges; edge++) {
		__builtin_prefetch(&shape->waits[targets[min_t(u32, edge + LOOK_AHEAD,
							       graph->nr_edges - 1)]]);
		shape->waits[targets[edge]]++;
	}
	for (u32 task = 0; task < count; task++) {
		shape->nr_roots += !shape->waits[task];
		shape->most_waits = max_t(u32, shape->most_waits, shape->waits[task]);
	}
}

void ws_task_shape_free(struct ws_task_shape *shape)
{
	free(shape->ahead_ns);
}

double ws_task_bound(const struct ws_task_shape *shape, u32 workers)
{
	return fmin(workers, (double)shape->work_ns / (double)shape->span_ns);
}

static void describe_graph(json_t *keys, const struct ws_graph *graph, u32 workers)
{
	static const char *const names[WS_NR_SCHEDULE_MODELS] = {
		[WS_BEST_ORDER] = "speedup_in_best_order",
		[WS_FREE_STEALING] = "speedup_if_free",
		[WS_PAID_STEALING] = "speedup_expected",
	};
	struct ws_task_shape shape;
	struct ws_schedule schedule = { &shape, workers };

	ws_task_shape_measure(&shape, graph);
	ws_json_set(keys, "work_ns", ws_json_count(shape.work_ns));
	ws_json_set(keys, "span_ns", ws_json_count(shape.span_ns));
	if (shape.work_ns)
		ws_json_set(keys, "speedup_bound", json_real(ws_task_bound(&shape, workers)));
	for (; shape.work_ns && schedule.model < WS_NR_SCHEDULE_MODELS; schedule.model++)
		ws_json_set(keys, names[schedule.model],
			    json_real((double)shape.work_ns / ws_schedule_ns(&schedule)));
	ws_task_shape_free(&shape);
}

/* work= adds to each task a time that is not known, so then nothing is. */
json_t *ws_describe_task_run(const struct ws_config *config, const struct ws_graph *loaded)
{
	json_t *keys = ws_need(json_object());
	struct ws_task_graph tasks;
	struct ws_limits limits;
	struct ws_job job;

	ws_limits_init(&limits, config->memory);
	ws_job_init(&job, ws_config_job(config), loaded, &limits);
	if (!config->work && !ws_task_graph_build(&tasks, &job))
		describe_graph(keys, tasks.graph, config->workers);
	ws_job_release(&job);
	return keys;
}
