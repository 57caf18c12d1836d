// SPDX-License-Identifier: GPL-2.0
/* Reads DWARF as readelf prints it, and walks its types. */
#include "observe/types.h"

#include <stdlib.h>

#include "util/spawn.h"
#include "util/words.h"

#define NONE U64_MAX

enum kind {
	OTHER,
	ALIAS, /* another name for a type, or a qualified one */
	POINTER,
	STRUCT,
	ARRAY,
	DIMENSION,
	MEMBER, /* or a base class */
	VARIABLE,
};

/* The entries form a tree. The children of one follow it, and are one deeper. */
struct entry {
	u64 position; /* in the section */
	u64 type;     /* the position of another entry, like @origin */
	u64 origin;   /* which has this variable's name and type */
	u64 size;     /* of a type; of a dimension, its number of items */
	u64 offset;   /* NONE for a variable that has no fixed place, and for a bit-field */
	const char *name;
	enum kind kind;
	enum ws_scope scope;
	u32 depth;
	bool opaque; /* it is a union, so any of its members may be the one in use */
};

struct ws_types {
	char *text;
	struct entry *entries;
	size_t count;
	const struct entry *queue;
};

static enum kind kind_of(const char *tag)
{
	static const char *const tags[] = {
		[ALIAS] = "typedef) const_type) volatile_type) atomic_type) restrict_type)",
		[POINTER] = "pointer_type) reference_type)",
		[STRUCT] = "structure_type) class_type) union_type)",
		[ARRAY] = "array_type)",
		[DIMENSION] = "subrange_type)",
		[MEMBER] = "member) inheritance)",
		[VARIABLE] = "variable)",
	};
	enum kind kind = VARIABLE;

	while (kind != OTHER && !strstr(tags[kind], tag))
		kind--;
	return kind;
}

static void read_location(struct entry *entry, const char *value)
{
	const char *address = strstr(value, "(DW_OP_addr: ");

	if (strstr(value, "_tls_address")) {
		entry->scope = WS_IN_THREAD;
		entry->offset = strtoull(strrchr(value, ':') + 1, NULL, 10);
	} else if (address && !strchr(address, ';')) {
		entry->scope = WS_IN_FILE;
		/* The linker leaves 0 for a variable that it has dropped. */
		entry->offset = strtoull(strchr(address, ' '), NULL, 16) ?: NONE;
	}
}

/* @line is "DW_AT_name : value". A string's value may start with "(how it is stored): ". */
static void read_attribute(struct entry *entry, char *line)
{
	const char *name = strsep(&line, ":") + strlen("DW_AT_");
	const char *value = line ? line + strspn(line, " <") : "";
	const struct ws_span key = { name, strcspn(name, " ") };
	const u64 number = strtoull(value, NULL, 0);

	if (ws_span_is(key, "name"))
		entry->name = strstr(value, "): ") ? strstr(value, "): ") + 3 : value;
	else if (ws_span_is(key, "type"))
		entry->type = number;
	else if (ws_span_is(key, "specification") || ws_span_is(key, "abstract_origin"))
		entry->origin = number;
	else if (ws_span_is(key, "byte_size") || ws_span_is(key, "count"))
		entry->size = number;
	else if (ws_span_is(key, "upper_bound"))
		entry->size = number + 1;
	else if (ws_span_is(key, "data_member_location") && entry->offset != NONE)
		entry->offset = number;
	else if (ws_span_is(key, "bit_size") || ws_span_is(key, "declaration"))
		entry->offset = NONE;
	else if (ws_span_is(key, "location") && entry->kind == VARIABLE)
		read_location(entry, value);
}

/*
 * @line is " <DEPTH><POSITION>: Abbrev Number: N (TAG)". The end of a list of children has no tag.
 */
static void add_entry(struct ws_types *types, char *line)
{
	const char *tag = strstr(line, "(DW_TAG_");
	struct entry entry = { .kind = tag ? kind_of(tag + strlen("(DW_TAG_")) : OTHER };

	entry.depth = strtoul(line + 2, &line, 10);
	entry.position = strtoull(line + 2, NULL, 16);
	entry.opaque = tag && strstr(tag, "_union_");
	entry.offset = entry.kind == VARIABLE ? NONE : 0;
	ws_grow(types->entries, types->count);
	types->entries[types->count++] = entry;
}

static int by_position(const void *position, const void *entry)
{
	const u64 first = *(const u64 *)position, second = ((const struct entry *)entry)->position;

	return (first > second) - (first < second);
}

static const struct entry *find(const struct ws_types *types, u64 position)
{
	return bsearch(&position, types->entries, types->count, sizeof(struct entry), by_position);
}

const struct ws_types *ws_types_read(const char *object)
{
	const char *const command[] = { "env",	"LC_ALL=C",	     "readelf",
					object, "--debug-dump=info", NULL };
	struct ws_types *types = ws_need(calloc(1, sizeof(*types)));

	if (ws_spawn(command, ws_span_of(""), &types->text))
		ws_note("the queue's members have no names, because readelf failed");
	for (char *rest = types->text, *line; (line = strsep(&rest, "\n"));) {
		if (!strncmp(line, " <", 2))
			add_entry(types, line);
		else if (types->count && strstr(line, "DW_AT_"))
			read_attribute(&types->entries[types->count - 1], strstr(line, "DW_AT_"));
	}
	for (struct entry *entry = types->entries; entry < types->entries + types->count; entry++) {
		const struct entry *origin = entry->origin ? find(types, entry->origin) : NULL;

		if (origin) {
			entry->name = entry->name ?: origin->name;
			entry->type = entry->type ?: origin->type;
		}
		if (entry->kind == STRUCT && entry->depth == 1 && entry->size && entry->name &&
		    !strcmp(entry->name, "wsq"))
			types->queue = entry;
	}
	return types;
}

/* The next child of @parent after @entry that is a @kind and has a place, or NULL. */
static const struct entry *next_child(const struct ws_types *types, const struct entry *parent,
				      const struct entry *entry, enum kind kind)
{
	while (++entry < types->entries + types->count && entry->depth > parent->depth) {
		if (entry->depth == parent->depth + 1 && entry->kind == kind &&
		    entry->offset != NONE)
			return entry;
	}
	return NULL;
}

#define for_each_child(child, types, parent, kind) \
	for (const struct entry *(child) = parent; \
	     ((child) = next_child(types, parent, child, kind));)

/* The type of @entry, past any aliases. A task is one thing, so it stays an alias. */
static const struct entry *type_of(const struct ws_types *types, const struct entry *entry)
{
	static const struct entry unknown;

	do
		entry = find(types, entry->type) ?: &unknown;
	while (entry->kind == ALIAS && strcmp(entry->name ?: "", "wsq_task") != 0);
	return entry;
}

static u64 size_of(const struct ws_types *types, const struct entry *type)
{
	u64 items = 1;

	for (; type->kind == ARRAY || type->kind == ALIAS; type = type_of(types, type)) {
		for_each_child(dimension, types, type, DIMENSION)
			items *= dimension->size;
	}
	return items * (type->kind == POINTER ? sizeof(void *) : type->size);
}

/* Names that start so are the standard library's, for the insides of an atomic or a mutex. */
static bool is_named(const struct entry *entry)
{
	return entry->name && strncmp(entry->name, "__", 2) != 0 &&
	       strncmp(entry->name, "_M_", 3) != 0;
}

/* The member of @type that holds these bytes. Of a union's, one that fits exactly is the best. */
static const struct entry *member_at(const struct ws_types *types, const struct entry *type,
				     u64 offset, u64 size)
{
	const struct entry *best = NULL;

	for_each_child(member, types, type, MEMBER) {
		const struct entry *inner = type_of(types, member);
		const u64 length = size_of(types, inner);

		/* An empty base class has a size of 1, and shares its place. */
		if (offset < member->offset || offset + size > member->offset + length ||
		    (inner->kind == STRUCT && !next_child(types, inner, inner, MEMBER)))
			continue;
		if (!best || (size_of(types, type_of(types, best)) != size &&
			      (length == size || inner->kind == STRUCT)))
			best = member;
	}
	return best;
}

/* Go on from @type to the innermost member or item that holds the bytes. */
static void descend(const struct ws_types *types, const struct entry *type, u64 offset, u64 size,
		    bool named, struct ws_text *text)
{
	const struct entry *member;

	for (;;) {
		if (type->kind == ARRAY && size_of(types, type)) {
			u64 stride = size_of(types, type);

			for_each_child(dimension, types, type, DIMENSION) {
				stride /= dimension->size;
				ws_text_printf(text, "[%llu]", offset / stride);
				offset %= stride;
			}
			type = type_of(types, type);
			continue;
		}
		/* An access that spans several members goes by the name of the first. */
		member = type->kind == STRUCT ? member_at(types, type, offset, size) : NULL;
		if (!member && type->kind == STRUCT && (offset || size != type->size || !named))
			member = member_at(types, type, offset, 1);
		if (!member)
			break;
		if (is_named(member))
			ws_text_printf(text, "%s%s", named ? "." : "", member->name);
		named |= is_named(member);
		offset -= member->offset;
		type = type_of(types, member);
	}
	if (!named)
		ws_text_printf(text, "wsq");
	if (offset)
		ws_text_printf(text, "+%llu", offset);
}

/* A class that is defined elsewhere, or an array of no stated length, may cover any byte. */
static bool is_vague(const struct ws_types *types, const struct entry *type)
{
	bool unknown = !next_child(types, type, type, MEMBER);

	for_each_child(member, types, type, MEMBER)
		unknown |= !size_of(types, type_of(types, member));
	return unknown;
}

bool ws_types_find_member(const struct ws_types *types, u64 offset, u64 *start, u64 *end)
{
	const struct entry *type = types->queue;
	u64 at = 0;

	while (type && type->kind == STRUCT && !type->opaque && !is_vague(types, type)) {
		const struct entry *member = member_at(types, type, offset - at, 1);

		if (!member)
			return false;
		at += member->offset;
		type = type_of(types, member);
	}
	*start = at;
	*end = type ? at + size_of(types, type) : U64_MAX;
	return true;
}

static bool is_variable(const struct entry *entry, enum ws_scope scope)
{
	return entry->kind == VARIABLE && entry->offset != NONE && entry->scope == scope &&
	       entry->name;
}

bool ws_types_name(const struct ws_types *types, enum ws_scope scope, u64 offset, u64 size,
		   struct ws_text *text)
{
	if (scope == WS_IN_QUEUE && types->queue && offset < types->queue->size) {
		descend(types, types->queue, offset, size, false, text);
		return true;
	}
	for (size_t i = 0; i < types->count; i++) {
		const struct entry *entry = &types->entries[i];

		if (is_variable(entry, scope) &&
		    offset - entry->offset < size_of(types, type_of(types, entry))) {
			ws_text_printf(text, "%s", entry->name);
			descend(types, type_of(types, entry), offset - entry->offset, size, true,
				text);
			return true;
		}
	}
	return false;
}

struct visitor {
	const struct ws_types *types;
	void (*visit)(void *context, char *name, u64 offset, u64 size);
	void *context;
	u64 end; /* of what was last visited */
};

/*
 * Visit the named members of @type, or else the whole of it. Return whether anything was visited.
 */
/* NOLINTNEXTLINE(misc-no-recursion) */
static bool list_type(struct visitor *visitor, const struct entry *type, const char *name,
		      u64 offset, bool named)
{
	const struct ws_types *types = visitor->types;
	const u64 size = size_of(types, type);
	bool listed = false;

	for (const struct entry *member = type;
	     type->kind == STRUCT && (member = next_child(types, type, member, MEMBER));) {
		char *inner = ws_need(strdup(name));

		if (is_named(member))
			ws_append(&inner, ".", "%s", member->name);
		listed |= list_type(visitor, type_of(types, member), inner, offset + member->offset,
				    is_named(member));
		free(inner);
	}
	if (listed || !named || !size || offset < visitor->end)
		return listed;
	visitor->visit(visitor->context, ws_need(strdup(name)), offset, size);
	visitor->end = offset + size;
	return true;
}

void ws_types_list(const struct ws_types *types, enum ws_scope scope,
		   void (*visit)(void *context, char *name, u64 offset, u64 size), void *context)
{
	struct visitor visitor = { types, visit, context };

	if (scope == WS_IN_QUEUE && types->queue)
		list_type(&visitor, types->queue, "", 0, false);
	for (size_t i = 0; i < types->count; i++) {
		const struct entry *entry = &types->entries[i];

		visitor.end = 0;
		if (is_variable(entry, scope))
			list_type(&visitor, type_of(types, entry), entry->name, entry->offset,
				  true);
	}
}
