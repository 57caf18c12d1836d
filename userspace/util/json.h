/* SPDX-License-Identifier: GPL-2.0 */
/* Counts and text as JSON values that any other program passes on unchanged. */
#ifndef WS_JSON_H
#define WS_JSON_H

#include <jansson.h>

#include "base/counters.h"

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

/* The object under @key, which is added if there is none. */
json_t *ws_json_object_at(json_t *parent, const char *key);

/* The string under @key, or NULL. */
static inline const char *ws_json_string(const json_t *object, const char *key)
{
	return json_string_value(json_object_get(object, key));
}

#endif
