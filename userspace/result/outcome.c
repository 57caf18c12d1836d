// SPDX-License-Identifier: GPL-2.0
/*
 * One run. Its JSON text is the master copy: a run that has just ended is written as text and
 * read back, so no view shows what a file would not, and saving it is copying that text.
 *
 * jansson's tree is ten times the size of its text. So only one run's tree exists at a time,
 * and the lists that grow with a run's threads or its length pass through it item by item.
 */
#include <stdlib.h>

#include "result/codec.h"
#include "util/json.h"

/* The list that @key names, or WS_NR_LISTS. */
static enum ws_list_id list_called(const char *key)
{
	enum ws_list_id id = 0;

	while (id < WS_NR_LISTS && strcmp(key, ws_list_keys[id]) != 0)
		id++;
	return id;
}

static void encode_list(const struct ws_record *record, enum ws_list_id id, FILE *out)
{
	json_t *item;

	fputc('[', out);
	for (size_t i = 0; (item = ws_encode_item(record, id, i)); i++) {
		fputs(i ? ", " : "", out);
		json_dumpf(item, out, 0);
		json_decref(item);
	}
	fputc(']', out);
}

/* Write the object @json, with the lists of @record in place of their stand-ins. */
static void encode_text(struct ws_outcome *run, json_t *json, const struct ws_record *record)
{
	FILE *out = ws_need(open_memstream(&run->buffer, &run->text.length));
	const char *key, *before = "{";
	json_t *value;

	json_object_foreach(json, key, value) {
		fprintf(out, "%s\"%s\": ", before, key);
		if (json_is_array(value) && list_called(key) != WS_NR_LISTS)
			encode_list(record, list_called(key), out);
		else
			json_dumpf(value, out, JSON_ENCODE_ANY);
		before = ", ";
	}
	fputc('}', out);
	if (ferror(out) || fclose(out))
		ws_need(NULL);
	run->text.at = run->buffer;
}

/* Check the syntax of a list whose opening bracket has been taken, and count its items. */
static void measure_list(struct ws_json_cursor *cursor, struct ws_list *list)
{
	list->items.at = cursor->at;
	for (list->count = 0; ws_json_next_item(cursor, list->count); list->count++)
		json_decref(ws_json_read(cursor));
	list->items.length = cursor->at - list->items.at;
}

void ws_parse_run(struct ws_parsed_run *parsed, struct ws_json_cursor *cursor)
{
	const char *key;

	ws_json_peek(cursor);
	*parsed = (struct ws_parsed_run){ .text.at = cursor->at };
	if (!ws_json_take(cursor, '{')) {
		parsed->json = ws_json_read(cursor);
		return;
	}
	parsed->json = ws_need(json_object());
	while ((key = ws_json_next_key(cursor, parsed->json))) {
		if (list_called(key) != WS_NR_LISTS && ws_json_take(cursor, '['))
			measure_list(cursor, &parsed->lists[list_called(key)]);
		else
			ws_json_set(parsed->json, key, ws_json_read(cursor) ?: json_null());
	}
	parsed->text.length = cursor->at - parsed->text.at;
}

static void parse_again(struct ws_parsed_run *parsed, const struct ws_outcome *run)
{
	struct ws_json_cursor cursor = { run->text.at, run->text.at + run->text.length };

	ws_parse_run(parsed, &cursor);
}

/* Return a new reference to the first value equal to @value that any run has had. */
static json_t *share(struct ws_result *result, json_t *value)
{
	char *text = ws_need(json_dumps(value, JSON_ENCODE_ANY));

	if (!json_object_get(result->shared, text))
		ws_json_set(result->shared, text, json_incref(value));
	value = json_incref(json_object_get(result->shared, text));
	free(text);
	return value;
}

/*
 * Keep the members that views look up by key. The shared ones replace those in @json too,
 * since what is decoded from it points into them.
 */
static json_t *keep_for_views(struct ws_result *result, json_t *json)
{
	json_t *kept = ws_need(json_object()), *value;
	const char *key;

	json_object_foreach(json, key, value) {
		if (!strcmp(key, "config") || !strcmp(key, "unknown"))
			ws_json_set(kept, key, share(result, value));
		else if (!json_is_object(value) && !json_is_array(value))
			ws_json_set(kept, key, json_incref(value));
	}
	json_object_update(json, kept);
	return kept;
}

static int decode(struct ws_outcome *run, struct ws_result *result,
		  const struct ws_parsed_run *parsed, struct ws_error *error)
{
	if (!json_is_object(parsed->json))
		return ws_fail(error, -EINVAL, "it must be an object");
	run->json = keep_for_views(result, parsed->json);
	return ws_decode_run(run, parsed, error);
}

static void append(struct ws_result *result, struct ws_outcome *run)
{
	if (result->nr_runs == result->capacity) {
		result->capacity = 2 * result->capacity + 16;
		result->runs = ws_need(reallocarray(result->runs, result->capacity, sizeof(run)));
	}
	result->runs[result->nr_runs++] = run;
}

int ws_result_add_parsed(struct ws_result *result, const struct ws_parsed_run *parsed,
			 struct ws_error *error)
{
	struct ws_outcome *run = ws_need(calloc(1, sizeof(*run)));
	int err;

	run->text = parsed->text;
	err = decode(run, result, parsed, error);
	if (!err)
		err = ws_check_run_keys(parsed->json, error) ?: ws_check_verdict(run, error);
	if (err)
		ws_outcome_free(run);
	else
		append(result, run);
	return err;
}

struct ws_outcome *ws_result_add_with(struct ws_result *result, const char *backend,
				      const struct ws_record *record, json_t *more)
{
	/* A simulation's times do not depend on its host. */
	const bool emulated = json_is_true(json_object_get(result->machine, "emulated")) &&
			      !(record->flags & WS_RECORD_SIMULATED);
	struct ws_outcome *run = ws_need(calloc(1, sizeof(*run)));
	json_t *json = ws_encode_run(record, backend, emulated);
	struct ws_parsed_run parsed;
	struct ws_error error;

	json_object_update(json, more);
	json_decref(more);
	encode_text(run, json, record);
	json_decref(json);

	parse_again(&parsed, run);
	if (decode(run, result, &parsed, &error))
		exit(ws_complain(WS_EXIT_FAILED, "the run's record is unsound: %s", error.text));
	json_decref(parsed.json);
	append(result, run);
	return run;
}

void ws_outcome_add_key(struct ws_outcome *run, const char *key, json_t *value)
{
	char *text = ws_need(json_dumps(value, JSON_ENCODE_ANY));
	char *ending = ws_sprintf(", \"%s\": %s}", key, text);
	const size_t brace = run->text.length - 1;

	run->text.length = brace + strlen(ending);
	run->buffer = ws_need(realloc(run->buffer, run->text.length));
	run->text.at = run->buffer;
	memcpy(run->buffer + brace, ending, run->text.length - brace);
	ws_json_set(run->json, key, value);
	free(ending);
	free(text);
}

void ws_outcome_free(struct ws_outcome *run)
{
	for (size_t i = 0; i < WS_MAX_EVENTS; i++)
		free(run->event_problems[i]);
	ws_free_settings(run);
	free(run->buffer);
	free(run->record);
	json_decref(run->json);
	free(run);
}

json_t *ws_outcome_parse_member(const struct ws_outcome *run, const char *name)
{
	struct ws_parsed_run parsed;
	json_t *member;

	parse_again(&parsed, run);
	member = json_incref(json_object_get(parsed.json, name));
	json_decref(parsed.json);
	return member;
}

/* Write the characters outside ASCII at @at as escapes, and return what follows them. */
static const char *write_escaped(const char *at, FILE *out)
{
	size_t length = 0;
	json_t *string;
	char *quoted;

	while (!isascii(at[length]))
		length++;
	string = json_stringn(at, length);
	quoted = ws_need(json_dumps(string, JSON_ENCODE_ANY | JSON_ENSURE_ASCII));
	fwrite(quoted + 1, 1, strlen(quoted) - 2, out);
	free(quoted);
	json_decref(string);
	return at + length;
}

/*
 * In sound JSON, a line ends only between values, and only a string holds other than ASCII.
 * That is escaped, so that no control character reaches a terminal.
 */
void ws_outcome_write(const struct ws_outcome *run, FILE *out)
{
	for (const char *at = run->text.at; at < run->text.at + run->text.length;) {
		if (!isascii(*at))
			at = write_escaped(at, out);
		else if (*at < ' ')
			at += strspn(at, " \t\r\n");
		else
			fputc_unlocked(*at++, out);
	}
}
