// SPDX-License-Identifier: GPL-2.0
/* Stepping through a large array or object, so that jansson parses one item at a time. */
#include "util/json.h"

char ws_json_peek(struct ws_json_cursor *cursor)
{
	if (ws_json_failed(cursor))
		return '\0';
	while (cursor->at < cursor->end && strchr(" \t\r\n", *cursor->at))
		cursor->at++;
	return cursor->at < cursor->end ? *cursor->at : '\0';
}

bool ws_json_take(struct ws_json_cursor *cursor, char wanted)
{
	if (ws_json_peek(cursor) != wanted)
		return false;
	cursor->at++;
	return true;
}

/* Only the first fault is kept. */
static void fail(struct ws_json_cursor *cursor, const char *fault)
{
	struct ws_json_cursor rest = *cursor;

	if (ws_json_failed(cursor))
		return;
	cursor->truncated = !ws_json_peek(&rest);
	snprintf(cursor->fault, sizeof(cursor->fault), "%s", fault);
}

json_t *ws_json_read(struct ws_json_cursor *cursor)
{
	const size_t flags = JSON_DECODE_ANY | JSON_DISABLE_EOF_CHECK | JSON_REJECT_DUPLICATES;
	json_error_t syntax;
	json_t *value;

	if (ws_json_failed(cursor))
		return NULL;
	value = json_loadb(cursor->at, min_t(size_t, cursor->end - cursor->at, INT_MAX), flags,
			   &syntax);
	cursor->at += syntax.position;
	if (value)
		return value;

	/* The text may end within a character, of up to four bytes. */
	if (json_error_code(&syntax) == json_error_invalid_utf8 && cursor->end - cursor->at < 4)
		cursor->at = cursor->end;
	fail(cursor, syntax.text[0] ? syntax.text : "out of memory");

	/*
	 * A word that was cut short is an invalid token. So is a stray closing bracket, but
	 * that does not mean that the text was truncated.
	 */
	if (json_error_code(&syntax) != json_error_premature_end_of_input &&
	    strchr("]}", cursor->at[-1]))
		cursor->truncated = false;
	return NULL;
}

static bool next(struct ws_json_cursor *cursor, size_t index, char close)
{
	if (ws_json_take(cursor, close))
		return false;
	if (index && !ws_json_take(cursor, ','))
		fail(cursor, close == ']' ? "',' or ']' expected" : "',' or '}' expected");
	return !ws_json_failed(cursor);
}

bool ws_json_next_item(struct ws_json_cursor *cursor, size_t index)
{
	return next(cursor, index, ']');
}

const char *ws_json_next_key(struct ws_json_cursor *cursor, json_t *object)
{
	json_auto_t *string = NULL;
	const char *key;

	if (!next(cursor, json_object_size(object), '}'))
		return NULL;
	string = ws_json_read(cursor);
	key = json_string_value(string);
	if (!key || !ws_json_take(cursor, ':'))
		fail(cursor, "a string and ':' expected");
	else if (json_object_get(object, key))
		fail(cursor, "duplicate object key");
	else
		ws_json_set(object, key, json_array());
	return ws_json_failed(cursor) ? NULL :
					json_object_iter_key(json_object_iter_at(object, key));
}
