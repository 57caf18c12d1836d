/* SPDX-License-Identifier: GPL-2.0 */
/* Loading the graph that a command line names. */
#ifndef WS_GRAPH_REQUEST_H
#define WS_GRAPH_REQUEST_H

#include "workloads/graph.h"

struct ws_heap;

struct ws_graph_request {
	const char *path;    /* "-" is standard input */
	const char *columns; /* "A,B" chooses an edge's two ends by name or number; may be NULL */
	u64 memory;	     /* the greatest memory limit of the runs, or 0 if there is no run */

	/* If this is not NULL, a heap dump leaves its names there, for ws_heap_free(). */
	struct ws_heap **heap;

	/*
	 * A long read calls this now and then with its bytes, and at its end with an unknown @done.
	 * @total is 0 for a pipe. It may be NULL.
	 */
	void (*progress)(u64 done, u64 total);
};

/* Read the graph, which the caller frees. Says what went wrong, and returns an exit status. */
int ws_load_graph(struct ws_graph **graph, const struct ws_graph_request *request);

#endif
