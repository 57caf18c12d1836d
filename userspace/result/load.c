// SPDX-License-Identifier: GPL-2.0
/*
 * Reading a result file. A whole one is a single JSON object. A partial one is
 * an object marked "partial" followed by the runs, the last perhaps cut short.
 *
 * The text is read first, so that input with no end is refused before any time
 * goes into parsing it. The result keeps it, since each run's text is a part of it.
 */
#include <sys/stat.h>

#include "result/codec.h"
#include "util/file.h"

#define NOT_OURS "not a wsbench result"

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
	struct ws_decoder file;
	struct ws_decoder run; /* no more are added once one has been refused */
};

static size_t line_at(const struct reader *reader, const char *position)
{
	size_t line = 1;

	for (const char *at = reader->result->file; at < position; at++)
		line += *at == '\n';
	return line;
}

static void check_syntax(struct reader *reader)
{
	const struct ws_json_cursor *cursor = &reader->cursor;

	if (cursor->truncated)
		ws_refuse(&reader->file, "truncated: the JSON breaks off in line %zu",
			  line_at(reader, cursor->end));
	else if (ws_json_failed(cursor))
		ws_refuse(&reader->file, "not valid JSON: line %zu: %s",
			  line_at(reader, cursor->at), cursor->fault);
}

static void add_run(struct reader *reader, const struct ws_parsed_run *parsed)
{
	const struct ws_outcome *run = ws_result_add_parsed(&reader->run, reader->result, parsed);

	if (reader->run.failed)
		return;
	ws_check_run(&reader->run, run, parsed->json);
	reader->record_bytes += run->record->bytes;
	if (reader->record_bytes > RECORD_BYTES_ALLOWED(reader->cursor.end - reader->result->file))
		ws_refuse(&reader->run, "too many runs and queues lack their counters");
}

/*
 * Parsing goes on after a run is refused. The file may turn out to be of a newer format,
 * and that is then the better error to report.
 */
static void read_run(struct reader *reader)
{
	struct ws_parsed_run parsed;

	ws_parse_run(&parsed, &reader->cursor);
	if (!ws_json_failed(&reader->cursor) && !reader->run.failed)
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

static void check_format(struct ws_decoder *decoder, const json_t *json)
{
	const u64 format = ws_json_count_at(json, "format");

	if (format > WS_RESULT_FORMAT && format != WS_UNKNOWN)
		ws_refuse(decoder, "format %llu is newer than this wsbench's %d: upgrade wsbench",
			  format, WS_RESULT_FORMAT);
	if (!format || format == WS_UNKNOWN || !json_is_object(json_object_get(json, "machine")) ||
	    !json_is_array(json_object_get(json, "runs")))
		ws_refuse(decoder, NOT_OURS ": it needs \"format\", \"machine\" and \"runs\"");
	ws_check_header(decoder, json);
}

/* The last of these runs may be truncated. */
static void read_appended(struct reader *reader)
{
	json_t *json = reader->result->json;

	if (json_is_true(json_object_get(json, "partial")))
		ws_json_set(json, "cut_short", json_true());
	else if (ws_json_peek(&reader->cursor))
		ws_refuse(&reader->file, "more follows the result; a file holds one");
	json_object_del(json, "partial");
	while (!reader->file.failed && !reader->run.failed && ws_json_peek(&reader->cursor))
		read_run(reader);
	if (!reader->cursor.truncated)
		check_syntax(reader);
}

static void parse_text(struct reader *reader, size_t size)
{
	struct ws_json_cursor *cursor = &reader->cursor;
	struct ws_result *result = reader->result;
	const char *text = result->file;

	/* JSON has no NUL, but a crash may leave them at the end of a file. */
	*cursor = (struct ws_json_cursor){ text + ws_byte_order_mark(text), strchr(text, '\0') };
	while (size && !text[size - 1])
		size--;
	if (!ws_json_take(cursor, '{'))
		ws_refuse(&reader->file, NOT_OURS ", which is a JSON object in UTF-8");
	else if (cursor->end < text + size)
		ws_refuse(&reader->file, NOT_OURS " in UTF-8: line %zu has a NUL byte",
			  line_at(reader, cursor->end));
	else
		read_members(reader);
	check_syntax(reader);
	check_format(&reader->file, result->json);
	read_appended(reader);
	if (reader->run.failed)
		ws_refuse(&reader->file, "run %zu: %s", result->nr_runs, reader->run.error.text);
	if (!result->nr_runs && !ws_result_steps(result))
		ws_refuse(&reader->file, "it holds no finished run");
	if (reader->file.failed)
		return;

	json_object_del(result->json, "runs");
	result->machine = json_object_get(result->json, "machine");
	for (size_t i = 0; i < result->nr_runs; i++)
		result->runs[i]->record->flags = ws_flags_on(result, result->runs[i]->record);
	ws_result_migrate(&reader->file, result);
}

/* The first byte alone rules out a large file of another kind. 0xef starts a byte order mark. */
static bool may_start_result(char first)
{
	return first == '{' || first == '\xef' || isspace((u8)first);
}

/* Read @file into *@text, and add a NUL. The caller frees *@text, even if @decoder fails. */
static void read_text(struct ws_decoder *decoder, char **text, size_t *size, FILE *file)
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
		ws_refuse(decoder, "%s", strerror(errno));
	if (*size > limit)
		ws_refuse(decoder,
			  "it goes on past %d MiB, the limit for a pipe or a device; "
			  "a larger result must be in a file",
			  MAX_STREAM_MIB);
	if (!*size)
		ws_refuse(decoder, "the file is empty");
	*text = ws_need(realloc(*text, *size + 1));
	(*text)[*size] = '\0';
}

/* Returns NULL if @reader->file fails. */
static struct ws_result *read_result(struct reader *reader, FILE *file)
{
	size_t size = 0;

	*reader = (struct reader){ .result = ws_result_wrap(ws_need(json_object())) };
	read_text(&reader->file, &reader->result->file, &size, file);
	if (!reader->file.failed)
		parse_text(reader, size);
	if (!reader->file.failed)
		return reader->result;
	ws_result_free(reader->result);
	return NULL;
}

int ws_result_parse(struct ws_result **result, const char *text, size_t size,
		    struct ws_error *error)
{
	FILE *file = ws_need(fmemopen((void *)text, size, "r"));
	struct reader reader;

	*result = read_result(&reader, file);
	fclose(file);
	return *result ? 0 : ws_fail(error, -EINVAL, "%s", reader.file.error.text);
}

int ws_result_load_any(struct ws_result **result, const char *path)
{
	struct ws_error error;
	struct reader reader;
	FILE *file;

	*result = NULL;
	if (ws_input_open(&file, path, &error))
		return ws_complain(WS_EXIT_USAGE, "%s", error.text);
	*result = read_result(&reader, file);
	ws_input_close(file);
	path = ws_input_name(path);

	if (!*result)
		return ws_complain(WS_EXIT_USAGE, "%s: %s", path, reader.file.error.text);
	if (reader.cursor.truncated)
		ws_note("%s: run %zu was cut short and is left out", path, (*result)->nr_runs + 1);
	return WS_EXIT_OK;
}

int ws_result_load(struct ws_result **result, const char *path)
{
	const int status = ws_result_load_any(result, path);

	if (status || (*result)->nr_runs)
		return status;
	ws_result_free(*result);
	*result = NULL;
	return ws_complain(WS_EXIT_USAGE, "%s: this survey made no run", ws_input_name(path));
}
