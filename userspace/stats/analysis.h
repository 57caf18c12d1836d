/* SPDX-License-Identifier: GPL-2.0 */
/* The shape of a graph, and the speed-up that it allows. */
#ifndef WS_ANALYSIS_H
#define WS_ANALYSIS_H

#include "base/counters.h"
#include "input/heap/heap.h"
#include "input/stream.h"
#include "util/message.h"
#include "workloads/graph.h"

/* depths.c: how far each node of a graph is from the roots, and the speed-up that this allows. */

#define WS_NO_PARENT U32_MAX

/* A breadth-first search. A position is a node's place in its order. */
struct ws_depths {
	u32 nr_roots;
	u32 reachable;
	u32 depth;    /* the greatest distance; a root has 0 */
	u32 *firsts;  /* for each distance up to @depth + 1, the first position that has it */
	u32 *nodes;   /* by position */
	u32 *parents; /* by position: that of the node which led there, or WS_NO_PARENT */
};

/* Search from the node with the id @root or, if that is WS_UNKNOWN, from the graph's own roots. */
int ws_depths_measure(struct ws_depths *depths, const struct ws_graph *graph, u64 root);

/* Search from the graph's own roots, and from the @count nodes in @more as well. */
void ws_depths_measure_with(struct ws_depths *depths, const struct ws_graph *graph, const u32 *more,
			    u32 count);

/* Free the nodes and their parents. The bound needs neither. */
void ws_depths_forget_paths(struct ws_depths *depths);
void ws_depths_free(struct ws_depths *depths);

/*
 * The most speed-up that any marking can have on @workers, if each node takes one step. No node at
 * distance k or more can be marked in the first k steps, so marking takes at least
 * k + (nodes at distance k or more) / workers steps, for every k. WS_UNKNOWN is any number.
 */
double ws_speed_up_bound(const struct ws_depths *depths, u64 workers);

/*
 * analysis.c:
 * What limits the marking of a graph, found without running it, and in the user's own names.
 */

/* At most this many chains are reported, and as many arrays. */
#define WS_MOST_FINDINGS 3

/* A chain, or an array. Its strings are the user's text, and may hold anything. */
struct ws_obstacle {
	u32 size;	  /* the chain's depth, or the array's references */
	const char *what; /* "through Link.next", or "java.lang.Object[]" */
	const char *from; /* "the static Heap.list" */
	bool is_array;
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
	return analysis->heap && analysis->unmarked && analysis->unmarked->matters;
}

/* @root is an id, or WS_UNKNOWN. Free @analysis whatever this returns. */
int ws_analyze(struct ws_analysis *analysis, const struct ws_graph_request *request, u64 root);
void ws_analysis_free(struct ws_analysis *analysis);

#endif
