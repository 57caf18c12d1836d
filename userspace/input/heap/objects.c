// SPDX-License-Identifier: GPL-2.0
/* From logged objects to a graph: sort the ids, count the edges, and look their targets up. */
#include "input/heap/objects.h"

#include "util/huge_pages.h"

#define DIGIT_BITS 11

/* The directory has about one entry for this many objects. */
#define OBJECTS_AN_ENTRY 4

/* A look-up misses the cache twice, so this many are prefetched together. */
#define BATCH 128

/* Sorted ids, and for each range of addresses the first node in it. */
struct index {
	const u64 *ids;
	u32 count;
	u32 shift;
	u32 *directory;
};

struct head {
	const u8 *at;
	u64 id;
	u32 edges;
	bool array;
};

static void next_head(struct head *head)
{
	u64 rest;

	head->id = ws_log_next_id(&head->at, head->id);
	rest = ws_log_next(&head->at);
	head->edges = rest >> 1;
	head->array = rest & 1;
}

/* One pass of a radix sort. */
static void distribute(const u64 *from, u64 *to, u32 count, u32 shift)
{
	u32 next[1 << DIGIT_BITS] = {}, total = 0;

	for (u32 i = 0; i < count; i++)
		next[(from[i] >> shift) % ARRAY_SIZE(next)]++;
	for (size_t digit = 0; digit < ARRAY_SIZE(next); digit++) {
		const u32 size = next[digit];

		next[digit] = total;
		total += size;
	}
	for (u32 i = 0; i < count; i++)
		to[next[(from[i] >> shift) % ARRAY_SIZE(next)]++] = from[i];
}

/* Sort by the bits in which the ids differ. The space after them is free for now. */
static void sort_ids(const struct ws_objects *objects, u64 *ids, u64 *spare)
{
	struct head head = { objects->heads.bytes };
	const u32 count = objects->nr_objects;
	u64 *from = ids, *to = spare, differing = 0;

	for (u32 i = 0; i < count; i++) {
		next_head(&head);
		ids[i] = head.id;
		differing |= head.id ^ ids[0];
	}
	while (differing) {
		const u32 shift = __ffs(differing);
		u64 *sorted = to;

		distribute(from, to, count, shift);
		to = from;
		from = sorted;
		differing &= ~((BIT_ULL(DIGIT_BITS) - 1) << shift);
	}
	if (from != ids)
		memcpy(ids, from, count * sizeof(*ids));
}

static u64 entry_of(const struct index *index, u64 id)
{
	return (id - index->ids[0]) >> index->shift;
}

static void build_index(struct index *index, const u64 *ids, u32 count)
{
	u64 entries, entry = 0;

	*index = (struct index){ ids, count };
	while (entry_of(index, ids[count - 1]) > count / OBJECTS_AN_ENTRY + 1)
		index->shift++;
	entries = entry_of(index, ids[count - 1]) + 1;
	index->directory = ws_huge_table(entries + 1, sizeof(*index->directory));
	for (u32 node = 0; node < count; node++) {
		while (entry <= entry_of(index, ids[node]))
			index->directory[entry++] = node;
	}
	index->directory[entries] = count;
}

/* The directory's entry for @id, or for the nearer end if @id lies outside. */
static const u32 *range_of(const struct index *index, u64 id)
{
	const u64 within = min_t(u64, max_t(u64, id, index->ids[0]), index->ids[index->count - 1]);

	return &index->directory[entry_of(index, within)];
}

static u32 find_node(const struct index *index, u64 id)
{
	const u32 *range = range_of(index, id);
	u32 low = range[0], size = range[1] - low;

	for (; size > 1; size -= size / 2)
		low += index->ids[low + size / 2] <= id ? size / 2 : 0;
	return size && index->ids[low] == id ? low : WS_NO_NODE;
}

/* Most objects follow their neighbour in the dump too. */
static u32 find_next_node(const struct index *index, u64 id, u32 last)
{
	return last + 1 < index->count && index->ids[last + 1] == id ? last + 1 :
								       find_node(index, id);
}

static void count_edges(const struct ws_objects *objects, const struct index *index, u32 *starts,
			u32 *arrays)
{
	struct head head = { objects->heads.bytes };
	u32 node = WS_NO_NODE;

	starts[0] = 0;
	for (u32 i = 0; i < index->count; i++) {
		next_head(&head);
		node = find_next_node(index, head.id, node);
		starts[node + 1] = head.edges;
		arrays[node / 32] |= (u32)head.array << node % 32;
	}
	for (u32 i = 0; i < index->count; i++)
		starts[i + 1] += starts[i];
}

struct lookup {
	u64 id;
	u32 *target;
};

/* Return how many of the targets are missing. */
static u32 look_up(const struct index *index, const struct lookup *batch, u32 count)
{
	u32 missing = 0;

	for (u32 i = 0; i < count; i++)
		__builtin_prefetch(range_of(index, batch[i].id));
	for (u32 i = 0; i < count; i++) {
		const u32 *range = range_of(index, batch[i].id);

		__builtin_prefetch(&index->ids[(range[0] + range[1]) / 2]);
	}
	for (u32 i = 0; i < count; i++) {
		*batch[i].target = find_node(index, batch[i].id);
		missing += *batch[i].target == WS_NO_NODE;
	}
	return missing;
}

static u32 fill_edges(const struct ws_objects *objects, const struct index *index,
		      struct ws_graph *graph, u16 *slots)
{
	u32 *starts = ws_graph_starts(graph), *targets = ws_graph_targets(graph);
	const u8 *reference = objects->references.bytes;
	struct head head = { objects->heads.bytes };
	u32 node = WS_NO_NODE, pending = 0, missing = 0;
	struct lookup batch[BATCH];

	for (u32 i = 0; i < index->count; i++) {
		next_head(&head);
		node = find_next_node(index, head.id, node);
		for (u32 edge = starts[node]; edge < starts[node + 1]; edge++) {
			slots[edge] = ws_log_next(&reference);
			batch[pending++] = (struct lookup){ ws_log_next_id(&reference, head.id),
							    &targets[edge] };
			if (pending == BATCH) {
				missing += look_up(index, batch, pending);
				pending = 0;
			}
		}
	}
	return missing + look_up(index, batch, pending);
}

/* Drop the edges whose target is WS_NO_NODE. */
static void drop_edges(struct ws_graph *graph, u16 *slots)
{
	u32 *starts = ws_graph_starts(graph), *targets = ws_graph_targets(graph);
	u32 kept = 0, edge = 0;

	for (u32 node = 0; node < graph->nr_nodes; node++) {
		for (; edge < starts[node + 1]; edge++) {
			slots[kept] = slots[edge];
			targets[kept] = targets[edge];
			kept += targets[edge] != WS_NO_NODE;
		}
		starts[node + 1] = kept;
	}
	graph->nr_edges = kept;
}

/* The block has room for the ids twice, for the sort. Its roots are added later. */
static u64 block_bytes(const struct ws_objects *objects)
{
	const u64 nodes = objects->nr_objects;

	return ws_graph_bytes(nodes, max_t(u64, objects->nr_references, nodes));
}

u64 ws_objects_need(const struct ws_objects *objects)
{
	return block_bytes(objects) + ws_graph_heap_bytes(objects->nr_objects, 1) +
	       objects->nr_objects * sizeof(u32) / OBJECTS_AN_ENTRY +
	       objects->nr_references * sizeof(u16);
}

static int fill_graph(struct ws_objects *objects, struct ws_heap *heap, struct ws_graph *graph,
		      u32 *arrays, u64 *twice)
{
	struct index index;

	graph->nr_nodes = objects->nr_objects;
	graph->nr_edges = objects->nr_references;
	sort_ids(objects, graph->ids, graph->ids + graph->nr_nodes);
	for (u32 node = 1; node < graph->nr_nodes; node++) {
		*twice = graph->ids[node];
		if (*twice == graph->ids[node - 1])
			return -EEXIST;
	}
	build_index(&index, graph->ids, graph->nr_nodes);
	count_edges(objects, &index, ws_graph_starts(graph), arrays);
	heap->missing = fill_edges(objects, &index, graph, heap->slots);
	ws_objects_free(objects);
	free(index.directory);
	if (heap->missing)
		drop_edges(graph, heap->slots);
	return 0;
}

/* Keep the edges that a collector follows, and append its roots. This moves the block. */
static struct ws_graph *finish_graph(struct ws_heap *heap, struct ws_graph *graph,
				     const u32 *arrays)
{
	u32 *roots __free(free) = ws_heap_reach(heap, graph);

	if (!graph->nr_roots)
		return graph;
	drop_edges(graph, heap->slots);
	graph = ws_need(realloc(graph,
				ws_graph_bytes(graph->nr_nodes, graph->nr_edges) +
					ws_graph_heap_bytes(graph->nr_nodes, graph->nr_roots)));
	memcpy(ws_graph_roots(graph), roots, graph->nr_roots * sizeof(*roots));
	memcpy(ws_graph_arrays(graph), arrays, DIV_ROUND_UP(graph->nr_nodes, 32) * sizeof(*arrays));
	ws_graph_seal(graph);
	return graph;
}

int ws_objects_build(struct ws_objects *objects, struct ws_heap *heap, struct ws_graph **result,
		     u64 *twice)
{
	u32 *arrays __free(free) = ws_huge_table(DIV_ROUND_UP(objects->nr_objects, 32),
						 sizeof(*arrays));
	struct ws_graph *graph = ws_huge_table(block_bytes(objects), 1);
	int err;

	heap->slots = ws_huge_table(objects->nr_references, sizeof(*heap->slots));
	err = fill_graph(objects, heap, graph, arrays, twice);
	if (!err) {
		graph = finish_graph(heap, graph, arrays);
		err = graph->nr_roots ? 0 : -ENOENT;
	}
	if (err)
		free(graph);
	else
		*result = graph;
	return err;
}

void ws_objects_free(struct ws_objects *objects)
{
	ws_log_free(&objects->heads);
	ws_log_free(&objects->references);
}
