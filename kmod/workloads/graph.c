// SPDX-License-Identifier: GPL-2.0
/* Sealing and checking a graph. Once it passes, no walk of its edges can leave the block. */
#include "workloads/graph.h"
#include "base/counters.h"
#include "base/random.h"

#define WS_GRAPH_STRIDE (64 << 10)

static inline void ws_graph_poll(u64 step)
{
	if (unlikely(!(step % WS_GRAPH_STRIDE)) && ws_should_yield())
		ws_yield();
}

static u64 ws_graph_hash(const struct ws_graph *graph)
{
	size_t skipped = offsetof(struct ws_graph, nr_nodes);
	const u32 *words = (const u32 *)((const char *)graph + skipped);
	u64 count = (graph->bytes - skipped) / sizeof(*words);
	u64 hash = count + graph->has_costs;

	for (u64 i = 0; i < count; i++) {
		hash = rol64((hash ^ words[i]) * 0x9e3779b97f4a7c15ULL, 29);
		ws_graph_poll(i);
	}
	return max_t(u64, ws_mix(hash), 1);
}

static u64 ws_graph_size(const struct ws_graph *graph)
{
	return ws_graph_bytes(graph->nr_nodes, graph->nr_edges) +
	       ws_graph_heap_bytes(graph->nr_nodes, graph->nr_roots);
}

void ws_graph_seal(struct ws_graph *graph)
{
	graph->magic = WS_GRAPH_MAGIC;
	graph->version = WS_GRAPH_VERSION;
	graph->bytes = ws_graph_size(graph);
	graph->hash = ws_graph_hash(graph);
}

int ws_graph_check_header(const struct ws_graph *header, struct ws_error *error)
{
	const u32 most_nodes = header->nr_roots ? WS_HEAP_MAX_NODES : WS_GRAPH_MAX_NODES;
	const u32 most_edges = header->nr_roots ? WS_HEAP_MAX_EDGES : WS_GRAPH_MAX_EDGES;

	if (header->magic != WS_GRAPH_MAGIC)
		return ws_fail(error, -EINVAL,
			       "graph: not in the module's form; use wsbench run --graph FILE");
	if (header->version != WS_GRAPH_VERSION)
		return ws_fail(error, -EPROTO,
			       "graph: version %llu, not %u; build the tool and module together",
			       header->version, WS_GRAPH_VERSION);
	if (!header->nr_nodes || header->nr_nodes > most_nodes)
		return ws_fail(error, -EINVAL, "graph: %u nodes; must be from 1 to %uM",
			       header->nr_nodes, most_nodes >> 20);
	if (header->nr_roots > header->nr_nodes)
		return ws_fail(error, -EINVAL, "graph: %u roots among only %u nodes",
			       header->nr_roots, header->nr_nodes);
	if (header->has_costs > !header->nr_roots)
		return ws_fail(error, -EINVAL, "graph: it is of no known kind");
	if (header->nr_edges > most_edges)
		return ws_fail(error, -EINVAL, "graph: %u edges; must be at most %uM",
			       header->nr_edges, most_edges >> 20);
	if (header->bytes != ws_graph_size(header))
		return ws_fail(error, -EINVAL, "graph: %u nodes and %u edges are not %llu bytes",
			       header->nr_nodes, header->nr_edges, header->bytes);
	return 0;
}

static int ws_graph_check_edges(const struct ws_graph *graph, struct ws_error *error)
{
	const u32 *starts = ws_graph_starts(graph);
	const u32 *targets = ws_graph_targets(graph);

	if (starts[0] || starts[graph->nr_nodes] != graph->nr_edges)
		return ws_fail(error, -EINVAL, "graph: the edge lists do not cover its %u edges",
			       graph->nr_edges);
	for (u32 node = 0; node < graph->nr_nodes; node++) {
		if (starts[node] > starts[node + 1])
			return ws_fail(error, -EINVAL,
				       "graph: the edge list of node %u ends before it starts",
				       node);
		ws_graph_poll(node);
	}
	for (u32 edge = 0; edge < graph->nr_edges; edge++) {
		if (targets[edge] >= graph->nr_nodes)
			return ws_fail(error, -EINVAL, "graph: edge %u leads to node %u of only %u",
				       edge, targets[edge], graph->nr_nodes);
		ws_graph_poll(edge);
	}
	for (u32 i = 0; i < graph->nr_roots; i++) {
		if (ws_graph_roots(graph)[i] >= graph->nr_nodes)
			return ws_fail(error, -EINVAL, "graph: root %u is node %u of only %u", i,
				       ws_graph_roots(graph)[i], graph->nr_nodes);
		ws_graph_poll(i);
	}
	return 0;
}

/* If every edge leads forward, no task waits for ever. */
static int ws_graph_check_tasks(const struct ws_graph *graph, struct ws_error *error)
{
	const u32 *starts = ws_graph_starts(graph);
	u64 work_ns = 0;

	for (u32 task = 0; task < graph->nr_nodes; task++) {
		if (ws_graph_costs(graph)[task] > WS_GRAPH_MAX_WORK_NS - work_ns)
			return ws_fail(error, -EINVAL, "graph: its tasks cost over 2^53 ns in all");
		work_ns += ws_graph_costs(graph)[task];
		for (u32 edge = starts[task]; edge < starts[task + 1]; edge++) {
			if (ws_graph_targets(graph)[edge] <= task)
				return ws_fail(error, -EINVAL, "graph: edge %u leads backwards",
					       edge);
			ws_graph_poll(edge);
		}
		ws_graph_poll(task);
	}
	return 0;
}

int ws_graph_check(const struct ws_graph *graph, size_t size, struct ws_error *error)
{
	int err;

	if (size < sizeof(*graph))
		return ws_fail(error, -EINVAL, "graph: %zu bytes are too few for a header", size);
	err = ws_graph_check_header(graph, error);
	if (err)
		return err;
	if (size != graph->bytes)
		return ws_fail(error, -EINVAL, "graph: %zu bytes, but its header says %llu", size,
			       graph->bytes);
	err = ws_graph_check_edges(graph, error);
	if (!err && graph->has_costs)
		err = ws_graph_check_tasks(graph, error);
	if (err)
		return err;
	if (graph->hash != ws_graph_hash(graph))
		return ws_fail(error, -EINVAL, "graph: its hash does not match; send it again");
	return 0;
}

int ws_graph_find_root(const struct ws_graph *graph, u64 root, u32 *node, struct ws_error *error)
{
	for (u32 i = 0; i < graph->nr_nodes; i++) {
		if (root == WS_UNKNOWN || graph->ids[i] == root) {
			*node = i;
			return 0;
		}
		ws_graph_poll(i);
	}
	return ws_fail(error, -EINVAL, "root=%llu: no such node in the graph; its first is %llu",
		       root, graph->ids[0]);
}
