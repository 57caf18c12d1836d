// SPDX-License-Identifier: GPL-2.0
/* wsbench graph: turn a user's graph into what the module's graph file takes. */
#include "commands/table.h"
#include "input/stream.h"
#include "util/file.h"

static int graph_command(const struct ws_args *args)
{
	struct ws_graph_request request = ws_args_backend(args, 0).graph;
	struct ws_graph *graph;
	int status = ws_args_graph_file(args, &request);

	if (status)
		return status;
	if (isatty(STDOUT_FILENO))
		return ws_complain(WS_EXIT_USAGE,
				   "the graph is not text: add > /sys/module/wsbench/graph");
	status = ws_load_graph(&graph, &request);
	if (status)
		return status;

	if (ws_write_all(STDOUT_FILENO, graph, graph->bytes))
		ws_note("%u nodes, %u edges, hash 0x%016llx", graph->nr_nodes, graph->nr_edges,
			graph->hash);
	else
		status = ws_complain(WS_EXIT_UNABLE, "cannot write the graph: %m");
	free(graph);
	return status;
}

const struct ws_command ws_graph_command = {
	.name = "graph",
	.operands = { "FILE | --tasks FILE", 0, 1 },
	.summary = "encode a graph, a heap dump or tasks for the module, to use without the tool",
	.details = "  wsbench graph edges.txt > /sys/module/wsbench/graph\n"
		   "  echo start workload=mark > /sys/module/wsbench/control",
	.options = { &ws_option_tasks, &ws_option_columns },
	.run = graph_command,
};
