// SPDX-License-Identifier: GPL-2.0
/*
 * Reading a result file. A whole one is a single JSON object. A partial one is
 * an object marked "partial" followed by the runs, the last perhaps cut short.
 */
#include <stdio_ext.h>
#include <stdlib.h>

#include "result/codec.h"
#include "util/json.h"

/* One value at a time, so that a large file of some other kind is refused at its first byte. */
#define FLAGS (JSON_DISABLE_EOF_CHECK | JSON_REJECT_DUPLICATES)

static bool at_end(FILE *file)
{
	int next;

	do {
		next = getc(file);
	} while (isspace(next));
	return next == EOF || ungetc(next, file) == EOF;
}

/* Editors on Windows put this mark before UTF-8. No JSON starts with any of its bytes. */
static void skip_byte_order_mark(FILE *file)
{
	for (const char *mark = "\xef\xbb\xbf"; *mark; mark++) {
		int next = getc(file);

		if (next != (u8)*mark) {
			ungetc(next, file);
			return;
		}
	}
}

static int refuse_syntax(FILE *file, const json_error_t *syntax, struct ws_error *error)
{
	if (ferror(file))
		return ws_fail(error, -EIO, "%s", strerror(errno));
	if (feof(file) && syntax->position > 1)
		return ws_fail(error, -EINVAL, "truncated: the JSON breaks off in line %d",
			       syntax->line);
	return ws_fail(error, -EINVAL, "not a wsbench result, which is JSON in UTF-8: line %d: %s",
		       syntax->line, syntax->text);
}

static int check_header(const json_t *json, struct ws_error *error)
{
	bool ours = json_is_object(json_object_get(json, "machine")) &&
		    json_is_array(json_object_get(json, "runs"));
	u64 format;

	if (!ws_json_to_count(json_object_get(json, "format"), &format) || format == WS_UNKNOWN)
		format = 0;
	if (format > WS_RESULT_FORMAT)
		return ws_fail(
			error, -EINVAL,
			"format %llu is newer than this wsbench, which reads format %d: upgrade",
			format, WS_RESULT_FORMAT);
	if (!format || !ours)
		return ws_fail(
			error, -EINVAL,
			"not a wsbench result: it needs \"format\", \"machine\" and \"runs\"");
	return 0;
}

static int add_run(struct ws_result *result, json_t *json, struct ws_error *error)
{
	struct ws_outcome *run;
	struct ws_error fault;

	if (ws_decode_run(&run, json, &fault))
		return ws_fail(error, -EINVAL, "run %zu: %s", result->nr_runs + 1, fault.text);
	ws_result_append(result, run);
	return 0;
}

/* @cut is set if the file ends within a run, as it may after a crash. */
static int add_appended_runs(struct ws_result *result, FILE *file, bool *cut,
			     struct ws_error *error)
{
	json_error_t syntax;
	int status = 0;

	while (!status && !at_end(file)) {
		json_t *json = json_loadf(file, FLAGS, &syntax);

		if (!json) {
			*cut = true;
			if (at_end(file))
				return 0;
			return ws_fail(error, -EINVAL, "run %zu is damaged: %s",
				       result->nr_runs + 1, syntax.text);
		}
		status = add_run(result, json, error);
		json_decref(json);
	}
	return status;
}

static int read_runs(struct ws_result *result, FILE *file, bool *cut, struct ws_error *error)
{
	const json_t *runs = json_object_get(result->json, "runs");
	int status = 0;

	for (size_t i = 0; i < json_array_size(runs) && !status; i++)
		status = add_run(result, json_array_get(runs, i), error);
	if (status)
		return status;

	if (json_is_true(json_object_get(result->json, "partial")))
		status = add_appended_runs(result, file, cut, error);
	else if (!at_end(file))
		status = ws_fail(error, -EINVAL, "more follows the result; a file holds only one");
	if (!status && !result->nr_runs)
		status = ws_fail(error, -EINVAL, "it holds no finished run");

	json_object_del(result->json, "runs");
	json_object_del(result->json, "partial");
	return status;
}

static int read_result(struct ws_result **result, FILE *file, bool *cut, struct ws_error *error)
{
	json_error_t syntax;
	json_t *json;
	int status;

	*result = NULL;
	__fsetlocking(file, FSETLOCKING_BYCALLER);
	skip_byte_order_mark(file);
	json = json_loadf(file, FLAGS, &syntax);
	if (!json && !ferror(file) && !syntax.position && feof(file))
		return ws_fail(error, -EINVAL, "the file is empty");
	if (!json)
		return refuse_syntax(file, &syntax, error);

	*result = ws_result_wrap(json);
	status = check_header(json, error) ?: read_runs(*result, file, cut, error);
	if (status) {
		ws_result_free(*result);
		*result = NULL;
	}
	return status;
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
	FILE *file = strcmp(path, "-") != 0 ? fopen(path, "re") : stdin;
	struct ws_error error;
	bool cut = false;
	int status;

	*result = NULL;
	if (!file)
		return ws_complain(WS_EXIT_USAGE, "%s: %m", path);
	status = read_result(result, file, &cut, &error);
	if (file == stdin)
		path = "standard input";
	else
		fclose(file);

	if (status)
		return ws_complain(WS_EXIT_USAGE, "%s: %s", path, error.text);
	if (cut)
		ws_note("%s: run %zu was cut short and is left out", path, (*result)->nr_runs + 1);
	return WS_EXIT_OK;
}
