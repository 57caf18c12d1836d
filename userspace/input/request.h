/* SPDX-License-Identifier: GPL-2.0 */
/* Loading the graph that a command line names. */
#ifndef WS_GRAPH_REQUEST_H
#define WS_GRAPH_REQUEST_H

#include "workloads/graph.h"

struct ws_graph_request {
	const char *path;    /* "-" is standard input */
	const char *columns; /* "A,B" chooses an edge's two ends by name or number; may be NULL */
	u64 memory;	     /* the greatest memory limit of the runs, or 0 if there is no run */
};

/* Read the graph, which the caller frees. Says what went wrong, and returns an exit status. */
int ws_load_graph(struct ws_graph **graph, const struct ws_graph_request *request);

#endif
