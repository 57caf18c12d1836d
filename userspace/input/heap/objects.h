/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Collects a dump's objects in any order, and then builds their graph in address order. Until then
 * they are in two compact logs, because an id can become a node only once all ids are known.
 */
#ifndef WS_OBJECTS_H
#define WS_OBJECTS_H

#include "input/heap/cursor.h"
#include "input/heap/heap.h"
#include "input/heap/log.h"

/* A zeroed collection is empty. */
struct ws_objects {
	struct ws_log heads;	  /* for each object: its id, then its edges and whether an array */
	struct ws_log references; /* for each edge: its slot and its target's id */
	u64 nr_objects;
	u64 nr_references;
	u64 last_id;
	u64 first_reference; /* of the object that is being added */
};

/* Add a reference from the object @id, which the next ws_objects_add() adds. Null is left out. */
static inline void ws_objects_refer(struct ws_objects *objects, u64 id, u32 slot, u64 target)
{
	if (!target)
		return;
	ws_log_number(&objects->references, min_t(u32, slot, WS_SLOT_UNNAMED));
	ws_log_id(&objects->references, target, id);
	objects->nr_references++;
}

static inline void ws_objects_add(struct ws_objects *objects, u64 id, bool array)
{
	ws_log_id(&objects->heads, id, objects->last_id);
	ws_log_number(&objects->heads,
		      (objects->nr_references - objects->first_reference) << 1 | array);
	objects->last_id = id;
	objects->first_reference = objects->nr_references;
	objects->nr_objects++;
}

/* The most memory that ws_objects_build() will need beyond the logs, for what they hold so far. */
u64 ws_objects_need(const struct ws_objects *objects);

/*
 * Build the sealed graph that a collector would mark, and fill in the rest of @heap, whose classes
 * must have their names. There must be objects, within a heap's limits. Returns -ENOENT if no root
 * is an object, or -EEXIST, with the id in *@twice, if two objects have the same.
 */
int __must_check ws_objects_build(struct ws_objects *objects, struct ws_heap *heap,
				  struct ws_graph **result, u64 *twice);

void ws_objects_free(struct ws_objects *objects);

/*
 * classes.c:
 * A dump's classes: reading them, laying out their instances, and giving them their names.
 */

/* The dump's table of symbols, which is kept only until the names are taken from it. */
struct ws_symbols {
	struct ws_id_map offsets; /* from 1 */
	struct ws_log text;
};

/* The class with this @id, which is added if it is new. That moves the other classes. */
struct ws_heap_class *ws_class_entry(struct ws_heap *heap, u64 id);

/* Read a class's record, after its tag. */
void ws_class_read(struct ws_dump *dump, struct ws_heap *heap, struct ws_objects *objects);

/*
 * Find where the references in an instance of @class lie. Return false if a superclass has yet to
 * come. At the @end of the dump none will, so then lay out as much as is known.
 */
bool ws_class_lay_out(struct ws_dump *dump, struct ws_heap *heap, struct ws_heap_class *class,
		      bool end);

void ws_classes_name(struct ws_heap *heap, const struct ws_symbols *symbols);

#endif
