/* SPDX-License-Identifier: GPL-2.0 */
/* The user's graph file: what was asked for, its bytes, and which format it is in. */
#ifndef WS_STREAM_H
#define WS_STREAM_H

#include "base/text.h"
#include "workloads/graph.h"

struct ws_heap;
struct ws_task_names;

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

	/* The file is a task table. It fills in the zeroed @names, unless that is NULL. */
	bool has_tasks;
	struct ws_task_names *names;
};

/* Read the graph, which the caller frees. Says what went wrong, and returns an exit status. */
int ws_load_graph(struct ws_graph **graph, const struct ws_graph_request *request);

#define WS_IGNORES_COSTS "marking ignores costs and joins; use --tasks, as in docs/tasks.md"

/* review.c: whether an edge list forks, has no cycle, and joins again in one last node. */
bool ws_looks_like_tasks(const struct ws_graph *graph);

/* formats.c: what the lines that hold no edge say: comments, and the banners of other formats. */

/*
 * Return the substance of @line, which starts at its first character that is not a blank,
 * a separator or a quote. The functions below take that.
 */
struct ws_span ws_substance(struct ws_span line);

bool ws_is_comment(struct ws_span substance);

/* The name of the format that starts with such a line, or NULL. */
const char *ws_other_format(struct ws_span substance);

/* Whether @line is a node and a list, such as "1: 2 3", "1 -> 2 3", "1 [2, 3]" or "1 2,3". */
bool ws_lists_neighbours(struct ws_span line);

/* Whether a title or a comment calls the graph undirected. */
bool ws_says_undirected(struct ws_span substance);

#endif
