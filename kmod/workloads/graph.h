/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A user's directed graph, in one flat block. The tool builds it, and the same
 * bytes cross to the module.
 *
 *   struct ws_graph | u64 ids[nodes] | u32 starts[nodes + 1] | u32 targets[edges]
 *
 * The edges of node N lead to targets[starts[N]] up to targets[starts[N + 1] - 1]. An edge list's
 * nodes are numbered in the order in which its file first names them.
 *
 * A heap's nodes are in address order. It has roots of its own, and a bit for each node that says
 * whether it is an array:
 *
 *   ... | u32 roots[roots] | u32 arrays[(nodes + 31) / 32]
 *
 * A task graph has each task's cost in place of its id. A task's edges lead to those that wait for
 * it, which all have higher numbers.
 */
#ifndef WS_GRAPH_H
#define WS_GRAPH_H

#include "base/text.h"

#define WS_GRAPH_MAGIC 0x0068706172677377ULL /* "wsgraph" */
#define WS_GRAPH_VERSION 2

#define WS_GRAPH_MAX_NODES (128U << 20)
#define WS_GRAPH_MAX_EDGES (256U << 20)

/* A task of mark has 30 bits for an edge. */
#define WS_HEAP_MAX_NODES (400U << 20)
#define WS_HEAP_MAX_EDGES (1000U << 20)

/* The sum of all costs, about 104 days. A double holds it exactly. */
#define WS_GRAPH_MAX_WORK_NS BIT_ULL(53)

struct ws_graph {
	u64 magic;
	u64 version;
	u64 bytes;     /* of the whole block */
	u32 nr_roots;  /* 0 unless it is a heap */
	u32 has_costs; /* 1 if it is a task graph */
	u64 hash;      /* of all that follows it; never 0 */
	u32 nr_nodes;  /* at least 1 */
	u32 nr_edges;
	u64 ids[]; /* as the file spells them */
};

static inline u64 ws_graph_bytes(u64 nr_nodes, u64 nr_edges)
{
	return sizeof(struct ws_graph) + nr_nodes * sizeof(u64) +
	       (nr_nodes + 1 + nr_edges) * sizeof(u32);
}

/* In nanoseconds. */
static inline u64 *ws_graph_costs(const struct ws_graph *graph)
{
	return (u64 *)graph->ids;
}

static inline u32 *ws_graph_starts(const struct ws_graph *graph)
{
	return (u32 *)&graph->ids[graph->nr_nodes];
}

static inline u32 *ws_graph_targets(const struct ws_graph *graph)
{
	return ws_graph_starts(graph) + graph->nr_nodes + 1;
}

/* What a heap's block has beyond ws_graph_bytes(). */
static inline u64 ws_graph_heap_bytes(u64 nr_nodes, u64 nr_roots)
{
	return nr_roots ? (nr_roots + DIV_ROUND_UP(nr_nodes, 32)) * sizeof(u32) : 0;
}

static inline u32 *ws_graph_roots(const struct ws_graph *graph)
{
	return ws_graph_targets(graph) + graph->nr_edges;
}

static inline u32 *ws_graph_arrays(const struct ws_graph *graph)
{
	return ws_graph_roots(graph) + graph->nr_roots;
}

/* Any node of an edge list counts as an array. */
static inline bool ws_graph_is_array(const struct ws_graph *graph, u32 node)
{
	return !graph->nr_roots || ws_graph_arrays(graph)[node / 32] >> node % 32 & 1;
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
