// SPDX-License-Identifier: GPL-2.0
/*
 * A dump is not quite what a collector sees. It omits some roots, and its references all look
 * alike. This restores the roots that can be inferred, and sorts the objects into three kinds:
 *
 *   marked       Strong and soft references lead to it from a root, or from an object that
 *                waits for its finalizer.
 *   weakly held  Only weak or phantom references lead to it. A collector clears those.
 *   unaccounted  Any other. It is garbage, or it is held by something that the dump omits.
 */
#include "input/heap/heap.h"

#include "util/huge_pages.h"
#include "util/message.h"

/* Unaccounted objects put any conclusion in doubt if they are this share of the heap. */
#define LARGE_SHARE 0.1

/* Fewer do too, if they would double its depth, and hold the speed-up under this. */
#define LOW_LIMIT 256

/* A breadth-first search that can go on from further nodes, and be taken back. */
struct search {
	const u32 *starts;
	const u32 *targets;
	u64 *seen;
	u32 *queue; /* every node that has been seen */
	u32 count;
	u32 scanned;
};

/* How a collector treats the instances of one class. */
struct treatment {
	u32 referent_slot; /* 0 if it follows all their references at once */
	bool final;
	bool root;
};

/* An edge from a Reference to its referent. */
struct referent {
	u32 edge;
	u32 target;
	bool final;
};

struct referents {
	struct referent *at;
	size_t count;
};

static bool is_named(const char *name, const char *expected)
{
	return name && !strcmp(name, expected);
}

/*
 * HotSpot dumps no field of a java.lang.Class. Only such fields hold objects of these types, so
 * each lives as long as some class does.
 */
static bool is_class_data(const struct ws_heap_class *class)
{
	static const char *const names[] = {
		"java.lang.ClassValue$ClassValueMap",
		"java.lang.Class$AnnotationData",
		"java.lang.Class$ReflectionData",
		"sun.reflect.annotation.AnnotationType",
		"sun.reflect.generics.repository.ClassRepository",
	};

	for (size_t i = 0; i < ARRAY_SIZE(names); i++)
		if (is_named(class->name, names[i]))
			return true;
	return false;
}

/* HotSpot follows a soft reference like any other, until it is stale or memory is short. */
static struct treatment treatment_of(const struct ws_heap *heap, const struct ws_heap_class *class)
{
	struct treatment treatment = { .root = is_class_data(class) };
	u32 slot = 1;

	if (!class->laid_out)
		return treatment;
	for (; class && !is_named(class->name, "java.lang.ref.SoftReference");
	     class = ws_dumped_class(heap, class->superclass)) {
		/* The second is Android's. */
		treatment.final |= is_named(class->name, "java.lang.ref.FinalReference") ||
				   is_named(class->name, "java.lang.ref.FinalizerReference");
		for (u32 i = 0; i < class->nr_fields; i++, slot++)
			if (is_named(class->fields[class->nr_statics + i].name, "referent") &&
			    is_named(class->name, "java.lang.ref.Reference"))
				treatment.referent_slot = slot;
	}
	return treatment;
}

static void cut_referent(const struct ws_heap *heap, struct ws_graph *graph, u32 node,
			 const struct treatment *treatment, struct referents *referents)
{
	u32 *starts = ws_graph_starts(graph), *targets = ws_graph_targets(graph);

	for (u32 edge = starts[node]; edge < starts[node + 1]; edge++) {
		const struct referent referent = { edge, targets[edge], treatment->final };

		if (heap->slots[edge] == treatment->referent_slot) {
			ws_grow(referents->at, referents->count);
			referents->at[referents->count++] = referent;
			targets[edge] = WS_NO_NODE;
		}
	}
}

/* Add the roots that the dump omits. Cut the edges to referents, and return those. */
static struct referents treat_objects(struct ws_heap *heap, struct ws_graph *graph)
{
	struct treatment *treatments = ws_need(calloc(heap->nr_classes + 1, sizeof(*treatments)));
	struct referents referents = {};

	for (u32 i = 0; i < heap->nr_classes; i++) {
		treatments[i] = treatment_of(heap, &heap->classes[i]);

		/* These are never unloaded, but jhsdb does not say so. */
		if (heap->classes[i].of_boot_loader)
			ws_heap_add_root(heap, heap->classes[i].id, WS_ROOT_BOOT_CLASS);
	}
	for (u32 node = 0; node < graph->nr_nodes; node++) {
		const struct ws_heap_class *class = ws_heap_class_of(heap, graph, node);
		const struct treatment *treatment = class ? &treatments[class - heap->classes] :
							    NULL;

		if (treatment && treatment->root)
			ws_heap_add_root(heap, graph->ids[node], WS_ROOT_CLASS_DATA);
		if (treatment && treatment->referent_slot)
			cut_referent(heap, graph, node, treatment, &referents);
	}
	free(treatments);
	return referents;
}

static int by_id(const void *a, const void *b)
{
	return (*(const u64 *)a > *(const u64 *)b) - (*(const u64 *)a < *(const u64 *)b);
}

static int by_node(const void *a, const void *b)
{
	return (*(const u32 *)a > *(const u32 *)b) - (*(const u32 *)a < *(const u32 *)b);
}

static u32 *find_roots(struct ws_heap *heap, struct ws_graph *graph)
{
	u32 *roots = ws_need(calloc(heap->root_tags.count + 1, sizeof(*roots)));

	for (size_t i = 0; i < heap->root_tags.capacity; i++) {
		const struct ws_id_entry *root = &heap->root_tags.entries[i];
		const u64 *found;

		if (!root->value)
			continue;
		found = bsearch(&root->id, graph->ids, graph->nr_nodes, sizeof(root->id), by_id);
		if (found)
			roots[graph->nr_roots++] = found - graph->ids;
		else
			heap->missing++;
	}
	qsort(roots, graph->nr_roots, sizeof(*roots), by_node);
	return roots;
}

static bool is_seen(const struct search *search, u32 node)
{
	return search->seen[node / 64] & BIT_ULL(node % 64);
}

static void visit(struct search *search, u32 node)
{
	if (node == WS_NO_NODE || is_seen(search, node))
		return;
	search->seen[node / 64] |= BIT_ULL(node % 64);
	search->queue[search->count++] = node;
}

/* Visit all that the newly visited nodes lead to, and return how many levels that took. */
static u32 spread(struct search *search)
{
	u32 levels = 0;

	for (; search->scanned < search->count; levels++) {
		for (const u32 end = search->count; search->scanned < end; search->scanned++) {
			const u32 node = search->queue[search->scanned];

			for (u32 edge = search->starts[node]; edge < search->starts[node + 1];
			     edge++)
				visit(search, search->targets[edge]);
		}
	}
	return levels;
}

/* Forget all but the first @count nodes that were seen. */
static void take_back(struct search *search, u32 count)
{
	while (search->count > count) {
		const u32 node = search->queue[--search->count];

		search->seen[node / 64] &= ~BIT_ULL(node % 64);
	}
	search->scanned = count;
}

/* Spread from @node, unless it has been seen. Return whether it was new. */
static bool enter(struct search *search, u32 node)
{
	if (is_seen(search, node))
		return false;
	visit(search, node);
	spread(search);
	return true;
}

/*
 * A collector turns to the final references last, and follows those whose objects are still
 * unmarked. The others would be short cuts into a chain that it has to walk.
 */
static u32 mark(struct search *search, struct ws_graph *graph, const u32 *roots,
		struct referents referents)
{
	u32 levels;

	for (u32 i = 0; i < graph->nr_roots; i++)
		visit(search, roots[i]);
	levels = spread(search);
	for (size_t i = 0; i < referents.count; i++) {
		const struct referent *referent = &referents.at[i];

		if (referent->final && !is_seen(search, referent->target)) {
			ws_graph_targets(graph)[referent->edge] = referent->target;
			visit(search, referent->target);
		}
	}
	return levels + spread(search);
}

/*
 * Find the fewest nodes from which all the unseen ones can be reached, and leave seen only those
 * and the first @marked. A search from each unseen node in turn gives candidates, of which none
 * can reach a later one. So, from the last back, a candidate is a head unless it has been seen.
 */
static void find_heads(struct search *search, u32 nr_nodes, u32 marked, struct ws_unmarked *rest)
{
	u32 *heads = ws_need(calloc(nr_nodes - search->count + 1UL, sizeof(*heads)));
	u32 candidates = 0, first;

	for (u32 node = 0; node < nr_nodes; node++)
		if (enter(search, node))
			heads[candidates++] = node;
	take_back(search, marked);
	first = candidates;
	for (u32 i = candidates; i--;)
		if (enter(search, heads[i]))
			heads[--first] = heads[i];
	take_back(search, marked);

	rest->nr_heads = candidates - first;
	rest->heads = memmove(heads, heads + first, rest->nr_heads * sizeof(*heads));
	for (u32 i = 0; i < rest->nr_heads; i++)
		visit(search, heads[i]);
}

u32 *ws_heap_reach(struct ws_heap *heap, struct ws_graph *graph)
{
	const size_t queue_bytes = graph->nr_nodes * sizeof(u32);
	const struct referents referents = treat_objects(heap, graph);
	u32 *roots = find_roots(heap, graph);
	struct search search = {
		.starts = ws_graph_starts(graph),
		.targets = ws_graph_targets(graph),
		.seen = ws_need(calloc(graph->nr_nodes / 64 + 1, sizeof(u64))),
		.queue = ws_need(ws_prefer_huge_pages(malloc(queue_bytes), queue_bytes)),
	};
	const u32 levels = mark(&search, graph, roots, referents), marked = search.count;
	struct ws_unmarked *rest = &heap->unmarked;
	u32 unaccounted_levels;

	/* If the dump omits the stacks, a local variable may hold any of these as well. */
	for (size_t i = 0; i < referents.count && !ws_heap_lacks_stacks(heap); i++)
		enter(&search, referents.at[i].target);
	find_heads(&search, graph->nr_nodes, marked, rest);
	unaccounted_levels = spread(&search);

	rest->unaccounted = search.count - marked;
	rest->weakly_held = graph->nr_nodes - search.count;
	rest->matters = rest->unaccounted >= LARGE_SHARE * search.count ||
			(unaccounted_levels > 2ULL * levels &&
			 search.count / unaccounted_levels < LOW_LIMIT);
	free(referents.at);
	free(search.seen);
	free(search.queue);
	return roots;
}
