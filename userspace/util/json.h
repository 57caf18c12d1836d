/* SPDX-License-Identifier: GPL-2.0 */
/* Counts and text as JSON values that any other program passes on unchanged. */
#ifndef WS_JSON_H
#define WS_JSON_H

#include <jansson.h>

#include "base/counters.h"

/* Unknown is null. What a double cannot hold is a string of digits, or jq would round it. */
json_t *ws_json_count(u64 count);
void ws_json_write_count(u64 count, FILE *out);

/* The reverse; a missing value is unknown too. False if @value is no count. */
bool __must_check ws_json_to_count(const json_t *value, u64 *count);

/* NULL is null. Text that is not UTF-8 keeps its ASCII. */
json_t *ws_json_text(const char *text);

/* Add @value, and give up the reference to it. These exit if memory runs out. */
void ws_json_set(json_t *object, const char *key, json_t *value);
void ws_json_append(json_t *array, json_t *value);

/* The string under @key, or NULL. */
static inline const char *ws_json_string(const json_t *object, const char *key)
{
	return json_string_value(json_object_get(object, key));
}

#endif
