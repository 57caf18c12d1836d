/* SPDX-License-Identifier: GPL-2.0 */
/* The names of a compiled queue's members and variables, from its debug information. */
#ifndef WS_TYPES_H
#define WS_TYPES_H

#include "queues/custom.h"
#include "util/message.h"

/* Where a name lies. An offset counts from the start of that: for a variable, from the file's. */
enum ws_scope {
	WS_IN_QUEUE, /* a member of struct wsq */
	WS_IN_FILE,
	WS_IN_THREAD
};

struct ws_types;

/* Read the file @object. If that fails, which is reported, the result has no names. */
const struct ws_types *ws_types_read(const char *object);

/*
 * Add to @text the name of the @size bytes at @offset, such as "stamp.first" or "cell[3]". Return
 * false if they have none.
 */
bool ws_types_name(const struct ws_types *types, enum ws_scope scope, u64 offset, u64 size,
		   struct ws_text *text);

/*
 * Find the bounds of the array or scalar in struct wsq that holds the byte at @offset. Return false
 * only if that byte is certain to be padding.
 */
bool ws_types_find_member(const struct ws_types *types, u64 offset, u64 *start, u64 *end);

/*
 * List each member or variable, or the members of one that is a struct. An array is listed whole.
 * No two overlap. The list ends with a NULL name, and is NULL if it would be empty.
 */
const struct ws_custom_member *ws_types_list(const struct ws_types *types, enum ws_scope scope);

#endif
