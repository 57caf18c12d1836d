/* SPDX-License-Identifier: GPL-2.0 */
/* How far each node of a graph is from the roots, and the speed-up that this allows. */
#ifndef WS_DEPTHS_H
#define WS_DEPTHS_H

#include "base/counters.h"
#include "util/message.h"
#include "workloads/graph.h"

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

#endif
