// SPDX-License-Identifier: GPL-2.0
/*
 * Reading a result file. A whole one is a single JSON object. A partial one is
 * an object marked "partial" followed by the runs, the last perhaps cut short.
 *
 * The text is read first, so that input with no end is refused before any time
 * goes into parsing it. The result keeps it, since each run's text is a part of it.
 */
#include <stdlib.h>
#include <sys/stat.h>

#include "result/codec.h"
#include "util/input.h"
#include "util/json.h"

#define NOT_OURS "not a wsbench result"
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

/* The most that is read from a pipe or a device. A regular file is read whatever its size. */
#define MAX_STREAM_MIB 256

/*
 * A record has room for every counter, so runs that give almost none could make
 * a small file fill the memory. Those that wsbench saves stay far below this.
 */
#define RECORD_BYTES_ALLOWED(text_size) ((256ULL << 20) + 8 * (text_size))

struct reader {
	struct ws_json_cursor cursor;
	struct ws_result *result;
	size_t record_bytes;
	struct ws_error run_fault; /* that of the first run that was refused, or empty */
	bool cut;		   /* a partial file ends within a run */
};

static size_t line_at(const struct reader *reader, const char *position)
{
	size_t line = 1;

	for (const char *at = reader->result->file; at < position; at++)
		line += *at == '\n';
	return line;
}

static int check_syntax(const struct reader *reader, struct ws_error *error)
{
	const struct ws_json_cursor *cursor = &reader->cursor;

	if (!ws_json_failed(cursor))
		return 0;
	if (cursor->truncated)
		return ws_fail(error, -EINVAL, "truncated: the JSON breaks off in line %zu",
			       line_at(reader, cursor->end));
	return ws_fail(error, -EINVAL, "not valid JSON: line %zu: %s", line_at(reader, cursor->at),
		       cursor->fault);
}

static void add_run(struct reader *reader, const struct ws_parsed_run *parsed)
{
	struct ws_result *result = reader->result;
	const size_t index = result->nr_runs;
	struct ws_error error;
	int err = ws_result_add_parsed(result, parsed, &error);

	if (!err)
		reader->record_bytes += result->runs[index]->record->bytes;
	if (reader->record_bytes > RECORD_BYTES_ALLOWED(reader->cursor.end - result->file))
		err = ws_fail(&error, -EINVAL, "too many runs and queues lack their counters");
	if (err)
		ws_fail(&reader->run_fault, err, "run %zu: %s", index + 1, error.text);
}

/*
 * Parsing goes on after a run is refused. The file may turn out to be of a newer format,
 * and that is then the better error to report.
 */
static void read_run(struct reader *reader)
{
	struct ws_parsed_run parsed;

	ws_parse_run(&parsed, &reader->cursor);
	if (!ws_json_failed(&reader->cursor) && !reader->run_fault.text[0])
		add_run(reader, &parsed);
	json_decref(parsed.json);
}

static void read_members(struct reader *reader)
{
	struct ws_json_cursor *cursor = &reader->cursor;
	json_t *json = reader->result->json;
	const char *key;

	while ((key = ws_json_next_key(cursor, json))) {
		if (!strcmp(key, "runs") && ws_json_take(cursor, '['))
			for (size_t i = 0; ws_json_next_item(cursor, i); i++)
				read_run(reader);
		else
			ws_json_set(json, key, ws_json_read(cursor) ?: json_null());
	}
}

static int check_format(const json_t *json, struct ws_error *error)
{
	u64 format;

	if (!ws_json_to_count(json_object_get(json, "format"), &format) || format == WS_UNKNOWN)
		format = 0;
	if (format > WS_RESULT_FORMAT)
		return ws_fail(error, -EINVAL,
			       "format %llu is newer than this wsbench's %d: upgrade wsbench",
			       format, WS_RESULT_FORMAT);
	if (!format || !json_is_object(json_object_get(json, "machine")) ||
	    !json_is_array(json_object_get(json, "runs")))
		return ws_fail(error, -EINVAL,
			       NOT_OURS ": it needs \"format\", \"machine\" and \"runs\"");
	return ws_check_header(json, error);
}

static int read_appended(struct reader *reader, struct ws_error *error)
{
	json_t *json = reader->result->json;

	if (json_is_true(json_object_get(json, "partial")))
		ws_json_set(json, "cut_short", json_true());
	else if (ws_json_peek(&reader->cursor))
		return ws_fail(error, -EINVAL, "more follows the result; a file holds one");
	json_object_del(json, "partial");
	while (!reader->run_fault.text[0] && ws_json_peek(&reader->cursor))
		read_run(reader);
	reader->cut = reader->cursor.truncated;
	return reader->cut ? 0 : check_syntax(reader, error);
}

static int parse_text(struct reader *reader, size_t size, struct ws_error *error)
{
	struct ws_json_cursor *cursor = &reader->cursor;
	struct ws_result *result = reader->result;
	int err;

	/* JSON has no NUL, but a crash may leave them at the end of a file. */
	*cursor = (struct ws_json_cursor){ result->file, strchr(result->file, '\0') };
	while (size && !result->file[size - 1])
		size--;
	if (!strncmp(cursor->at, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)))
		cursor->at += strlen(BYTE_ORDER_MARK);
	if (!ws_json_take(cursor, '{'))
		return ws_fail(error, -EINVAL, NOT_OURS ", which is a JSON object in UTF-8");
	if (cursor->end < result->file + size)
		return ws_fail(error, -EINVAL, NOT_OURS " in UTF-8: line %zu has a NUL byte",
			       line_at(reader, cursor->end));

	read_members(reader);
	err = check_syntax(reader, error);
	if (!err)
		err = check_format(result->json, error) ?: read_appended(reader, error);
	if (err)
		return err;
	if (reader->run_fault.text[0])
		return ws_fail(error, -EINVAL, "%s", reader->run_fault.text);
	if (!result->nr_runs)
		return ws_fail(error, -EINVAL, "it holds no finished run");

	json_object_del(result->json, "runs");
	result->machine = json_object_get(result->json, "machine");
	for (size_t i = 0; i < result->nr_runs; i++)
		result->runs[i]->emulated |=
			json_is_true(json_object_get(result->machine, "emulated")) &&
			!(result->runs[i]->record->flags & WS_RECORD_SIMULATED);
	return ws_result_migrate(result, error);
}

/* The first byte alone rules out a large file of some other kind. */
static bool may_start_result(char first)
{
	return first == '{' || first == BYTE_ORDER_MARK[0] || isspace((u8)first);
}

/* Read @file into *@text, and add a NUL. The caller frees *@text, whatever this returns. */
static int read_text(char **text, size_t *size, FILE *file, struct ws_error *error)
{
	size_t limit = (size_t)MAX_STREAM_MIB << 20, room;
	struct stat about;

	if (!fstat(fileno(file), &about) && S_ISREG(about.st_mode))
		limit = max_t(size_t, limit, about.st_size);
	do {
		room = min_t(size_t, 2 * *size + BUFSIZ, limit) + 1;
		*text = ws_need(realloc(*text, room));
		*size += fread(*text + *size, 1, room - *size, file);
	} while (*size == room && *size <= limit && may_start_result(**text));

	if (ferror(file))
		return ws_fail(error, -EIO, "%s", strerror(errno));
	if (*size > limit)
		return ws_fail(error, -EFBIG,
			       "it goes on past %d MiB, the limit for a pipe or a device; "
			       "a larger result must be in a file",
			       MAX_STREAM_MIB);
	if (!*size)
		return ws_fail(error, -EINVAL, "the file is empty");
	*text = ws_need(realloc(*text, *size + 1));
	(*text)[*size] = '\0';
	return 0;
}

static int read_result(struct ws_result **result, FILE *file, bool *cut, struct ws_error *error)
{
	struct reader reader = { .result = ws_result_wrap(ws_need(json_object())) };
	size_t size = 0;
	int err = read_text(&reader.result->file, &size, file, error) ?:
			  parse_text(&reader, size, error);

	if (err)
		ws_result_free(reader.result);
	*result = err ? NULL : reader.result;
	*cut = reader.cut;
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
