/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Walking JSON text. jansson's tree is ten times the size of its text, so the
 * caller steps through large arrays and objects, and jansson parses their items.
 */
#ifndef WS_JSON_CURSOR_H
#define WS_JSON_CURSOR_H

#include <jansson.h>

#include "base/platform.h"

/* The text ends with a NUL, at @end. After a fault, @at stays there and nothing more is read. */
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

/* Record a fault at the cursor, unless there is one already. */
void ws_json_fail(struct ws_json_cursor *cursor, const char *fault);

/* Step over white space, and return the next character. */
char ws_json_peek(struct ws_json_cursor *cursor);

/* Step over the next character if it is @wanted. */
bool ws_json_take(struct ws_json_cursor *cursor, char wanted);

/* Within brackets: step to item @index, or else past the bracket @close and return false. */
bool ws_json_next(struct ws_json_cursor *cursor, size_t index, char close);

/* The next value, or NULL after a fault. */
json_t *ws_json_read(struct ws_json_cursor *cursor);

/* The next key with its colon, or NULL after a fault. A key that @object has is a fault. */
json_t *ws_json_read_key(struct ws_json_cursor *cursor, const json_t *object);

/* Step to the comma or the bracket that follows an item, without checking its syntax. */
void ws_json_skip_item(struct ws_json_cursor *cursor);

/*
 * Step over the rest of an array, whose opening bracket has been taken, and
 * count its items. Without @check, this is quick but may miss bad syntax.
 */
size_t ws_json_skip_array(struct ws_json_cursor *cursor, bool check);

/* Write the JSON from @at up to @end as one line of ASCII, with the spaces that jansson writes. */
void ws_json_respace(const char *at, const char *end, FILE *out);

#endif
