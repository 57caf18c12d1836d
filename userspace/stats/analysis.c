// SPDX-License-Identifier: GPL-2.0
/* Finds a graph's longest chains and largest arrays, and says whose they are. */
#include "stats/analysis.h"

/* A further chain is worth a line only if this much of it, and of the depth, is its own. */
#define SHORTEST_CHAIN 16
#define SHARE_OF_DEPTH 100

/* A smaller array is scanned in a few microseconds. */
#define SMALLEST_ARRAY 100

/* The positions of the best few, by falling @size. */
struct ranking {
	u32 count;
	struct place {
		u32 size;
		u32 position;
		u32 depth;
	} places[WS_MOST_FINDINGS];
};

/* The edge by which the search came to a position. */
struct link {
	u32 node;
	u32 edge;
};

static void rank(struct ranking *ranking, struct place place)
{
	u32 at = ranking->count;

	ranking->count += at < WS_MOST_FINDINGS;
	for (; at && ranking->places[at - 1].size < place.size; at--) {
		if (at < WS_MOST_FINDINGS)
			ranking->places[at] = ranking->places[at - 1];
	}
	if (at < WS_MOST_FINDINGS)
		ranking->places[at] = place;
}

/* Walk up from the deepest nodes. A chain ends where it meets one that was walked before. */
static struct ranking rank_chains(const struct ws_depths *depths)
{
	u64 *walked = ws_need(calloc(DIV_ROUND_UP(depths->reachable, 64), sizeof(*walked)));
	u32 least = max_t(u32, SHORTEST_CHAIN, depths->depth / SHARE_OF_DEPTH);
	struct ranking ranking = {};
	u32 depth = depths->depth;

	for (u32 end = depths->reachable; end-- && (!ranking.count || depth >= least);) {
		u32 own = 0;

		depth -= end < depths->firsts[depth];
		for (u32 at = end; at != WS_NO_PARENT && !(walked[at / 64] & BIT_ULL(at % 64));
		     at = depths->parents[at], own++)
			walked[at / 64] |= BIT_ULL(at % 64);
		if (own >= least || !ranking.count)
			rank(&ranking, (struct place){ own, end, depth });
		if (ranking.count == WS_MOST_FINDINGS)
			least = ranking.places[WS_MOST_FINDINGS - 1].size + 1;
	}
	free(walked);
	return ranking;
}

/* @position must not be a root's. */
static struct link link_to(const struct ws_analysis *analysis, u32 position)
{
	const struct ws_depths *depths = &analysis->depths;
	struct link link = { depths->nodes[depths->parents[position]] };

	link.edge = ws_graph_starts(analysis->graph)[link.node];
	while (ws_graph_targets(analysis->graph)[link.edge] != depths->nodes[position])
		link.edge++;
	return link;
}

static const char *name_link(const struct ws_analysis *analysis, u32 position)
{
	const struct link link = link_to(analysis, position);

	return ws_keep(ws_heap_name_edge(analysis->heap, analysis->graph, link.node, link.edge));
}

#define for_each_step_up(at, depths, from) \
	for (u32 at = from; (depths)->parents[at] != WS_NO_PARENT; at = (depths)->parents[at])

/* The nearest static field on the way up from @position, or else the root. */
static const char *name_origin(const struct ws_analysis *analysis, u32 position)
{
	const struct ws_depths *depths = &analysis->depths;
	const struct ws_graph *graph = analysis->graph;
	const struct ws_heap *heap = analysis->heap;
	u32 root = position;

	for_each_step_up(at, depths, position) {
		const struct link link = link_to(analysis, at);

		root = depths->parents[at];
		if (heap && ws_heap_is_static(heap, graph, link.node, link.edge))
			return ws_phrase("the static %s", name_link(analysis, at));
	}
	return heap ? ws_keep(ws_heap_name_root(heap, graph, depths->nodes[root])) :
		      ws_phrase("node %llu", graph->ids[depths->nodes[root]]);
}

/*
 * Return the highest position on a chain that is reached by its commonest kind of link, other than
 * the kind @except. Count those links in *@count, which is 0 if there is none.
 */
static u32 find_commonest(const struct ws_analysis *analysis, struct place chain, u64 *except,
			  u32 *count)
{
	struct ws_id_map counts = {};
	u32 highest = 0, left = chain.size;
	u64 commonest = 0;

	*count = 0;
	for_each_step_up(at, &analysis->depths, chain.position) {
		const struct link link = link_to(analysis, at);
		const u64 key = ws_heap_edge_key(analysis->heap, analysis->graph, link.node,
						 link.edge);
		const u64 seen = ws_id_map_get(&counts, key) + 1;

		if (!left--)
			break;
		ws_id_map_set(&counts, key, seen);
		if (key != *except && seen >= *count) {
			*count = seen;
			commonest = key;
			highest = at;
		}
	}
	ws_id_map_free(&counts);
	*except = commonest;
	return highest;
}

/* A second kind of link is named if it makes a quarter of the chain, as when two alternate. */
static struct ws_obstacle name_chain(const struct ws_analysis *analysis, struct place chain)
{
	struct ws_obstacle finding = { .size = chain.depth };
	u32 top = chain.position, second, count;
	u64 key = 0;

	if (!analysis->heap) {
		finding.what = ws_phrase("to node %llu",
					 analysis->graph->ids[analysis->depths.nodes[top]]);
	} else {
		top = find_commonest(analysis, chain, &key, &count);
		if (4ULL * count < chain.size)
			finding.what = "through links of many kinds";
		else
			finding.what = ws_phrase("through %s", name_link(analysis, top));
		if (4ULL * count >= chain.size && 4ULL * count <= 3ULL * chain.size) {
			second = find_commonest(analysis, chain, &key, &count);
			if (count && 4ULL * count >= chain.size)
				finding.what = ws_phrase("%s and %s", finding.what,
							 name_link(analysis, second));
		}
	}
	finding.from = name_origin(analysis, top);
	return finding;
}

static struct ws_obstacle name_array(const struct ws_analysis *analysis, struct place array)
{
	const u32 node = analysis->depths.nodes[array.position];

	return (struct ws_obstacle){
		.size = array.size,
		.what = analysis->heap ?
				ws_keep(ws_heap_name_type(analysis->heap, analysis->graph, node)) :
				ws_phrase("node %llu", analysis->graph->ids[node]),
		.from = name_origin(analysis, array.position),
		.is_array = true,
	};
}

/* An array's reference to its class is not one of its elements. */
static struct ranking rank_arrays(struct ws_analysis *analysis)
{
	const u32 *starts = ws_graph_starts(analysis->graph);
	const struct ws_heap *heap = analysis->heap;
	struct ranking ranking = {};

	for (u32 at = 0; at < analysis->depths.reachable; at++) {
		const u32 node = analysis->depths.nodes[at],
			  edges = starts[node + 1] - starts[node];

		analysis->reachable_edges += edges;
		if (edges >= SMALLEST_ARRAY && ws_graph_is_array(analysis->graph, node)) {
			const bool has_class = heap && heap->slots[starts[node]] == WS_SLOT_CLASS;

			rank(&ranking, (struct place){ edges - has_class, at });
		}
	}
	return ranking;
}

/* Measure the heap as if some root held each of the unaccounted structures by its head. */
static void suppose_live(struct ws_analysis *analysis)
{
	struct ws_analysis live = { analysis->graph, analysis->heap };

	ws_depths_measure_with(&live.depths, live.graph, analysis->unmarked->heads,
			       analysis->unmarked->nr_heads);
	if (live.depths.depth > analysis->depths.depth)
		analysis->chain_if_live = name_chain(&live, rank_chains(&live.depths).places[0]);
	ws_depths_forget_paths(&live.depths);
	analysis->if_live = live.depths;
}

int ws_analyze(struct ws_analysis *analysis, const struct ws_graph_request *request, u64 root)
{
	struct ws_graph_request with_names = *request;
	struct ranking ranking;
	int status;

	*analysis = (struct ws_analysis){};
	with_names.heap = &analysis->heap;
	status = ws_load_graph(&analysis->graph, &with_names);
	status = status ?: ws_depths_measure(&analysis->depths, analysis->graph, root);
	if (status)
		return status;

	ranking = rank_chains(&analysis->depths);
	for (u32 i = 0; i < ranking.count && ranking.places[i].depth; i++)
		analysis->chains[analysis->nr_chains++] = name_chain(analysis, ranking.places[i]);
	ranking = rank_arrays(analysis);
	for (u32 i = 0; i < ranking.count; i++)
		analysis->arrays[analysis->nr_arrays++] = name_array(analysis, ranking.places[i]);
	ws_depths_forget_paths(&analysis->depths);
	if (analysis->heap && root == WS_UNKNOWN)
		analysis->unmarked = &analysis->heap->unmarked;
	if (ws_analysis_in_doubt(analysis))
		suppose_live(analysis);
	return WS_EXIT_OK;
}

void ws_analysis_free(struct ws_analysis *analysis)
{
	ws_depths_free(&analysis->if_live);
	ws_depths_free(&analysis->depths);
	ws_heap_free(analysis->heap);
	free(analysis->graph);
}
