// SPDX-License-Identifier: GPL-2.0
/* The module's graph validator: whatever it accepts can be walked without leaving the block. */
#include "fuzz.h"
#include "workloads/graph.h"

static void ws_try(const struct ws_graph *graph, size_t size)
{
	struct ws_error error;
	const u32 *starts;

	if (ws_refused(ws_graph_check(graph, size, &error), &error))
		return;
	assert(graph->nr_nodes &&
	       size == ws_graph_bytes(graph->nr_nodes, graph->nr_edges) +
			       ws_graph_heap_bytes(graph->nr_nodes, graph->nr_roots));
	starts = ws_graph_starts(graph);
	for (u32 node = 0; node < graph->nr_nodes; node++) {
		assert(starts[node] <= starts[node + 1]);
		for (u32 edge = starts[node]; edge < starts[node + 1]; edge++)
			assert(ws_graph_targets(graph)[edge] < graph->nr_nodes);
	}
}

/* No fuzzer guesses a hash, so the input is also tried as the arrays of a sealed graph. */
static void ws_try_sealed(u8 nr_nodes, const u8 *words, size_t count)
{
	struct ws_graph *graph;
	size_t bytes;

	if (count <= nr_nodes)
		return;
	bytes = ws_graph_bytes(nr_nodes, count - nr_nodes - 1);
	graph = ws_need(calloc(1, bytes));
	graph->nr_nodes = nr_nodes;
	graph->nr_edges = count - nr_nodes - 1;
	for (size_t i = 0; i < count; i++)
		ws_graph_starts(graph)[i] = words[i] < 128 ? words[i] : words[i] | U32_MAX << 8;
	ws_graph_seal(graph);
	ws_try(graph, bytes);
	free(graph);
}

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	ws_try((const struct ws_graph *)data, size);
	if (size)
		ws_try_sealed(data[0], data + 1, size - 1);
	return 0;
}
