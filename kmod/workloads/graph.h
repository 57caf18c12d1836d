/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A user's directed graph, in one flat block. The tool builds it, and the same
 * bytes cross to the module.
 *
 *   struct ws_graph | u64 ids[nodes] | u32 starts[nodes + 1] | u32 targets[edges]
 *
 * Nodes are numbered from 0 in the order in which the file first names them.
 * The edges of node N lead to targets[starts[N]] up to targets[starts[N + 1] - 1].
 */
#ifndef WS_GRAPH_H
#define WS_GRAPH_H

#include "base/text.h"

#define WS_GRAPH_MAGIC 0x0068706172677377ULL /* "wsgraph" */
#define WS_GRAPH_VERSION 1

#define WS_GRAPH_MAX_NODES (128U << 20)
#define WS_GRAPH_MAX_EDGES (256U << 20)

struct ws_graph {
	u64 magic;
	u64 version;
	u64 bytes;    /* of the whole block */
	u64 hash;     /* of all that follows it; never 0 */
	u32 nr_nodes; /* at least 1 */
	u32 nr_edges;
	u64 ids[]; /* as the file spells them */
};

static inline u64 ws_graph_bytes(u64 nr_nodes, u64 nr_edges)
{
	return sizeof(struct ws_graph) + nr_nodes * sizeof(u64) +
	       (nr_nodes + 1 + nr_edges) * sizeof(u32);
}

static inline u32 *ws_graph_starts(const struct ws_graph *graph)
{
	return (u32 *)&graph->ids[graph->nr_nodes];
}

static inline u32 *ws_graph_targets(const struct ws_graph *graph)
{
	return ws_graph_starts(graph) + graph->nr_nodes + 1;
}

/* Fill in the header of a block whose counts and arrays are complete. */
void ws_graph_seal(struct ws_graph *graph);

/* Check only the header. If it passes, @header->bytes is within the limits. */
int __must_check ws_graph_check_header(const struct ws_graph *header, struct ws_error *error);

/* Check the whole of an untrusted block of @size bytes. This may yield the CPU. */
int __must_check ws_graph_check(const struct ws_graph *graph, size_t size, struct ws_error *error);

/* Find the node whose id is @root, or the first node if @root is WS_UNKNOWN. This may yield. */
int __must_check ws_graph_find_root(const struct ws_graph *graph, u64 root, u32 *node,
				    struct ws_error *error);

#endif
