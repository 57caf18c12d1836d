// SPDX-License-Identifier: GPL-2.0
/* Loading the graph that a command line names. */
#include "graph/edge_list.h"
#include "graph/request.h"
#include "util/message.h"

int ws_load_graph(struct ws_graph **graph, const struct ws_graph_request *request)
{
	struct ws_error error;
	int err;

	err = ws_edge_list_load(graph, request->path, &error);
	if (err)
		return ws_complain(err == -ENOMEM ? WS_EXIT_UNABLE : WS_EXIT_USAGE, "%s",
				   error.text);
	return WS_EXIT_OK;
}
