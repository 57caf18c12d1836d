// SPDX-License-Identifier: GPL-2.0
/* Scheduling a task graph without running it. tasks.h describes the model. */
#include <math.h>

#include "stats/tasks.h"
#include "util/json.h"
#include "util/message.h"
#include "workloads/task_graph.h"

/* Each task that a worker offers to thieves holds it up for this long. */
#define OFFERING_NS 20

#define LOOK_AHEAD 32

/* A task as it is scheduled: so many @pieces side by side, each of @ns. */
struct shape {
	u64 ns;
	u64 pieces;
};

static inline struct shape shape_of(const struct ws_schedule_request *request, u32 task)
{
	struct shape shape = { ws_graph_costs(request->graph)[task], 1 };

	if (request->names && request->names[task] == request->name) {
		if (request->remedy == WS_TWICE_AS_FAST) {
			shape.ns /= 2;
		} else if (shape.ns > WS_PIECE_NS) {
			shape.pieces = DIV_ROUND_UP(shape.ns, WS_PIECE_NS);
			shape.ns = DIV_ROUND_UP(shape.ns, shape.pieces);
		}
	}
	shape.ns += request->workers ? WS_QUEUEING_NS : 0;
	return shape;
}

/*
 * A worker goes on with the last of the tasks that wait for its own. The others are stolen, and
 * since a thief takes half, they spread in a number of steps that grows as their logarithm.
 */
static void find_starts(struct ws_schedule *schedule, const struct ws_schedule_request *request)
{
	const struct ws_graph *graph = request->graph;
	const u32 *edges = ws_graph_starts(graph), *targets = ws_graph_targets(graph);
	u64 *starts = memset(request->starts, 0, graph->nr_nodes * sizeof(*starts));
	const u64 steal_ns = request->workers > 1 ? WS_STEALING_NS * fls64(request->workers - 1) :
						    0;
	const u32 final = graph->nr_edges - 1;
	u64 work_ns = 0, span_ns = 0;

	for (u32 task = 0; task < graph->nr_nodes; task++) {
		const struct shape shape = shape_of(request, task);
		const u64 end = starts[task] + shape.ns;
		const u32 last = edges[task + 1];

		work_ns += shape.ns * shape.pieces;
		span_ns = max_t(u64, span_ns, end);
		for (u32 edge = edges[task]; edge < last; edge++) {
			const u64 offered = edge - edges[task];
			u64 ready = end;

			__builtin_prefetch(&starts[targets[min_t(u32, edge + LOOK_AHEAD, final)]],
					   1);
			if (steal_ns)
				ready += offered * OFFERING_NS +
					 (edge + 1 < last) * steal_ns * fls64(offered + 1);
			starts[targets[edge]] = max_t(u64, starts[targets[edge]], ready);
		}
	}
	*schedule = (struct ws_schedule){ work_ns, span_ns };
}

void ws_schedule_make(struct ws_schedule *schedule, const struct ws_schedule_request *request)
{
	u64 *widths = schedule->widths;
	double scale;

	find_starts(schedule, request);
	if (request->workers == 1)
		return;
	scale = (double)WS_WIDTH_SAMPLES / (double)max_t(u64, schedule->span_ns, 1);
	for (u32 task = 0; task < request->graph->nr_nodes; task++) {
		const struct shape shape = shape_of(request, task);
		const s64 start = request->starts[task], end = start + shape.ns;
		const u32 first = (u32)(2 * scale * (double)start + 1) / 2;
		const u32 beyond = (u32)(2 * scale * (double)end + 1) / 2;

		if (first != beyond) {
			widths[first] += shape.pieces;
			widths[beyond] -= shape.pieces;
		}
	}
	for (u32 i = 1; i < WS_WIDTH_SAMPLES; i++)
		widths[i] += widths[i - 1];
}

/* Samples could miss a burst of short tasks, so they give only the idle time, and not the work. */
double ws_schedule_ns(const struct ws_schedule *schedule, u32 workers)
{
	const double span_ns = (double)schedule->span_ns, work_ns = (double)schedule->work_ns;
	u64 idle = 0;

	if (workers == 1)
		return work_ns;
	for (u32 i = 0; i < WS_WIDTH_SAMPLES; i++) {
		const u64 width = schedule->widths[i];

		idle += width ? workers - 1 - (width - 1) % workers : workers;
	}
	return fmax((work_ns + span_ns * (double)idle / WS_WIDTH_SAMPLES) / workers, span_ns);
}

double ws_expected_ns(const struct ws_schedule_request *request)
{
	struct ws_schedule *schedule __free(free) = ws_need(malloc(sizeof(*schedule)));

	ws_schedule_make(schedule, request);
	return ws_schedule_ns(schedule, request->workers);
}

double ws_schedule_bound(const struct ws_schedule *schedule, u32 workers)
{
	return fmin(workers, (double)schedule->work_ns / (double)schedule->span_ns);
}

static void describe_graph(json_t *keys, const struct ws_graph *graph, u32 workers)
{
	struct ws_schedule *schedule __free(free) = ws_need(malloc(sizeof(*schedule)));
	u64 *starts __free(free) = ws_need(calloc(graph->nr_nodes, sizeof(*starts)));
	double work_ns;

	ws_schedule_make(schedule, &(struct ws_schedule_request){ graph, starts });
	ws_json_set(keys, "work_ns", ws_json_count(schedule->work_ns));
	ws_json_set(keys, "span_ns", ws_json_count(schedule->span_ns));
	if (!schedule->work_ns)
		return;
	ws_json_set(keys, "speedup_bound", json_real(ws_schedule_bound(schedule, workers)));
	work_ns = (double)schedule->work_ns;
	ws_json_set(keys, "speedup_if_free",
		    json_real(work_ns / ws_schedule_ns(schedule, workers)));
	ws_json_set(keys, "speedup_expected",
		    json_real(work_ns / ws_expected_ns(&(struct ws_schedule_request){ graph, starts,
										      workers })));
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
