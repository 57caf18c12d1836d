// SPDX-License-Identifier: GPL-2.0
/*
 * One run, from its JSON text into memory and back. jansson's tree is ten times
 * the size of its text, so each member of the run is kept in the cheapest form
 * that can give it back:
 *
 *   the steal matrix and the timeline     only in the record
 *   single values, config and unknown     in @json; runs share those that are equal
 *   every other array and object          as text, with any unknown keys in it
 *
 * @members holds a key and its text, each with a NUL, for every member in the
 * file's order. The text is empty if the member is kept elsewhere.
 */
#include <stdlib.h>

#include "result/codec.h"
#include "util/json.h"

static bool stays_parsed(const char *key, const json_t *value)
{
	return (!json_is_object(value) && !json_is_array(value)) || !strcmp(key, "config") ||
	       !strcmp(key, "unknown");
}

/* Exchange a reference to @value for one to the first value in @shared with the same text. */
static json_t *share(json_t *shared, const char *text, const char *end, json_t *value)
{
	json_t *first;
	char *key;

	if (!json_is_object(value) && !json_is_string(value))
		return value;
	key = ws_need(strndup(text, end - text));
	first = json_object_get(shared, key);
	if (first)
		json_decref(value);
	else
		ws_json_set(shared, key, first = value);
	free(key);
	return json_incref(first);
}

static struct ws_list *find_list(struct ws_run_text *text, const char *key)
{
	for (size_t i = 0; i < WS_NR_LISTS; i++)
		if (!strcmp(key, ws_list_keys[i]))
			return &text->lists[i];
	return NULL;
}

struct reader {
	struct ws_json_cursor *cursor;
	struct ws_run_text *text;
	json_t *shared;
	json_t *parsed; /* the members that stay parsed */
	FILE *members;
};

static void read_member(struct reader *reader, const char *key, bool check)
{
	struct ws_list *list = find_list(reader->text, key);
	struct ws_json_cursor *cursor = reader->cursor;
	bool only_in_record = false;
	const char *start;
	json_t *value;

	ws_json_peek(cursor);
	start = cursor->at;
	if (list && ws_json_take(cursor, '[')) {
		list->items.at = cursor->at;
		list->count = ws_json_skip_array(cursor, check);
		list->items.length = cursor->at - list->items.at;
		only_in_record = list - reader->text->lists >= WS_LIST_MATRIX &&
				 (list->count || reader->text->source);
		value = json_array();
	} else {
		value = ws_json_read(cursor);
	}
	if (ws_json_failed(cursor)) {
		json_decref(value);
		return;
	}

	fprintf(reader->members, "%s%c", key, '\0');
	if (stays_parsed(key, value)) {
		value = share(reader->shared, start, cursor->at, value);
		ws_json_set(reader->parsed, key, json_incref(value));
	} else if (!only_in_record) {
		ws_json_respace(start, cursor->at, reader->members);
	}
	fputc('\0', reader->members);
	ws_json_set(reader->text->json, key, value);
}

/* Fill @text, and @run's JSON and members. With @check, the lists' syntax is checked as well. */
static void read_members(struct ws_outcome *run, struct ws_run_text *text, json_t *shared,
			 bool check)
{
	struct reader reader = { .cursor = text->cursor, .text = text, .shared = shared };

	text->json = ws_need(json_object());
	run->json = ws_need(json_object());
	reader.parsed = run->json;
	reader.members = ws_need(open_memstream(&run->members, &run->members_size));
	for (size_t i = 0; ws_json_next(text->cursor, i, '}'); i++) {
		json_t *key = ws_json_read_key(text->cursor, text->json);

		if (key)
			read_member(&reader, json_string_value(key), check);
		json_decref(key);
	}
	if (ferror(reader.members) || fclose(reader.members))
		ws_need(NULL);
}

static struct ws_outcome *read_object(struct ws_run_text *text, json_t *shared)
{
	const struct ws_json_cursor start = *text->cursor;
	struct ws_outcome *run = ws_need(calloc(1, sizeof(*run)));

	read_members(run, text, shared, false);
	if (!ws_json_failed(text->cursor))
		return run;

	/* The quick pass may have failed long after the real error. Read again, with checks. */
	json_decref(text->json);
	json_decref(run->json);
	free(run->members);
	*text->cursor = start;
	read_members(run, text, shared, true);
	return run;
}

int ws_result_read_run(struct ws_result *result, struct ws_json_cursor *cursor,
		       const struct ws_record *source, struct ws_error *error)
{
	struct ws_run_text text = { .cursor = cursor, .source = source };
	struct ws_outcome *run;
	int err = -EINVAL;

	if (!ws_json_take(cursor, '{')) {
		json_decref(ws_json_read(cursor));
		return ws_fail(error, -EINVAL, "it must be an object");
	}
	run = read_object(&text, result->shared);
	if (!ws_json_failed(cursor))
		err = ws_decode_run(run, &text, error);
	if (!err && !source)
		err = ws_check_run_keys(text.json, error) ?: ws_check_verdict(run, error);
	json_decref(text.json);
	if (err)
		ws_outcome_free(run);
	else
		ws_result_append(result, run);
	return err;
}

void ws_outcome_free(struct ws_outcome *run)
{
	for (size_t i = 0; i < run->nr_settings; i++)
		free(run->settings[i].value);
	for (size_t i = 0; i < WS_MAX_EVENTS; i++)
		free(run->event_problems[i]);
	free(run->settings);
	free(run->members);
	free(run->record);
	json_decref(run->json);
	free(run);
}

json_t *ws_outcome_parse_member(const struct ws_outcome *run, const char *name)
{
	const char *key = run->members;

	while (key < run->members + run->members_size) {
		const char *text = strchr(key, '\0') + 1;
		struct ws_json_cursor cursor = { .at = text, .end = strchr(text, '\0') };

		if (*text && !strcmp(key, name))
			return ws_json_read(&cursor);
		key = cursor.end + 1;
	}
	return NULL;
}

static void write_member(const struct ws_outcome *run, const char *key, const char *text, FILE *out)
{
	const json_t *value = json_object_get(run->json, key);
	json_t *name = ws_need(json_string(key));

	json_dumpf(name, out, JSON_ENCODE_ANY | JSON_ENSURE_ASCII);
	json_decref(name);
	fputs(": ", out);
	if (value)
		json_dumpf(value, out, JSON_ENCODE_ANY | JSON_ENSURE_ASCII);
	else if (*text)
		fputs(text, out);
	else if (!strcmp(key, ws_list_keys[WS_LIST_MATRIX]))
		ws_write_matrix(run->record, out);
	else
		ws_write_timeline(run->record, out);
}

void ws_outcome_write(const struct ws_outcome *run, FILE *out)
{
	json_t *added = ws_need(json_copy(run->json)), *value;
	const char *key = run->members;

	while (key < run->members + run->members_size) {
		const char *text = strchr(key, '\0') + 1;

		fputs(key == run->members ? "{" : ", ", out);
		write_member(run, key, text, out);
		json_object_del(added, key);
		key = strchr(text, '\0') + 1;
	}
	json_object_foreach(added, key, value) {
		fputs(", ", out);
		write_member(run, key, "", out);
	}
	fputc('}', out);
	json_decref(added);
}
