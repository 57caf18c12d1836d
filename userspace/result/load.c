// SPDX-License-Identifier: GPL-2.0
/*
 * Reading a result file. A whole one is a single JSON object. A partial one is
 * an object marked "partial" followed by the runs, the last perhaps cut short.
 *
 * The outer object is walked here only to find where each run lies, so that
 * pieces.c can give jansson one run at a time.
 */
#include <stdlib.h>

#include "result/codec.h"
#include "util/input.h"
#include "util/json.h"

#define NOT_OURS "not a wsbench result"
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

/* The text ends with a NUL, at @end. */
struct reader {
	const char *text;
	const char *at;
	const char *end;
	struct ws_result *result;
	struct ws_error *error;
	struct ws_piece *pieces;
	size_t nr_pieces;
	size_t room;
	bool has_runs;
	bool cut; /* a partial file ends within a run */
};

static char peek(struct reader *reader)
{
	reader->at += strspn(reader->at, " \t\r\n");
	return *reader->at;
}

static bool take(struct reader *reader, char wanted)
{
	if (peek(reader) != wanted)
		return false;
	reader->at++;
	return true;
}

static int refuse_at(struct reader *reader, bool truncated, const char *fault)
{
	int line = 1;

	for (const char *at = reader->text; at < reader->at; at++)
		line += *at == '\n';
	if (truncated)
		return ws_fail(reader->error, -EINVAL, "truncated: the JSON breaks off in line %d",
			       line);
	return ws_fail(reader->error, -EINVAL, "not valid JSON: line %d: %s", line, fault);
}

static int refuse_syntax(struct reader *reader, const char *fault)
{
	return refuse_at(reader, !peek(reader), fault);
}

static json_t *read_value(struct reader *reader)
{
	size_t flags = JSON_DECODE_ANY | JSON_DISABLE_EOF_CHECK | JSON_REJECT_DUPLICATES;
	json_error_t syntax;
	bool truncated;
	json_t *value;

	value = json_loadb(reader->at, min_t(size_t, reader->end - reader->at, INT_MAX), flags,
			   &syntax);
	reader->at += syntax.position;
	if (value)
		return value;

	/* The text may end within a character, of up to four bytes. */
	if (json_error_code(&syntax) == json_error_invalid_utf8 && reader->end - reader->at < 4)
		reader->at = reader->end;

	/* A cut word is an invalid token, but a stray closing bracket was not cut. */
	truncated = json_error_code(&syntax) == json_error_premature_end_of_input ||
		    (!strchr("]}", reader->at[-1]) && !peek(reader));
	refuse_at(reader, truncated, syntax.text);
	return NULL;
}

/* Past the brace that closes the object at @at, or NULL. Its syntax is judged later. */
static const char *skip_object(const char *at)
{
	bool quoted = false;
	size_t depth = 0;

	for (; *at; at++) {
		if (*at == '"')
			quoted = !quoted;
		else if (quoted)
			at += *at == '\\' && at[1];
		else if (*at == '{')
			depth++;
		else if (*at == '}' && !--depth)
			return at + 1;
	}
	return NULL;
}

static int read_run(struct reader *reader)
{
	const char *end = peek(reader) == '{' ? skip_object(reader->at) : NULL;
	const char *start = reader->at;

	if (!end) {
		json_t *value = read_value(reader);

		if (!value)
			return -EINVAL;
		json_decref(value);
		end = reader->at;
	}
	if (reader->nr_pieces == reader->room) {
		reader->room = 2 * reader->room + 16;
		reader->pieces = ws_need(reallocarray(reader->pieces, reader->room,
						      sizeof(*reader->pieces)));
	}
	reader->pieces[reader->nr_pieces++] = (struct ws_piece){ .text = { start, end - start } };
	reader->at = end;
	return 0;
}

/* Items with commas between them, up to @close. */
static int read_list(struct reader *reader, int (*read_item)(struct reader *reader), char close)
{
	int err;

	if (take(reader, close))
		return 0;
	do {
		err = read_item(reader);
	} while (!err && take(reader, ','));
	if (err || take(reader, close))
		return err;
	return refuse_syntax(reader, close == ']' ? "',' or ']' expected" : "',' or '}' expected");
}

static int read_named(struct reader *reader, const char *key)
{
	bool runs = !strcmp(key, "runs");
	json_t *value;

	if (json_object_get(reader->result->json, key) || (runs && reader->has_runs))
		return refuse_syntax(reader, "duplicate object key");
	if (runs && take(reader, '[')) {
		reader->has_runs = true;
		return read_list(reader, read_run, ']');
	}
	value = read_value(reader);
	if (!value)
		return -EINVAL;
	ws_json_set(reader->result->json, key, value);
	return 0;
}

static int read_member(struct reader *reader)
{
	json_t *key = read_value(reader);
	int err;

	if (!key)
		return -EINVAL;
	if (json_is_string(key) && take(reader, ':'))
		err = read_named(reader, json_string_value(key));
	else
		err = refuse_syntax(reader, "a string and ':' expected");
	json_decref(key);
	return err;
}

static int check_header(struct reader *reader)
{
	struct ws_result *result = reader->result;
	u64 format;

	if (!ws_json_to_count(json_object_get(result->json, "format"), &format) ||
	    format == WS_UNKNOWN)
		format = 0;
	if (format > WS_RESULT_FORMAT)
		return ws_fail(reader->error, -EINVAL,
			       "format %llu is newer than this wsbench's %d: upgrade wsbench",
			       format, WS_RESULT_FORMAT);
	result->machine = json_object_get(result->json, "machine");
	if (!format || !json_is_object(result->machine) || !reader->has_runs)
		return ws_fail(reader->error, -EINVAL,
			       NOT_OURS ": it needs \"format\", \"machine\" and \"runs\"");
	return 0;
}

static int read_appended(struct reader *reader)
{
	json_t *json = reader->result->json;

	if (json_is_true(json_object_get(json, "partial")))
		ws_json_set(json, "cut_short", json_true());
	else if (peek(reader))
		return ws_fail(reader->error, -EINVAL, "more follows the result; a file holds one");
	json_object_del(json, "partial");
	while (peek(reader)) {
		reader->cut = read_run(reader);
		if (reader->cut && peek(reader))
			return -EINVAL;
	}
	return 0;
}

/*
 * @err is what the walk came to. Bad syntax in a run may have caused that, so it
 * comes first; a newer format would explain any other fault, so those come last.
 */
static int gather_runs(struct reader *reader, int err)
{
	bool malformed = false;

	ws_parse_pieces(reader->pieces, reader->nr_pieces);
	for (size_t i = 0; i < reader->nr_pieces; i++) {
		const struct ws_piece *piece = &reader->pieces[i];

		if (piece->run) {
			ws_result_append(reader->result, piece->run);
		} else if (piece->malformed_at && !malformed) {
			malformed = true;
			reader->at = piece->malformed_at;
			err = refuse_at(reader, false, piece->fault);
		} else if (!err) {
			err = ws_fail(reader->error, -EINVAL, "run %zu: %s", i + 1, piece->fault);
		}
		free(piece->fault);
	}
	free(reader->pieces);
	return err;
}

static int read_whole(struct reader *reader)
{
	int err;

	if (!strncmp(reader->at, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)))
		reader->at += strlen(BYTE_ORDER_MARK);
	if (!take(reader, '{'))
		return ws_fail(reader->error, -EINVAL,
			       NOT_OURS ", which is a JSON object in UTF-8");

	err = read_list(reader, read_member, '}');
	if (!err)
		err = check_header(reader);
	if (!err)
		err = read_appended(reader);
	err = gather_runs(reader, err);
	if (!err && !reader->result->nr_runs)
		err = ws_fail(reader->error, -EINVAL, "it holds no finished run");
	return err;
}

/* The first byte alone rules out a large file of some other kind. */
static bool may_be_ours(FILE *file)
{
	int first = ungetc(getc(file), file);

	return first == '{' || first == (u8)BYTE_ORDER_MARK[0] || isspace(first);
}

static int read_result(struct ws_result **result, FILE *file, bool *cut, struct ws_error *error)
{
	struct reader reader = { .error = error, .text = "" };
	char *text = NULL;
	size_t room;
	int err;

	/* Up to a NUL: JSON has none, and a crash may leave them at the end of a file. */
	*result = NULL;
	errno = 0;
	if (may_be_ours(file) && getdelim(&text, &room, '\0', file) > 0)
		reader.text = text;
	if (ferror(file) || (errno == ENOMEM && !*reader.text)) {
		err = ws_fail(error, -EIO, "%s", strerror(errno));
		goto out;
	}
	if (feof(file) && !*reader.text) {
		err = ws_fail(error, -EINVAL, "the file is empty");
		goto out;
	}

	reader.at = reader.text;
	reader.end = strchr(reader.text, '\0');
	reader.result = ws_result_wrap(ws_need(json_object()));
	err = read_whole(&reader);
	*cut = reader.cut;
	if (err)
		ws_result_free(reader.result);
	else
		*result = reader.result;
out:
	free(text);
	return err;
}

int ws_result_parse(struct ws_result **result, const char *text, size_t size,
		    struct ws_error *error)
{
	FILE *file = ws_need(fmemopen((void *)text, size, "r"));
	bool cut;
	int status;

	status = read_result(result, file, &cut, error);
	fclose(file);
	return status;
}

int ws_result_load(struct ws_result **result, const char *path)
{
	struct ws_error error;
	bool cut = false;
	FILE *file;
	int status;

	*result = NULL;
	if (ws_input_open(&file, path, &error))
		return ws_complain(WS_EXIT_USAGE, "%s", error.text);
	status = read_result(result, file, &cut, &error);
	ws_input_close(file);
	path = ws_input_name(path);

	if (status)
		return ws_complain(WS_EXIT_USAGE, "%s: %s", path, error.text);
	if (cut)
		ws_note("%s: run %zu was cut short and is left out", path, (*result)->nr_runs + 1);
	return WS_EXIT_OK;
}
