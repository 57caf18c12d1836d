// SPDX-License-Identifier: GPL-2.0
/* Taking values of a known kind out of a result's JSON, and refusing by key those of another. */
#include "result/decoder.h"
#include "util/json.h"

void ws_refuse_key(struct ws_decoder *decoder, const char *key, const char *wanted)
{
	bool nested = decoder->within && strcmp(decoder->within, key) != 0;

	if (!decoder->status)
		decoder->status = ws_fail(decoder->error, -EINVAL, "\"%.40s\"%s%s%s must be %s",
					  key, nested ? " in \"" : "",
					  nested ? decoder->within : "", nested ? "\"" : "",
					  wanted);
}

u64 ws_to_count(struct ws_decoder *decoder, const json_t *value, const char *key)
{
	u64 count;

	if (!ws_json_to_count(value, &count))
		ws_refuse_key(decoder, key, "a whole number that is not negative, or null");
	return count;
}

u64 ws_get_count(struct ws_decoder *decoder, const json_t *object, const char *key)
{
	return ws_to_count(decoder, json_object_get(object, key), key);
}

u32 ws_get_id(struct ws_decoder *decoder, const json_t *object, const char *key)
{
	u64 id = ws_get_count(decoder, object, key);

	if (id != WS_UNKNOWN && id > U32_MAX)
		ws_refuse_key(decoder, key, "a number of 32 bits");
	return id == WS_UNKNOWN ? 0 : id;
}

json_t *ws_get_value(struct ws_decoder *decoder, const json_t *object, const char *key,
		     json_type type, bool required)
{
	static const char *const kinds[] = {
		[JSON_OBJECT] = "an object", [JSON_ARRAY] = "an array", [JSON_STRING] = "a string"
	};
	json_t *value = json_object_get(object, key);

	if (value && json_typeof(value) == type)
		return value;
	if (required || (value && !json_is_null(value)))
		ws_refuse_key(decoder, key, kinds[type]);
	return NULL;
}

const char *ws_get_text(struct ws_decoder *decoder, const json_t *object, const char *key)
{
	return json_string_value(ws_get_value(decoder, object, key, JSON_STRING, false));
}

bool ws_get_flag(struct ws_decoder *decoder, const json_t *object, const char *key)
{
	const json_t *value = json_object_get(object, key);

	if (value && !json_is_boolean(value))
		ws_refuse_key(decoder, key, "true or false");
	return json_is_true(value);
}

json_t *ws_enter_key(struct ws_decoder *decoder, const json_t *object, const char *key,
		     json_type type, bool required)
{
	decoder->within = key;
	return ws_get_value(decoder, object, key, type, required);
}
