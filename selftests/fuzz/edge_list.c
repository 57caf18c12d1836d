// SPDX-License-Identifier: GPL-2.0
/* Graph text: whatever the tool reads, the module accepts. */
#include "fuzz.h"
#include "graph/edge_list.h"

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	FILE *file = ws_need(fmemopen((void *)data, size, "r"));
	struct ws_graph *graph;
	struct ws_error error;
	int err;

	err = ws_edge_list_read(&graph, file, "input", &error);
	fclose(file);
	if (ws_refused(err, &error))
		return 0;
	err = ws_graph_check(graph, graph->bytes, &error);
	assert(!err);
	free(graph);
	return 0;
}
