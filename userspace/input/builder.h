/* SPDX-License-Identifier: GPL-2.0 */
/* Building a graph from edges that come in any order, between nodes with any 64-bit ids. */
#ifndef WS_BUILDER_H
#define WS_BUILDER_H

#include "workloads/graph.h"

#define WS_BUILDER_BATCH 256

/* The caller zeroes a builder and sets its three limits, which must not pass those of a graph. */
struct ws_builder {
	u32 max_nodes;
	u32 max_edges;
	u64 max_bytes; /* of the finished graph; 0 sets no limit */

	struct ws_graph *graph; /* so far, only nr_nodes and the ids */
	u32 *slots;		/* a hash table from id to node */
	size_t nr_slots;
	u32 *ends; /* each edge's target, after its source if the last edge had another */
	size_t nr_ends;
	size_t ends_capacity;
	u32 nr_edges;
	u32 last_source;	       /* as it stands in @ends */
	u64 pending[WS_BUILDER_BATCH]; /* ids that are yet to be looked up */
	u32 nr_pending;
};

/* These two give -E2BIG for too many nodes or edges, or -EFBIG for too many bytes. */
int __must_check ws_builder_add(struct ws_builder *builder, u64 source, u64 target);

/* Finish a graph that has at least one edge. The caller gives the sealed @graph to free(). */
int __must_check ws_builder_finish(struct ws_builder *builder, struct ws_graph **graph);

void ws_builder_release(struct ws_builder *builder);

#endif
