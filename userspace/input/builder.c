// SPDX-License-Identifier: GPL-2.0
/*
 * Numbering a graph's nodes, and sorting its edges by their source.
 *
 * The ids go straight into the block that becomes the graph, and the hash table
 * holds only node numbers, so nothing large is ever held twice. A look-up then
 * misses the cache twice, which is why ids are looked up in prefetched batches.
 */
#include "base/random.h"
#include "input/reader.h"
#include "util/huge_pages.h"
#include "util/message.h"

/*
 * An empty slot is 0. Otherwise these low bits hold a node's number plus 1, and the bits
 * above them hold a tag from the hash of its id.
 */
#define WS_SLOT_NODE (2 * WS_GRAPH_MAX_NODES - 1)

/* Most files list a node's edges together, so storing their source once halves the memory. */
#define WS_END_IS_SOURCE (1U << 31)

#define WS_FIRST_SLOTS 1024
#define WS_LOOK_AHEAD 16

static u32 ws_slot_tag(u64 hash)
{
	return hash >> 32 & ~WS_SLOT_NODE;
}

/* From position *@at on, the first slot that is empty or has the tag of @hash. */
static inline u32 *ws_builder_probe(const struct ws_builder *builder, u64 hash, size_t *at)
{
	for (;; ++*at) {
		u32 *slot = &builder->slots[*at & (builder->nr_slots - 1)];

		if (!*slot || (*slot & ~WS_SLOT_NODE) == ws_slot_tag(hash))
			return slot;
	}
}

/* The slot that holds @id, or the empty one where it belongs. It is not before position @at. */
static inline u32 *ws_builder_slot(const struct ws_builder *builder, u64 id, u64 hash, size_t at)
{
	for (;; at++) {
		u32 *slot = ws_builder_probe(builder, hash, &at);

		if (!*slot || builder->graph->ids[(*slot & WS_SLOT_NODE) - 1] == id)
			return slot;
	}
}

static u32 *ws_builder_home(const struct ws_builder *builder, u64 hash)
{
	return &builder->slots[hash & (builder->nr_slots - 1)];
}

static size_t ws_builder_node_capacity(const struct ws_builder *builder)
{
	return builder->nr_slots / 4 * 3;
}

static void ws_builder_grow_nodes(struct ws_builder *builder)
{
	u32 nr_nodes = builder->graph ? builder->graph->nr_nodes : 0;
	struct ws_graph *graph;
	size_t bytes;

	free(builder->slots);
	builder->nr_slots = max_t(size_t, 2 * builder->nr_slots, WS_FIRST_SLOTS);
	bytes = builder->nr_slots * sizeof(*builder->slots);
	builder->slots = ws_prefer_huge_pages(ws_need(calloc(1, bytes)), bytes);
	bytes = sizeof(*graph) + ws_builder_node_capacity(builder) * sizeof(u64);
	graph = ws_prefer_huge_pages(ws_need(realloc(builder->graph, bytes)), bytes);
	builder->graph = graph;
	graph->nr_nodes = nr_nodes;

	for (u32 node = 0; node < nr_nodes; node++) {
		u64 ahead = graph->ids[min_t(u32, node + WS_LOOK_AHEAD, nr_nodes - 1)];
		u64 hash = ws_mix(graph->ids[node]);

		__builtin_prefetch(ws_builder_home(builder, ws_mix(ahead)));
		*ws_builder_slot(builder, graph->ids[node], hash, hash) = ws_slot_tag(hash) |
									  (node + 1);
	}
}

/* Make room for a batch, even if all its ids are new. */
static void ws_builder_reserve(struct ws_builder *builder)
{
	if (builder->nr_ends + WS_BUILDER_BATCH > builder->ends_capacity) {
		builder->ends_capacity = 2 * builder->ends_capacity + WS_BUILDER_BATCH;
		builder->ends = ws_need(reallocarray(builder->ends, builder->ends_capacity,
						     sizeof(*builder->ends)));
	}
	if (!builder->graph ||
	    builder->graph->nr_nodes + WS_BUILDER_BATCH > ws_builder_node_capacity(builder))
		ws_builder_grow_nodes(builder);
}

static void ws_builder_append(struct ws_builder *builder, u32 node, bool is_source)
{
	if (is_source) {
		node |= WS_END_IS_SOURCE;
		if (node == builder->last_source)
			return;
		builder->last_source = node;
	}
	builder->ends[builder->nr_ends++] = node;
}

static int ws_builder_flush(struct ws_builder *builder)
{
	u32 count = builder->nr_pending;
	u64 hashes[WS_BUILDER_BATCH];
	size_t positions[WS_BUILDER_BATCH];
	struct ws_graph *graph;

	if (builder->nr_edges + count / 2 > builder->max_edges)
		return -E2BIG;
	ws_builder_reserve(builder);
	graph = builder->graph;
	for (u32 i = 0; i < count; i++) {
		hashes[i] = ws_mix(builder->pending[i]);
		positions[i] = hashes[i];
		__builtin_prefetch(ws_builder_home(builder, hashes[i]));
	}
	for (u32 i = 0; i < count; i++) {
		u32 slot = *ws_builder_probe(builder, hashes[i], &positions[i]);

		if (slot)
			__builtin_prefetch(&graph->ids[(slot & WS_SLOT_NODE) - 1]);
	}
	for (u32 i = 0; i < count; i++) {
		u32 *slot = ws_builder_slot(builder, builder->pending[i], hashes[i], positions[i]);

		if (!*slot) {
			if (graph->nr_nodes == builder->max_nodes)
				return -E2BIG;
			graph->ids[graph->nr_nodes++] = builder->pending[i];
			*slot = ws_slot_tag(hashes[i]) | graph->nr_nodes;
		}
		ws_builder_append(builder, (*slot & WS_SLOT_NODE) - 1, i % 2 == 0);
	}
	builder->nr_edges += count / 2;
	builder->nr_pending = 0;
	if (builder->max_bytes &&
	    ws_graph_bytes(graph->nr_nodes, builder->nr_edges) > builder->max_bytes)
		return -EFBIG;
	return 0;
}

int ws_builder_add(struct ws_builder *builder, u64 source, u64 target)
{
	builder->pending[builder->nr_pending++] = source;
	builder->pending[builder->nr_pending++] = target;
	return builder->nr_pending == WS_BUILDER_BATCH ? ws_builder_flush(builder) : 0;
}

/* A counting sort that keeps each node's edges in the file's order. */
static void ws_sort_edges(struct ws_graph *graph, const u32 *ends, size_t nr_ends)
{
	u32 *starts = ws_graph_starts(graph), *targets = ws_graph_targets(graph);
	/* Each node's next edge goes here. In the end, that is where its edges stop. */
	u32 *next = starts + 1;
	u32 source = 0, total = 0;

	memset(starts, 0, ((size_t)graph->nr_nodes + 1) * sizeof(*starts));
	for (size_t i = 0; i < nr_ends; i++) {
		if (ends[i] & WS_END_IS_SOURCE)
			source = ends[i++] & ~WS_END_IS_SOURCE;
		next[source]++;
	}
	for (u32 node = 0; node < graph->nr_nodes; node++) {
		u32 degree = next[node];

		next[node] = total;
		total += degree;
	}
	for (size_t i = 0; i < nr_ends; i++) {
		size_t ahead = min_t(size_t, i + 2 * (size_t)WS_LOOK_AHEAD, nr_ends - 1);

		if (ends[ahead] & WS_END_IS_SOURCE)
			__builtin_prefetch(&next[ends[ahead] & ~WS_END_IS_SOURCE]);
		if (ends[i] & WS_END_IS_SOURCE)
			source = ends[i++] & ~WS_END_IS_SOURCE;
		targets[next[source]++] = ends[i];
	}
}

int ws_builder_finish(struct ws_builder *builder, struct ws_graph **graph)
{
	int err = ws_builder_flush(builder);
	struct ws_graph *whole;

	if (err)
		return err;
	free(builder->slots);
	builder->slots = NULL;
	whole = ws_need(realloc(builder->graph,
				ws_graph_bytes(builder->graph->nr_nodes, builder->nr_edges)));
	builder->graph = NULL;
	whole->nr_roots = 0;
	whole->has_costs = 0;
	whole->nr_edges = builder->nr_edges;
	ws_sort_edges(whole, builder->ends, builder->nr_ends);
	ws_graph_seal(whole);
	*graph = whole;
	return 0;
}

void ws_builder_release(struct ws_builder *builder)
{
	free(builder->graph);
	free(builder->slots);
	free(builder->ends);
}
