/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What a heap dump says beyond its graph: counts, and the names of classes and fields. It holds
 * nothing of any object's contents.
 */
#ifndef WS_HEAP_H
#define WS_HEAP_H

#include "input/lines.h"
#include "input/stream.h"
#include "util/id_map.h"

enum ws_object_kind {
	WS_OBJECT_CLASS,
	WS_OBJECT_INSTANCE,
	WS_OBJECT_ARRAY,
	WS_OBJECT_PRIMITIVE_ARRAY,
	WS_NR_OBJECT_KINDS
};

/* Each edge has a slot, which says what in its object holds the reference. */
enum {
	WS_SLOT_CLASS, /* of an instance or array. Its other edges have slots from 1 on */
	WS_SLOT_SUPERCLASS,
	WS_SLOT_LOADER,
	WS_SLOT_SIGNERS,
	WS_SLOT_DOMAIN,
	WS_SLOT_CONSTANT,
	WS_SLOT_FIRST_STATIC,
	WS_SLOT_UNNAMED = 0xffff /* and any later one */
};

/* The kinds of root that are treated specially, by the tags of their records. */
enum {
	WS_ROOT_FRAME = 0x03,
	WS_ROOT_BOOT_CLASS = 0x05,
	WS_ROOT_THREAD = 0x08,
	WS_ROOT_CLASS_DATA = 0x09 /* inferred; no record has this tag */
};

/* A field that holds a reference. Its name is first a symbol's id, and in the end its text. */
struct ws_heap_field {
	u64 symbol;
	char *name;
	u32 offset; /* among the values of its own class */
};

struct ws_heap_class {
	u64 id;
	u64 symbol;
	char *name; /* may be NULL */
	bool dumped;
	bool of_boot_loader;
	u64 superclass;
	u32 own_bytes; /* the values of its own fields */
	u32 nr_statics;
	u32 nr_fields;
	struct ws_heap_field *fields; /* its statics, and then its own fields */

	/* The offsets of all references in an instance, once the superclasses are known. */
	bool laid_out;
	bool whole; /* no superclass is missing */
	u64 tried;  /* how many classes had been dumped when that last failed */
	u64 bytes;  /* of an instance's values */
	u32 *offsets;
	u32 nr_offsets;
};

/* The objects that the roots do not lead a collector to. reach.c describes their kinds. */
struct ws_unmarked {
	u32 weakly_held;
	u32 unaccounted;
	bool matters; /* if the unaccounted objects are live, the rest misrepresents the heap */
	u32 *heads;   /* the fewest nodes that lead to all of those */
	u32 nr_heads;
};

struct ws_heap {
	u64 objects[WS_NR_OBJECT_KINDS];
	u64 missing; /* references and roots that lead to no object of the dump */
	struct ws_id_map class_numbers; /* from 1 */
	struct ws_heap_class *classes;
	u32 nr_classes;
	struct ws_id_map root_tags; /* for each root's id, the tag of its first record */
	u16 *slots;		    /* for each edge */
	bool has_threads;	    /* among its root records */
	bool has_frames;
	struct ws_unmarked unmarked;
};

/* jhsdb writes the threads, but not the local variables on their stacks. */
static inline bool ws_heap_lacks_stacks(const struct ws_heap *heap)
{
	return heap->has_threads && !heap->has_frames;
}

static inline void ws_heap_add_root(struct ws_heap *heap, u64 id, u8 tag)
{
	if (id && !ws_id_map_get(&heap->root_tags, id))
		ws_id_map_set(&heap->root_tags, id, tag);
}

/* The class with this @id, or NULL. */
static inline struct ws_heap_class *ws_heap_class(const struct ws_heap *heap, u64 id)
{
	const u64 number = ws_id_map_get(&heap->class_numbers, id);

	return number ? &heap->classes[number - 1] : NULL;
}

/* The same, but only if the dump has its record. */
const struct ws_heap_class *ws_dumped_class(const struct ws_heap *heap, u64 id);

/* Accepts NULL. */
void ws_heap_free(struct ws_heap *heap);

/* The class of an instance or an array of references, or NULL. */
const struct ws_heap_class *ws_heap_class_of(const struct ws_heap *heap,
					     const struct ws_graph *graph, u32 node);

/* Edges that have the same key have the same name. It is never 0. */
u64 ws_heap_edge_key(const struct ws_heap *heap, const struct ws_graph *graph, u32 node, u32 edge);

/* Whether @edge of @node is a static field. */
bool ws_heap_is_static(const struct ws_heap *heap, const struct ws_graph *graph, u32 node,
		       u32 edge);

/* These give new strings, such as "Link.next", "java.lang.Object[]" and "a thread's stack". */
char *ws_heap_name_edge(const struct ws_heap *heap, const struct ws_graph *graph, u32 node,
			u32 edge);
char *ws_heap_name_type(const struct ws_heap *heap, const struct ws_graph *graph, u32 node);
char *ws_heap_name_root(const struct ws_heap *heap, const struct ws_graph *graph, u32 node);

/* A copy of a JVM's @name in UTF-8. The JVM writes some characters as two surrogates. */
char *ws_symbol_text(const char *name);

/* A class's name as Java source has it, from the JVM's "[Ljava/lang/String;" or the like. */
char *ws_java_name(const char *name);

/* hprof.c: reading a JVM's heap dump, in HPROF. docs/graphs.md has the rules. */

#define WS_HPROF_MAGIC "JAVA PROFILE "

/* This is to a dump what ws_edge_list_read() is to an edge list. A message has an offset. */
int __must_check ws_hprof_read(struct ws_graph **graph, FILE *file,
			       const struct ws_graph_request *request, struct ws_notes *notes,
			       struct ws_error *error);

/* reach.c: which of a dump's objects a collector would mark, and what is known of the others. */

/* The target of an edge that is to be dropped. */
#define WS_NO_NODE U32_MAX

/*
 * Return the nodes from which a collector would mark @graph, in rising order, as a new array of
 * @graph->nr_roots. Give WS_NO_NODE as their target to the edges that it would not follow, and
 * fill in @heap->unmarked. Of the graph's block, this needs only the ids and the edges.
 */
u32 *ws_heap_reach(struct ws_heap *heap, struct ws_graph *graph);

#endif
