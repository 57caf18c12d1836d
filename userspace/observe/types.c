// SPDX-License-Identifier: GPL-2.0
/* Reads DWARF as readelf prints it, and walks its types. */
#include "observe/image.h"

#include "util/process.h"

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
	const struct entry *target; /* the entry at @type, if there is one */
	const char *name;
	enum kind kind;
	enum ws_scope scope;
	u32 depth;
	bool opaque; /* it is a union, so any of its members may be the one in use */
};

struct ws_types {
	char *text;
	struct entry *entries; /* an empty one follows the last */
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

static const struct entry *find(const struct ws_types *types, u64 position)
{
	return bsearch(&position, types->entries, types->count, sizeof(struct entry),
		       ws_by_first_word);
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
	ws_grow(types->entries, types->count);
	types->entries[types->count] = (struct entry){};
	for (struct entry *entry = types->entries; entry < types->entries + types->count; entry++) {
		const struct entry *origin = entry->origin ? find(types, entry->origin) : NULL;

		if (origin) {
			entry->name = entry->name ?: origin->name;
			entry->type = entry->type ?: origin->type;
		}
		entry->target = find(types, entry->type);
		if (entry->kind == STRUCT && entry->depth == 1 && entry->size && entry->name &&
		    !strcmp(entry->name, "wsq"))
			types->queue = entry;
	}
	return types;
}

/* The next child of @parent after @entry that is a @kind and has a place, or NULL. */
static const struct entry *next_child(const struct entry *parent, const struct entry *entry,
				      enum kind kind)
{
	while ((++entry)->depth > parent->depth) {
		if (entry->depth == parent->depth + 1 && entry->kind == kind &&
		    entry->offset != NONE)
			return entry;
	}
	return NULL;
}

#define for_each_child(child, parent, kind) \
	for (const struct entry *(child) = parent; ((child) = next_child(parent, child, kind));)

/* The type of @entry, past any aliases. A task is one thing, so it stays an alias. */
static const struct entry *type_of(const struct entry *entry)
{
	static const struct entry unknown;

	do
		entry = entry->target ?: &unknown;
	while (entry->kind == ALIAS && strcmp(entry->name ?: "", "wsq_task") != 0);
	return entry;
}

static u64 size_of(const struct entry *type)
{
	u64 items = 1;

	for (; type->kind == ARRAY || type->kind == ALIAS; type = type_of(type)) {
		for_each_child(dimension, type, DIMENSION)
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
static const struct entry *member_at(const struct entry *type, u64 offset, u64 size)
{
	const struct entry *best = NULL;

	for_each_child(member, type, MEMBER) {
		const struct entry *inner = type_of(member);
		const u64 length = size_of(inner);

		/* An empty base class has a size of 1, and shares its place. */
		if (offset < member->offset || offset + size > member->offset + length ||
		    (inner->kind == STRUCT && !next_child(inner, inner, MEMBER)))
			continue;
		if (!best ||
		    (size_of(type_of(best)) != size && (length == size || inner->kind == STRUCT)))
			best = member;
	}
	return best;
}

/* Go on from @type to the innermost member or item that holds the bytes. */
static void descend(const struct entry *type, u64 offset, u64 size, bool named,
		    struct ws_text *text)
{
	const struct entry *member;

	for (;;) {
		if (type->kind == ARRAY && size_of(type)) {
			u64 stride = size_of(type);

			for_each_child(dimension, type, DIMENSION) {
				stride /= dimension->size;
				ws_text_printf(text, "[%llu]", offset / stride);
				offset %= stride;
			}
			type = type_of(type);
			continue;
		}
		/* An access that spans several members goes by the name of the first. */
		member = type->kind == STRUCT ? member_at(type, offset, size) : NULL;
		if (!member && type->kind == STRUCT && (offset || size != type->size || !named))
			member = member_at(type, offset, 1);
		if (!member)
			break;
		if (is_named(member))
			ws_text_printf(text, "%s%s", named ? "." : "", member->name);
		named |= is_named(member);
		offset -= member->offset;
		type = type_of(member);
	}
	if (!named)
		ws_text_printf(text, "wsq");
	if (offset)
		ws_text_printf(text, "+%llu", offset);
}

/* A class that is defined elsewhere, or an array of no stated length, may cover any byte. */
static bool is_vague(const struct entry *type)
{
	bool unknown = !next_child(type, type, MEMBER);

	for_each_child(member, type, MEMBER)
		unknown |= !size_of(type_of(member));
	return unknown;
}

bool ws_types_find_member(const struct ws_types *types, u64 offset, u64 *start, u64 *end)
{
	const struct entry *type = types->queue;
	u64 at = 0;

	while (type && type->kind == STRUCT && !type->opaque && !is_vague(type)) {
		const struct entry *member = member_at(type, offset - at, 1);

		if (!member)
			return false;
		at += member->offset;
		type = type_of(member);
	}
	*start = at;
	*end = type ? at + size_of(type) : U64_MAX;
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
		descend(types->queue, offset, size, false, text);
		return true;
	}
	for (size_t i = 0; i < types->count; i++) {
		const struct entry *entry = &types->entries[i];

		if (is_variable(entry, scope) && offset - entry->offset < size_of(type_of(entry))) {
			ws_text_printf(text, "%s", entry->name);
			descend(type_of(entry), offset - entry->offset, size, true, text);
			return true;
		}
	}
	return false;
}

struct list {
	struct ws_custom_member *members;
	size_t count;
	u64 end; /* of the last */
};

/* Add the named members of @type, or else the whole of it. Return whether anything was added. */
/* NOLINTNEXTLINE(misc-no-recursion) */
static bool list_type(struct list *list, const struct entry *type, const char *name, u64 offset,
		      bool named)
{
	const u64 size = size_of(type);
	bool listed = false;

	for (const struct entry *member = type;
	     type->kind == STRUCT && (member = next_child(type, member, MEMBER));) {
		char *inner = ws_need(strdup(name));

		if (is_named(member))
			ws_append(&inner, ".", "%s", member->name);
		listed |= list_type(list, type_of(member), inner, offset + member->offset,
				    is_named(member));
		free(inner);
	}
	if (listed || !named || !size || offset < list->end)
		return listed;
	ws_grow(list->members, list->count + 1);
	list->members[list->count++] = (struct ws_custom_member){ ws_sprintf("%s", name), offset,
								  size };
	list->members[list->count].name = NULL;
	list->end = offset + size;
	return true;
}

const struct ws_custom_member *ws_types_list(const struct ws_types *types, enum ws_scope scope)
{
	struct list list = {};

	if (scope == WS_IN_QUEUE && types->queue)
		list_type(&list, types->queue, "", 0, false);
	for (size_t i = 0; i < types->count; i++) {
		const struct entry *entry = &types->entries[i];

		list.end = 0;
		if (is_variable(entry, scope))
			list_type(&list, type_of(entry), entry->name, entry->offset, true);
	}
	return list.members;
}
