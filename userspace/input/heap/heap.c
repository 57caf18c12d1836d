// SPDX-License-Identifier: GPL-2.0
/* Naming a heap's objects and references as its programmer would. */
#include "input/heap/heap.h"

#include "util/message.h"

#define UNKNOWN_CLASS "(unknown class)"

void ws_heap_free(struct ws_heap *heap)
{
	if (!heap)
		return;
	for (u32 i = 0; i < heap->nr_classes; i++) {
		struct ws_heap_class *class = &heap->classes[i];

		for (u32 f = 0; f < class->nr_statics + class->nr_fields; f++)
			free(class->fields[f].name);
		free(class->fields);
		free(class->offsets);
		free(class->name);
	}
	free(heap->classes);
	free(heap->slots);
	free(heap->unmarked.heads);
	ws_id_map_free(&heap->class_numbers);
	ws_id_map_free(&heap->root_tags);
	free(heap);
}

char *ws_symbol_text(const char *name)
{
	char *text = ws_need(strdup(name)), *to = text;

	for (const u8 *at = (const u8 *)name; *at;) {
		u32 code;

		if (strnlen((const char *)at, 6) < 6 || at[0] != 0xed || at[1] >> 4 != 0xa ||
		    at[3] != 0xed || at[4] >> 4 != 0xb) {
			*to++ = (char)*at++;
			continue;
		}
		code = 0x10000 + ((at[1] & 0xf) << 16 | (at[2] & 0x3f) << 10 | (at[4] & 0xf) << 6 |
				  (at[5] & 0x3f));
		*to++ = (char)(0xf0 | code >> 18);
		for (int shift = 12; shift >= 0; shift -= 6)
			*to++ = (char)(0x80 | (code >> shift & 0x3f));
		at += 6;
	}
	*to = '\0';
	return text;
}

char *ws_java_name(const char *name)
{
	static const char letters[] = "ZCFDBSIJ";
	static const char *const primitives[] = { "boolean", "char",  "float", "double",
						  "byte",    "short", "int",   "long" };
	const size_t dimensions = strspn(name, "[");
	const char *base = name + dimensions, *letter = strchr(letters, *base);
	size_t length = strlen(base);
	char *text, *end;

	if (dimensions && length == 1 && letter) {
		base = primitives[letter - letters];
		length = strlen(base);
	} else if (dimensions && *base == 'L' && base[length - 1] == ';') {
		base++;
		length -= 2;
	}
	text = ws_need(calloc(length + 2 * dimensions + 1, 1));
	end = mempcpy(text, base, length);
	for (char *slash = text; (slash = strchr(slash, '/'));)
		*slash = '.';
	for (size_t i = 0; i < dimensions; i++)
		end = mempcpy(end, "[]", 2);
	return text;
}

static const char *name_of(const struct ws_heap_class *class)
{
	return class && class->name ? class->name : UNKNOWN_CLASS;
}

const struct ws_heap_class *ws_dumped_class(const struct ws_heap *heap, u64 id)
{
	const struct ws_heap_class *class = id ? ws_heap_class(heap, id) : NULL;

	return class && class->dumped ? class : NULL;
}

const struct ws_heap_class *ws_heap_class_of(const struct ws_heap *heap,
					     const struct ws_graph *graph, u32 node)
{
	const u32 *starts = ws_graph_starts(graph);

	if (starts[node] == starts[node + 1] || heap->slots[starts[node]] != WS_SLOT_CLASS)
		return NULL;
	return ws_dumped_class(heap, graph->ids[ws_graph_targets(graph)[starts[node]]]);
}

/* The field in @slot of an instance of *@class, which becomes the class that declares it. */
static const struct ws_heap_field *field_in(const struct ws_heap *heap,
					    const struct ws_heap_class **class, u32 slot)
{
	if (!*class || slot == WS_SLOT_UNNAMED || slot > (*class)->nr_offsets)
		return NULL;
	for (slot--; slot >= (*class)->nr_fields;
	     *class = ws_heap_class(heap, (*class)->superclass))
		slot -= (*class)->nr_fields;
	return &(*class)->fields[(*class)->nr_statics + slot];
}

u64 ws_heap_edge_key(const struct ws_heap *heap, const struct ws_graph *graph, u32 node, u32 edge)
{
	const struct ws_heap_class *class = ws_heap_class_of(heap, graph, node);
	const bool instance = class;

	class = class ?: ws_dumped_class(heap, graph->ids[node]);
	return (u64)(class ? class - heap->classes + 2 : 1) << 17 | instance << 16 |
	       heap->slots[edge];
}

bool ws_heap_is_static(const struct ws_heap *heap, const struct ws_graph *graph, u32 node, u32 edge)
{
	return heap->slots[edge] >= WS_SLOT_FIRST_STATIC && ws_dumped_class(heap, graph->ids[node]);
}

static char *name_class_edge(const struct ws_heap_class *class, u32 slot)
{
	static const char *const parts[WS_SLOT_FIRST_STATIC] = {
		"class", "superclass", "loader", "signers", "protection domain", "constants"
	};

	if (slot < WS_SLOT_FIRST_STATIC)
		return ws_sprintf("the %s of %s", parts[slot], name_of(class));
	return ws_sprintf("%s.%s", name_of(class),
			  slot == WS_SLOT_UNNAMED			  ? "?" :
			  class->fields[slot - WS_SLOT_FIRST_STATIC].name ?:
									    "?");
}

char *ws_heap_name_edge(const struct ws_heap *heap, const struct ws_graph *graph, u32 node,
			u32 edge)
{
	const struct ws_heap_class *class = ws_dumped_class(heap, graph->ids[node]);
	const u32 slot = heap->slots[edge];
	const struct ws_heap_field *field;

	if (class)
		return name_class_edge(class, slot);
	class = ws_heap_class_of(heap, graph, node);
	if (slot == WS_SLOT_CLASS)
		return ws_sprintf("the class of a %s", name_of(class));
	if (ws_graph_is_array(graph, node))
		return ws_sprintf("elements of %s", name_of(class));
	field = field_in(heap, &class, slot);
	return ws_sprintf("%s.%s", name_of(class), field && field->name ? field->name : "?");
}

char *ws_heap_name_type(const struct ws_heap *heap, const struct ws_graph *graph, u32 node)
{
	const struct ws_heap_class *class = ws_dumped_class(heap, graph->ids[node]);

	if (class)
		return ws_sprintf("class %s", name_of(class));
	if (ws_graph_starts(graph)[node] == ws_graph_starts(graph)[node + 1])
		return ws_sprintf("an object without references");
	return ws_sprintf("%s", name_of(ws_heap_class_of(heap, graph, node)));
}

char *ws_heap_name_root(const struct ws_heap *heap, const struct ws_graph *graph, u32 node)
{
	static const char *const holders[] = {
		[0x01] = "a global JNI reference", [0x02] = "a local JNI reference",
		[0x03] = "a thread's stack",	   [0x04] = "a native stack",
		[0x05] = "the boot class loader",  [0x06] = "a blocked thread",
		[0x07] = "a monitor in use",	   [0x08] = "a running thread",
		[WS_ROOT_CLASS_DATA] = "a class",
	};
	const u64 tag = ws_id_map_get(&heap->root_tags, graph->ids[node]);
	char *type __free(free) = ws_heap_name_type(heap, graph, node);

	if (!tag)
		return ws_sprintf("%s, which has no known holder", type);
	if (tag < ARRAY_SIZE(holders))
		return ws_sprintf("%s, held by %s", type, holders[tag]);
	return ws_sprintf("the root %s", type);
}
