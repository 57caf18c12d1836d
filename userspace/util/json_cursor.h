/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Stepping through a large array or object. jansson's tree is ten times the size of its
 * text, so the cursor takes the brackets and commas, and jansson parses one item at a time.
 */
#ifndef WS_JSON_CURSOR_H
#define WS_JSON_CURSOR_H

#include <jansson.h>

#include "base/platform.h"

/* After a fault, @at stays where it was found, and nothing more is read. */
struct ws_json_cursor {
	const char *at;
	const char *end;
	char fault[JSON_ERROR_TEXT_LENGTH]; /* empty while the syntax is sound */
	bool truncated;			    /* the fault is that the text ends too soon */
};

static inline bool ws_json_failed(const struct ws_json_cursor *cursor)
{
	return cursor->fault[0];
}

/* Step over white space, and return the next character. It is NUL at the end or after a fault. */
char ws_json_peek(struct ws_json_cursor *cursor);

/* Step over the next character if it is @wanted. */
bool ws_json_take(struct ws_json_cursor *cursor, char wanted);

/* The next value, or NULL after a fault. */
json_t *ws_json_read(struct ws_json_cursor *cursor);

/* Within an array: step to item @index, or else past the closing bracket and return false. */
bool ws_json_next_item(struct ws_json_cursor *cursor, size_t index);

/*
 * Within an object: step to the next member's value and return its key, or else past the
 * closing brace and return NULL. The key is added to @object, which starts empty. An empty
 * array stands in for the value until the caller sets it.
 */
const char *ws_json_next_key(struct ws_json_cursor *cursor, json_t *object);

#endif
