/* SPDX-License-Identifier: GPL-2.0 */
/* What limits the marking of a graph, found without running it, and in the user's own names. */
#ifndef WS_ANALYSIS_H
#define WS_ANALYSIS_H

#include "input/heap/heap.h"
#include "input/request.h"
#include "stats/depths.h"

/* At most this many chains are reported, and as many arrays. */
#define WS_MOST_FINDINGS 3

/* A chain, or an array. Its strings are the user's text, and may hold anything. */
struct ws_obstacle {
	u32 size;	  /* the chain's depth, or the array's references */
	const char *what; /* "through Link.next", or "java.lang.Object[]" */
	const char *from; /* "the static Heap.list" */
};

struct ws_analysis {
	struct ws_graph *graph;
	struct ws_heap *heap; /* NULL for an edge list */
	struct ws_depths depths;
	struct ws_obstacle chains[WS_MOST_FINDINGS]; /* the longest first */
	struct ws_obstacle arrays[WS_MOST_FINDINGS]; /* the largest first */
	u32 nr_chains;
	u32 nr_arrays;
	u64 reachable_edges;

	/* NULL for an edge list, and if the search began at a root of the user's choice. */
	const struct ws_unmarked *unmarked;

	/* If the unaccounted objects matter: the heap with them, and its chain, if longer. */
	struct ws_depths if_live;
	struct ws_obstacle chain_if_live;
};

/* Whether the heap's shape depends on objects that may or may not be live. */
static inline bool ws_analysis_in_doubt(const struct ws_analysis *analysis)
{
	return analysis->unmarked && analysis->unmarked->matters;
}

/* @root is an id, or WS_UNKNOWN. Free @analysis whatever this returns. */
int ws_analyze(struct ws_analysis *analysis, const struct ws_graph_request *request, u64 root);
void ws_analysis_free(struct ws_analysis *analysis);

#endif
