// SPDX-License-Identifier: GPL-2.0
/* A heap dump: whatever the tool reads, the module accepts, and every edge and root has a name. */
#include "fuzz.h"
#include "input/heap/heap.h"
#include "stats/analysis.h"

static void name_everything(const struct ws_heap *heap, const struct ws_graph *graph)
{
	const u32 *starts = ws_graph_starts(graph);

	for (u32 node = 0; node < graph->nr_nodes; node++) {
		free(ws_heap_name_root(heap, graph, node));
		for (u32 edge = starts[node]; edge < starts[node + 1]; edge++) {
			assert(ws_heap_edge_key(heap, graph, node, edge));
			free(ws_heap_name_edge(heap, graph, node, edge));
		}
	}
}

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	struct ws_heap *heap;
	const struct ws_graph_request request = { .path = "input", .heap = &heap };
	FILE *file = ws_need(fmemopen((void *)data, size, "r"));
	struct ws_depths depths;
	struct ws_graph *graph;
	struct ws_error error;
	struct ws_notes notes;
	int err;

	err = ws_hprof_read(&graph, file, &request, &notes, &error);
	fclose(file);
	if (ws_refused(err, &error))
		return 0;
	err = ws_graph_check(graph, graph->bytes, &error) ?:
		      ws_depths_measure(&depths, graph, WS_UNKNOWN);
	assert(!err && ws_speed_up_bound(&depths, 2) <= 2);
	assert(depths.reachable + heap->unmarked.weakly_held + heap->unmarked.unaccounted ==
	       graph->nr_nodes);
	name_everything(heap, graph);
	ws_depths_free(&depths);
	ws_heap_free(heap);
	free(graph);
	return 0;
}
