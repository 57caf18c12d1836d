// SPDX-License-Identifier: GPL-2.0
/* Counts and text as JSON values that any other program passes on unchanged. */
#include <math.h>

#include "util/json.h"
#include "util/message.h"

#define MAX_EXACT (BIT_ULL(53) - 1)

json_t *ws_json_count(u64 count)
{
	if (count == WS_UNKNOWN)
		return json_null();
	return count > MAX_EXACT ? json_sprintf("%llu", count) : json_integer(count);
}

bool ws_json_to_count(const json_t *value, u64 *count)
{
	double real;

	*count = WS_UNKNOWN;
	if (!value || json_is_null(value))
		return true;
	if (json_is_string(value))
		return ws_parse_number(ws_span_of(json_string_value(value)), count);
	if (json_is_integer(value)) {
		*count = json_integer_value(value);
		return json_integer_value(value) >= 0;
	}

	/* Some programs write 1000000 back as 1e6 or 1000000.0. */
	real = json_real_value(value);
	if (!json_is_real(value) || real < 0 || real > MAX_EXACT || real != floor(real))
		return false;
	*count = real;
	return true;
}

u64 ws_json_count_at(const json_t *object, const char *key)
{
	u64 count;

	return ws_json_to_count(json_object_get(object, key), &count) ? count : WS_UNKNOWN;
}

json_t *ws_json_text(const char *text)
{
	json_t *value = text ? json_string(text) : json_null();
	char *copy __free(free) = NULL;

	if (value || !text)
		return value;
	copy = ws_need(strdup(text));
	for (char *at = copy; *at; at++)
		if (!isascii(*at))
			*at = '?';
	return json_string(copy);
}

void ws_json_set(json_t *object, const char *key, json_t *value)
{
	if (json_object_set_new_nocheck(object, key, value))
		ws_need(NULL);
}

void ws_json_append(json_t *array, json_t *value)
{
	if (json_array_append_new(array, value))
		ws_need(NULL);
}

json_t *ws_json_real(double value)
{
	return isfinite(value) ? json_real(value) : json_null();
}

void ws_json_print(json_t *value)
{
	json_dumpf(value, stdout, JSON_INDENT(2) | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(10));
	putchar('\n');
	json_decref(value);
}

json_t *ws_json_object_at(json_t *parent, const char *key)
{
	if (!json_object_get(parent, key))
		ws_json_set(parent, key, json_object());
	return json_object_get(parent, key);
}
