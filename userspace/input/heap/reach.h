/* SPDX-License-Identifier: GPL-2.0 */
/* Which of a dump's objects a collector would mark, and what is known of the others. */
#ifndef WS_REACH_H
#define WS_REACH_H

#include "input/heap/heap.h"

/* The target of an edge that is to be dropped. */
#define WS_NO_NODE U32_MAX

/*
 * Return the nodes from which a collector would mark @graph, in rising order, as a new array of
 * @graph->nr_roots. Give WS_NO_NODE as their target to the edges that it would not follow, and
 * fill in @heap->unmarked. Of the graph's block, this needs only the ids and the edges.
 */
u32 *ws_heap_reach(struct ws_heap *heap, struct ws_graph *graph);

#endif
