// SPDX-License-Identifier: GPL-2.0
/* Walking JSON text, so that jansson need only parse a small part of it at a time. */
#include "util/json_cursor.h"

#define WHITE_SPACE " \t\r\n"

void ws_json_fail(struct ws_json_cursor *cursor, const char *fault)
{
	if (ws_json_failed(cursor))
		return;
	cursor->truncated = !cursor->at[strspn(cursor->at, WHITE_SPACE)];
	snprintf(cursor->fault, sizeof(cursor->fault), "%s", fault);
}

char ws_json_peek(struct ws_json_cursor *cursor)
{
	if (ws_json_failed(cursor))
		return '\0';
	while (*cursor->at && strchr(WHITE_SPACE, *cursor->at))
		cursor->at++;
	return *cursor->at;
}

bool ws_json_take(struct ws_json_cursor *cursor, char wanted)
{
	if (ws_json_peek(cursor) != wanted)
		return false;
	cursor->at++;
	return true;
}

bool ws_json_next(struct ws_json_cursor *cursor, size_t index, char close)
{
	if (ws_json_take(cursor, close))
		return false;
	if (index && !ws_json_take(cursor, ','))
		ws_json_fail(cursor, close == ']' ? "',' or ']' expected" : "',' or '}' expected");
	return !ws_json_failed(cursor);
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
	ws_json_fail(cursor, syntax.text[0] ? syntax.text : "out of memory");

	/*
	 * A word that was cut short is an invalid token. So is a stray closing bracket, but
	 * that does not mean that the text was truncated.
	 */
	if (json_error_code(&syntax) != json_error_premature_end_of_input &&
	    strchr("]}", cursor->at[-1]))
		cursor->truncated = false;
	return NULL;
}

json_t *ws_json_read_key(struct ws_json_cursor *cursor, const json_t *object)
{
	json_t *key = ws_json_read(cursor);

	if (!json_is_string(key) || !ws_json_take(cursor, ':'))
		ws_json_fail(cursor, "a string and ':' expected");
	else if (json_object_get(object, json_string_value(key)))
		ws_json_fail(cursor, "duplicate object key");
	else
		return key;
	json_decref(key);
	return NULL;
}

/* Return the position after the string that opens at @at, or else the end of the text. */
static const char *skip_string(const char *at)
{
	for (at++; *at && *at != '"'; at++)
		at += *at == '\\' && at[1];
	return *at ? at + 1 : at;
}

void ws_json_skip_item(struct ws_json_cursor *cursor)
{
	const char *at = cursor->at;
	size_t depth = 0;

	while (*at && (depth || !strchr(",]}", *at))) {
		if (*at == '[' || *at == '{')
			depth++;
		else if (*at == ']' || *at == '}')
			depth--;
		at = *at == '"' ? skip_string(at) : at + 1;
	}
	cursor->at = at;
}

size_t ws_json_skip_array(struct ws_json_cursor *cursor, bool check)
{
	size_t count;

	for (count = 0; ws_json_next(cursor, count, ']'); count++) {
		if (check)
			json_decref(ws_json_read(cursor));
		else
			ws_json_skip_item(cursor);
	}
	return count;
}

/* Escape all but ASCII, so that no control character reaches a terminal. */
static void write_token(const char *at, size_t length, FILE *out)
{
	json_t *string = NULL;

	for (size_t i = 0; i < length; i++) {
		if (!isascii(at[i])) {
			string = json_loadb(at, length, JSON_DECODE_ANY, NULL);
			break;
		}
	}
	if (string)
		json_dumpf(string, out, JSON_ENCODE_ANY | JSON_ENSURE_ASCII);
	else
		fwrite_unlocked(at, 1, length, out);
	json_decref(string);
}

void ws_json_respace(const char *at, const char *end, FILE *out)
{
	for (const char *next; at < end; at = next) {
		next = *at == '"' ? skip_string(at) : at + 1;
		if (!strchr(WHITE_SPACE, *at))
			write_token(at, next - at, out);
		if (*at == ',' || *at == ':')
			fputc_unlocked(' ', out);
	}
}
