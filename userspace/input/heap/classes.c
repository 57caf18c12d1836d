// SPDX-License-Identifier: GPL-2.0
/* An instance's values are its own class's first, and then each superclass's in turn. */
#include "input/heap/objects.h"

/* No real hierarchy is this deep, so a deeper one is a cycle. */
#define MOST_SUPERCLASSES 4096

struct ws_heap_class *ws_class_entry(struct ws_heap *heap, u64 id)
{
	if (!ws_heap_class(heap, id)) {
		ws_grow(heap->classes, heap->nr_classes);
		heap->classes[heap->nr_classes++] = (struct ws_heap_class){ .id = id };
		ws_id_map_set(&heap->class_numbers, id, heap->nr_classes);
	}
	return ws_heap_class(heap, id);
}

/* Read a type and a value. Return true, with its target in *@target, if it is a reference. */
static bool read_value(struct ws_dump *dump, u64 *target)
{
	const u8 type = ws_dump_u8(dump);

	if (type == WS_TYPE_REFERENCE)
		*target = ws_dump_id(dump);
	else
		ws_dump_skip(dump, ws_dump_type_size(dump, type));
	return type == WS_TYPE_REFERENCE;
}

static void add_field(struct ws_heap_class *class, u32 *count, u64 symbol)
{
	const u32 known = class->nr_statics + class->nr_fields;

	ws_grow(class->fields, known);
	class->fields[known] = (struct ws_heap_field){ symbol, .offset = class->own_bytes };
	++*count;
}

static void read_members(struct ws_dump *dump, struct ws_heap_class *class,
			 struct ws_objects *objects)
{
	u64 target;

	for (u32 left = ws_dump_u16(dump); left && !dump->err; left--) {
		ws_dump_u16(dump);
		if (read_value(dump, &target))
			ws_objects_refer(objects, class->id, WS_SLOT_CONSTANT, target);
	}
	for (u32 left = ws_dump_u16(dump); left && !dump->err; left--) {
		const u64 symbol = ws_dump_id(dump);

		if (!read_value(dump, &target))
			continue;
		ws_objects_refer(objects, class->id, WS_SLOT_FIRST_STATIC + class->nr_statics,
				 target);
		add_field(class, &class->nr_statics, symbol);
	}
	for (u32 left = ws_dump_u16(dump); left && !dump->err; left--) {
		const u64 symbol = ws_dump_id(dump);
		const u8 type = ws_dump_u8(dump);

		if (type == WS_TYPE_REFERENCE)
			add_field(class, &class->nr_fields, symbol);
		class->own_bytes += ws_dump_type_size(dump, type);
	}
}

void ws_class_read(struct ws_dump *dump, struct ws_heap *heap, struct ws_objects *objects)
{
	struct ws_heap_class *class = ws_class_entry(heap, ws_dump_id(dump));
	u64 loader;

	if (class->dumped) {
		ws_dump_fail(dump, "the dump is corrupt: it has the class %#llx twice", class->id);
		return;
	}
	class->dumped = true;
	ws_dump_u32(dump);
	class->superclass = ws_dump_id(dump);
	ws_objects_refer(objects, class->id, WS_SLOT_SUPERCLASS, class->superclass);
	loader = ws_dump_id(dump);
	class->of_boot_loader = !loader;
	ws_objects_refer(objects, class->id, WS_SLOT_LOADER, loader);
	for (u32 slot = WS_SLOT_SIGNERS; slot <= WS_SLOT_DOMAIN; slot++)
		ws_objects_refer(objects, class->id, slot, ws_dump_id(dump));
	ws_dump_skip(dump, 2 * dump->id_size + sizeof(u32));
	read_members(dump, class, objects);
	ws_objects_add(objects, class->id, false);
	heap->objects[WS_OBJECT_CLASS]++;
}

bool ws_class_lay_out(struct ws_dump *dump, struct ws_heap *heap, struct ws_heap_class *class,
		      bool end)
{
	const struct ws_heap_class *at;
	u32 depth = 0, count = 0;
	u64 next = class->id, bytes = 0;

	if (!end && class->tried == heap->objects[WS_OBJECT_CLASS])
		return false;
	for (; (at = ws_dumped_class(heap, next)); next = at->superclass) {
		count += at->nr_fields;
		bytes += at->own_bytes;
		if (++depth > MOST_SUPERCLASSES || bytes > WS_DUMP_BUFFER) {
			ws_dump_fail(dump, "the dump is corrupt: the class %#llx has no end of %s",
				     class->id, "superclasses");
			return false;
		}
	}
	class->tried = heap->objects[WS_OBJECT_CLASS];
	class->whole = depth && !next;
	if (!class->whole && !end)
		return false;

	class->offsets = ws_need(calloc(count + 1, sizeof(*class->offsets)));
	for (next = class->id; (at = ws_dumped_class(heap, next)); next = at->superclass) {
		for (u32 i = 0; i < at->nr_fields; i++)
			class->offsets[class->nr_offsets++] = class->bytes +
							      at->fields[at->nr_statics + i].offset;
		class->bytes += at->own_bytes;
	}
	class->laid_out = true;
	return true;
}

/* A new string, or NULL if the dump lacks the symbol. */
static char *text_of(const struct ws_symbols *symbols, u64 symbol)
{
	const u64 offset = ws_id_map_get(&symbols->offsets, symbol);

	return offset ? ws_symbol_text((const char *)symbols->text.bytes + offset - 1) : NULL;
}

void ws_classes_name(struct ws_heap *heap, const struct ws_symbols *symbols)
{
	for (u32 i = 0; i < heap->nr_classes; i++) {
		struct ws_heap_class *class = &heap->classes[i];
		char *text __free(free) = text_of(symbols, class->symbol);

		class->name = text ? ws_java_name(text) : NULL;
		for (u32 f = 0; f < class->nr_statics + class->nr_fields; f++)
			class->fields[f].name = text_of(symbols, class->fields[f].symbol);
	}
}
