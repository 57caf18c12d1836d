// SPDX-License-Identifier: GPL-2.0
/* A breadth-first search of a graph, and the bound that follows from its levels. */
#include "stats/analysis.h"

#include <math.h>

#include "util/huge_pages.h"

/* The search prefetches for the nodes that are this far ahead of it, and twice as far. */
#define LOOK_AHEAD 8

static void visit(struct ws_depths *depths, u64 *seen, u32 node, u32 parent)
{
	if (seen[node / 64] & BIT_ULL(node % 64))
		return;
	seen[node / 64] |= BIT_ULL(node % 64);
	depths->nodes[depths->reachable] = node;
	depths->parents[depths->reachable++] = parent;
}

static void visit_levels(struct ws_depths *depths, u64 *seen, const struct ws_graph *graph)
{
	const u32 *starts = ws_graph_starts(graph), *targets = ws_graph_targets(graph);
	u32 level_end = depths->reachable;

	for (u32 at = 0; at < depths->reachable; at++) {
		const u32 node = depths->nodes[at];

		if (at == level_end) {
			depths->firsts[++depths->depth] = at;
			level_end = depths->reachable;
		}
		if (at + 2 * LOOK_AHEAD < depths->reachable) {
			__builtin_prefetch(&starts[depths->nodes[at + 2 * LOOK_AHEAD]]);
			__builtin_prefetch(&targets[starts[depths->nodes[at + LOOK_AHEAD]]]);
		}
		for (u32 edge = starts[node]; edge < starts[node + 1]; edge++)
			visit(depths, seen, targets[edge], at);
	}
	depths->firsts[depths->depth + 1] = depths->reachable;
}

/* The first @own_roots of the graph's roots count, and the @count nodes in @more. */
static void measure(struct ws_depths *depths, const struct ws_graph *graph, u32 own_roots,
		    const u32 *more, u32 count)
{
	u64 *seen = ws_need(calloc(DIV_ROUND_UP(graph->nr_nodes, 64), sizeof(*seen)));

	*depths = (struct ws_depths){};
	depths->firsts = ws_huge_table((size_t)graph->nr_nodes + 1, sizeof(u32));
	depths->nodes = ws_huge_table(graph->nr_nodes, sizeof(u32));
	depths->parents = ws_huge_table(graph->nr_nodes, sizeof(u32));

	for (u32 i = 0; i < own_roots; i++)
		visit(depths, seen, ws_graph_roots(graph)[i], WS_NO_PARENT);
	for (u32 i = 0; i < count; i++)
		visit(depths, seen, more[i], WS_NO_PARENT);
	depths->nr_roots = depths->reachable;
	visit_levels(depths, seen, graph);
	free(seen);
}

int ws_depths_measure(struct ws_depths *depths, const struct ws_graph *graph, u64 root)
{
	struct ws_error error;
	u32 first;

	*depths = (struct ws_depths){};
	if (ws_graph_find_root(graph, root, &first, &error))
		return ws_complain(WS_EXIT_USAGE, "%s", error.text);
	if (graph->nr_roots && root == WS_UNKNOWN)
		measure(depths, graph, graph->nr_roots, NULL, 0);
	else
		measure(depths, graph, 0, &first, 1);
	return WS_EXIT_OK;
}

void ws_depths_measure_with(struct ws_depths *depths, const struct ws_graph *graph, const u32 *more,
			    u32 count)
{
	measure(depths, graph, graph->nr_roots, more, count);
}

void ws_depths_forget_paths(struct ws_depths *depths)
{
	free(depths->nodes);
	free(depths->parents);
	depths->nodes = NULL;
	depths->parents = NULL;
}

void ws_depths_free(struct ws_depths *depths)
{
	ws_depths_forget_paths(depths);
	free(depths->firsts);
	depths->firsts = NULL;
}

double ws_speed_up_bound(const struct ws_depths *depths, u64 workers)
{
	const double share = workers == WS_UNKNOWN ? 0 : 1.0 / (double)workers;
	double steps = 0;

	for (u32 k = 0; k <= depths->depth; k++) {
		const double least = k + (depths->reachable - depths->firsts[k]) * share;

		steps = least > steps ? least : steps;
	}
	return fmin(depths->reachable / steps, depths->reachable);
}
