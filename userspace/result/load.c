// SPDX-License-Identifier: GPL-2.0
/*
 * Reading a result file. A whole one is a single JSON object. A partial one is
 * an object marked "partial" followed by the runs, the last perhaps cut short.
 *
 * The text is read first, so that input with no end is refused before any time
 * goes into parsing it. Its memory is given back as each run is decoded.
 */
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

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
	char *text; /* a mapping of @mapped bytes, of which the first @released are given back */
	size_t mapped;
	size_t released;
	size_t released_lines;
	struct ws_json_cursor cursor;
	struct ws_result *result;
	size_t record_bytes;
	struct ws_error run_fault; /* that of the first run that was refused, or empty */
	bool cut;		   /* a partial file ends within a run */
};

static size_t line_at(const struct reader *reader, const char *position)
{
	size_t line = reader->released_lines + 1;

	for (const char *at = reader->text + reader->released; at < position; at++)
		line += *at == '\n';
	return line;
}

static void release_text(struct reader *reader)
{
	size_t done = (reader->cursor.at - reader->text) / getpagesize() * getpagesize();

	if (done == reader->released)
		return;
	reader->released_lines = line_at(reader, reader->text + done) - 1;
	madvise(reader->text + reader->released, done - reader->released, MADV_DONTNEED);
	reader->released = done;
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

/*
 * Reading goes on after a run is refused. The file may turn out to be of a newer format,
 * and that is then the better error to report.
 */
static void read_run(struct reader *reader)
{
	struct ws_result *result = reader->result;
	size_t number = result->nr_runs + 1;
	struct ws_error error;
	int err;

	if (reader->run_fault.text[0]) {
		ws_json_skip_item(&reader->cursor);
		return;
	}
	err = ws_result_read_run(result, &reader->cursor, NULL, &error);
	if (ws_json_failed(&reader->cursor))
		return;
	if (!err)
		reader->record_bytes += result->runs[number - 1]->record->bytes;
	if (reader->record_bytes > RECORD_BYTES_ALLOWED(reader->cursor.end - reader->text))
		err = ws_fail(&error, -EINVAL, "too many runs and queues lack their counters");
	if (err)
		ws_fail(&reader->run_fault, err, "run %zu: %s", number, error.text);
	release_text(reader);
}

/* An empty array stands in for the runs until the whole file has been read. */
static json_t *read_runs(struct reader *reader)
{
	for (size_t i = 0; ws_json_next(&reader->cursor, i, ']'); i++)
		read_run(reader);
	return ws_need(json_array());
}

static void read_members(struct reader *reader)
{
	struct ws_json_cursor *cursor = &reader->cursor;
	json_t *json = reader->result->json;

	for (size_t i = 0; ws_json_next(cursor, i, '}'); i++) {
		json_t *key = ws_json_read_key(cursor, json), *value;
		const char *name = json_string_value(key);

		if (name && !strcmp(name, "runs") && ws_json_take(cursor, '['))
			value = read_runs(reader);
		else
			value = ws_json_read(cursor);
		if (value)
			ws_json_set(json, name, value);
		json_decref(key);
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

/*
 * A file need not have the key "cut_short". Its experiment was then cut short if it
 * has fewer runs of its variants than were asked for.
 */
static void infer_cut_short(struct ws_result *result)
{
	const json_t *experiment = json_object_get(result->json, "experiment");
	json_t *variants;
	u64 runs;

	if (json_object_get(result->json, "cut_short") ||
	    !ws_json_to_count(json_object_get(experiment, "runs"), &runs) || runs == WS_UNKNOWN)
		return;
	variants = ws_need(json_object());
	for (size_t i = 0; i < result->nr_runs; i++) {
		char key[32];

		snprintf(key, sizeof(key), "%.0f",
			 json_number_value(json_object_get(result->runs[i]->json, "variant")));
		ws_json_set(variants, key, json_null());
	}
	if (result->nr_runs && result->nr_runs / json_object_size(variants) < runs)
		ws_json_set(result->json, "cut_short", json_true());
	json_decref(variants);
}

static int parse_text(struct reader *reader, struct ws_error *error)
{
	struct ws_result *result = reader->result;
	int err;

	if (!strncmp(reader->text, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)))
		reader->cursor.at += strlen(BYTE_ORDER_MARK);
	if (!ws_json_take(&reader->cursor, '{'))
		return ws_fail(error, -EINVAL, NOT_OURS ", which is a JSON object in UTF-8");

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
	infer_cut_short(result);
	result->machine = json_object_get(result->json, "machine");
	for (size_t i = 0; i < result->nr_runs; i++)
		result->runs[i]->emulated |=
			json_is_true(json_object_get(result->machine, "emulated")) &&
			!(result->runs[i]->record->flags & WS_RECORD_SIMULATED);
	return 0;
}

/* Read all of @file, growing the mapping as it fills. Zeros follow the text. */
static int read_text(struct reader *reader, FILE *file, struct ws_error *error)
{
	size_t limit = (size_t)MAX_STREAM_MIB << 20, size = 0;
	struct stat about;

	if (!fstat(fileno(file), &about) && S_ISREG(about.st_mode))
		limit = max_t(size_t, limit, about.st_size);
	while (!feof(file) && !ferror(file)) {
		if (size + 1 == reader->mapped) {
			size_t larger = min_t(size_t, 2 * reader->mapped, limit + 2);
			char *text = mremap(reader->text, reader->mapped, larger, MREMAP_MAYMOVE);

			reader->text = ws_need(text == MAP_FAILED ? NULL : text);
			reader->mapped = larger;
		}
		size += fread(reader->text + size, 1, reader->mapped - 1 - size, file);
		if (size > limit)
			return ws_fail(error, -EFBIG,
				       "it goes on past %d MiB, the limit for a pipe or a device; "
				       "a larger result must be in a file",
				       MAX_STREAM_MIB);

		/* The first byte alone rules out a large file of some other kind. */
		if (size && *reader->text != '{' && *reader->text != BYTE_ORDER_MARK[0] &&
		    !isspace((u8)*reader->text))
			return ws_fail(error, -EINVAL,
				       NOT_OURS ", which is a JSON object in UTF-8");
	}
	if (ferror(file))
		return ws_fail(error, -EIO, "%s", strerror(errno));
	if (!size)
		return ws_fail(error, -EINVAL, "the file is empty");

	/* JSON has no NUL, but a crash may leave them at the end of a file. */
	while (!reader->text[size - 1])
		size--;
	reader->cursor.at = reader->text;
	reader->cursor.end = strchr(reader->text, '\0');
	if (reader->cursor.end < reader->text + size)
		return ws_fail(error, -EINVAL, NOT_OURS " in UTF-8: line %zu has a NUL byte",
			       line_at(reader, reader->cursor.end));
	return 0;
}

static int read_result(struct ws_result **result, FILE *file, bool *cut, struct ws_error *error)
{
	struct reader reader = { .mapped = getpagesize() };
	char *text = mmap(NULL, reader.mapped, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS,
			  -1, 0);
	int err;

	reader.text = ws_need(text == MAP_FAILED ? NULL : text);
	reader.result = ws_result_wrap(ws_need(json_object()));
	err = read_text(&reader, file, error) ?: parse_text(&reader, error);
	munmap(reader.text, reader.mapped);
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
