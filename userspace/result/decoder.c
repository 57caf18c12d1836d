// SPDX-License-Identifier: GPL-2.0
/* Taking values of a known kind out of a result's JSON, and refusing by key those of another. */
#include "result/codec.h"

void ws_refuse(struct ws_decoder *decoder, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	if (!decoder->failed)
		vsnprintf(decoder->error.text, sizeof(decoder->error.text), format, args);
	va_end(args);
	decoder->failed = true;
}

void ws_refuse_key(struct ws_decoder *decoder, const char *key, const char *wanted)
{
	if (decoder->within && strcmp(decoder->within, key) != 0)
		ws_refuse(decoder, "\"%.40s\" in \"%s\" must be %s", key, decoder->within, wanted);
	else
		ws_refuse(decoder, "\"%.40s\" must be %s", key, wanted);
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

static bool holds_only_text(json_t *container)
{
	const char *name;
	bool text = true;
	json_t *item;
	size_t i;

	json_array_foreach(container, i, item)
		text &= json_is_string(item);
	json_object_foreach(container, name, item)
		text &= json_is_string(item) || json_is_null(item);
	return text;
}

/* What @value ought to be, or NULL if it is of that @kind. */
static const char *mismatch(json_t *value, enum ws_kind kind)
{
	u64 count;

	switch (kind) {
	case WS_KIND_TEXT:
		return json_is_string(value) ? NULL : "a string";
	case WS_KIND_WHOLE:
		return json_is_number(value) && ws_json_to_count(value, &count) ?
			       NULL :
			       "a whole number that is not negative";
	case WS_KIND_POSITIVE:
		return json_number_value(value) > 0 ? NULL : "a number above 0";
	case WS_KIND_FLAG:
		return json_is_boolean(value) ? NULL : "true or false";
	case WS_KIND_OBJECT:
		return json_is_object(value) ? NULL : "an object";
	case WS_KIND_ARRAY:
		return json_is_array(value) ? NULL : "an array";
	case WS_KIND_LIST:
		return json_is_array(value) && holds_only_text(value) ? NULL :
									"an array of strings";
	default:
		return json_is_object(value) && holds_only_text(value) ? NULL :
									 "an object of strings";
	}
}

json_t *ws_get_value(struct ws_decoder *decoder, const json_t *object, const char *key,
		     enum ws_kind kind)
{
	json_t *value = json_object_get(object, key);
	const char *wanted = mismatch(value, kind & ~WS_REQUIRED);

	if (wanted && ((kind & WS_REQUIRED) || (value && !json_is_null(value))))
		ws_refuse_key(decoder, key, wanted);
	return wanted ? NULL : value;
}

const char *ws_get_text(struct ws_decoder *decoder, const json_t *object, const char *key)
{
	return json_string_value(ws_get_value(decoder, object, key, WS_KIND_TEXT));
}

json_t *ws_enter_key(struct ws_decoder *decoder, const json_t *object, const char *key,
		     enum ws_kind kind)
{
	decoder->within = key;
	return ws_get_value(decoder, object, key, kind);
}
