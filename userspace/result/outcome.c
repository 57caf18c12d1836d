// SPDX-License-Identifier: GPL-2.0
/*
 * One run. Its JSON text is the master copy: a run that has just ended is written as text and
 * read back, so no view shows what a file would not, and saving it is copying that text.
 *
 * jansson's tree is ten times the size of its text. So only one run's tree exists at a time,
 * and the lists that grow with a run's threads or its length pass through it item by item.
 */
#include "result/codec.h"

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

/* The object @json as a new string, with the lists of @record in place of their stand-ins. */
static char *encode_text(json_t *json, const struct ws_record *record)
{
	const char *key, *before = "{";
	json_t *value;
	size_t length;
	char *text;
	FILE *out = ws_need(open_memstream(&text, &length));

	json_object_foreach(json, key, value) {
		const enum ws_list_id id = ws_word_index(ws_list_keys, WS_NR_LISTS, key);

		fprintf(out, "%s\"%s\": ", before, key);
		if (json_is_array(value) && id != WS_NR_LISTS)
			encode_list(record, id, out);
		else
			json_dumpf(value, out, JSON_ENCODE_ANY);
		before = ", ";
	}
	fputc('}', out);
	return ws_need(ferror(out) || fclose(out) ? NULL : text);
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
		const enum ws_list_id id = ws_word_index(ws_list_keys, WS_NR_LISTS, key);

		if (id != WS_NR_LISTS && ws_json_take(cursor, '['))
			measure_list(cursor, &parsed->lists[id]);
		else
			ws_json_set(parsed->json, key, ws_json_read(cursor) ?: json_null());
	}
	parsed->text.length = cursor->at - parsed->text.at;
}

static struct ws_parsed_run parse_text(struct ws_span text)
{
	struct ws_json_cursor cursor = { text.at, text.at + text.length };
	struct ws_parsed_run parsed;

	ws_parse_run(&parsed, &cursor);
	return parsed;
}

/* Return a new reference to the first value equal to @value that any run has had. */
static json_t *share(struct ws_result *result, json_t *value)
{
	char *text __free(free) = ws_need(json_dumps(value, JSON_ENCODE_ANY));

	if (!json_object_get(result->shared, text))
		ws_json_set(result->shared, text, json_incref(value));
	return json_incref(json_object_get(result->shared, text));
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
		if (!strcmp(key, "config") || !strcmp(key, "unknown") || !strcmp(key, "unchecked"))
			ws_json_set(kept, key, share(result, value));
		else if (!json_is_object(value) && !json_is_array(value))
			ws_json_set(kept, key, json_incref(value));
	}
	json_object_update(json, kept);
	return kept;
}

struct ws_outcome *ws_result_add_parsed(struct ws_decoder *decoder, struct ws_result *result,
					const struct ws_parsed_run *parsed)
{
	struct ws_outcome *run = ws_need(calloc(1, sizeof(*run)));

	ws_grow(result->runs, result->nr_runs);
	result->runs[result->nr_runs++] = run;
	if (!json_is_object(parsed->json))
		ws_refuse(decoder, "it must be an object");
	run->text = parsed->text;
	run->json = keep_for_views(result, parsed->json);
	ws_decode_run(decoder, run, parsed);
	return run;
}

u32 ws_flags_on(const struct ws_result *result, const struct ws_record *record)
{
	/* A simulation's times do not depend on its host. */
	const bool emulated = json_is_true(json_object_get(result->machine, "emulated")) &&
			      !(record->flags & WS_RECORD_SIMULATED);

	return record->flags | (emulated ? WS_RECORD_EMULATED : 0);
}

/* This takes over @text, which this program wrote. */
static struct ws_outcome *add_text(struct ws_result *result, char *text)
{
	const struct ws_parsed_run parsed = parse_text(ws_span_of(text));
	struct ws_decoder decoder = {};
	struct ws_outcome *run = ws_result_add_parsed(&decoder, result, &parsed);

	if (decoder.failed)
		exit(ws_complain(WS_EXIT_FAILED, "the run's record is unsound: %s",
				 decoder.error.text));
	run->buffer = text;
	json_decref(parsed.json);
	return run;
}

struct ws_outcome *ws_result_add_with(struct ws_result *result, const char *backend,
				      const struct ws_record *record, json_t *more)
{
	json_t *json = ws_encode_run(record, backend, ws_flags_on(result, record));
	char *text;

	json_object_update_new(json, more);
	text = encode_text(json, record);
	json_decref(json);
	return add_text(result, text);
}

struct ws_outcome *ws_result_copy_run(struct ws_result *result, const struct ws_outcome *run,
				      json_t *more)
{
	json_auto_t *json = ws_need(json_loadb(run->text.at, run->text.length, 0, NULL));

	json_object_update_recursive(json, more);
	return add_text(result, ws_need(json_dumps(json, 0)));
}

void ws_outcome_add_key(struct ws_outcome *run, const char *key, json_t *value)
{
	char *text __free(free) = ws_need(json_dumps(value, JSON_ENCODE_ANY));
	char *ending __free(free) = ws_sprintf(", \"%s\": %s}", key, text);
	const size_t brace = run->text.length - 1;

	run->text.length = brace + strlen(ending);
	run->buffer = ws_need(realloc(run->buffer, run->text.length));
	run->text.at = run->buffer;
	memcpy(run->buffer + brace, ending, run->text.length - brace);
	ws_json_set(run->json, key, value);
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
	json_auto_t *json = parse_text(run->text).json;

	return json_incref(json_object_get(json, name));
}

/* Write the characters outside ASCII at @at as escapes, and return what follows them. */
static const char *write_escaped(const char *at, FILE *out)
{
	char *quoted __free(free) = NULL;
	json_auto_t *string = NULL;
	size_t length = 0;

	while (!isascii(at[length]))
		length++;
	string = json_stringn(at, length);
	quoted = ws_need(json_dumps(string, JSON_ENCODE_ANY | JSON_ENSURE_ASCII));
	fwrite(quoted + 1, 1, strlen(quoted) - 2, out);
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
