/* SPDX-License-Identifier: GPL-2.0 */
/* Counts and text as JSON values that any other program passes on unchanged. */
#ifndef WS_JSON_H
#define WS_JSON_H

#include <jansson.h>

#include "base/counters.h"
#include "base/platform.h"

/*
 * An unknown count becomes null. A count that a double cannot hold exactly becomes a string
 * of digits, because jq would round it.
 */
json_t *ws_json_count(u64 count);

/* Read a count back. A missing value is unknown. Return false if @value is not a count. */
bool __must_check ws_json_to_count(const json_t *value, u64 *count);

/* The count under @key. It is unknown if there is none, or something else. */
u64 ws_json_count_at(const json_t *object, const char *key);

/* NaN and the infinities become null. */
json_t *ws_json_real(double value);

/* NULL becomes null. If @text is not UTF-8, each byte outside ASCII becomes '?'. */
json_t *ws_json_text(const char *text);

/* Add @value, and give up the reference to it. These exit if memory runs out. */
void ws_json_set(json_t *object, const char *key, json_t *value);
void ws_json_append(json_t *array, json_t *value);

/* Print @value on standard output, and give up the reference to it. */
void ws_json_print(json_t *value);

/* The object under @key, which is added if there is none. */
json_t *ws_json_object_at(json_t *parent, const char *key);

/* The string under @key, or NULL. */
static inline const char *ws_json_string(const json_t *object, const char *key)
{
	return json_string_value(json_object_get(object, key));
}

/*
 * json_cursor.c:
 * Stepping through a large array or object. jansson's tree is ten times the size of its
 * text, so the cursor takes the brackets and commas, and jansson parses one item at a time.
 */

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
