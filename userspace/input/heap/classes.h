/* SPDX-License-Identifier: GPL-2.0 */
/* A dump's classes: reading them, laying out their instances, and giving them their names. */
#ifndef WS_CLASSES_H
#define WS_CLASSES_H

#include "input/heap/cursor.h"
#include "input/heap/objects.h"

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
