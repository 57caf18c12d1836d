// SPDX-License-Identifier: GPL-2.0
/* The busiest cache lines of a simulated run, as JSON and back. */
#include "result/lines.h"

#include <math.h>

/* A list such as "0-3,8", or null if the line was not examined. */
static json_t *encode_cpus(const struct ws_busy_line *line, const struct ws_cpu_set *cpus)
{
	struct ws_text text = WS_LOCAL_TEXT(5 * WS_MODEL_MAX_CPUS);

	ws_cpu_set_print(cpus, &text);
	return line->examined ? json_string(text.buffer) : json_null();
}

static json_t *encode_fields(const char *list)
{
	struct ws_span rest = ws_span_of(list), field;
	json_t *fields = ws_need(json_array());

	while (*list && ws_span_next(&rest, ',', &field))
		ws_json_append(fields, json_stringn(field.at, field.length));
	return fields;
}

/* Sharing is unknown unless a fair part of the transfers were examined. */
static json_t *encode_figures(const struct ws_busy_line *line)
{
	const bool known = line->examined && line->examined >= line->transfers / 4;
	const double share = known ? (double)line->false_transfers / (double)line->examined : 0;
	json_t *json = ws_need(json_object());

	ws_json_set(json, "name", ws_json_text(line->name));
	ws_json_set(json, "transfers", ws_json_count(line->transfers));
	ws_json_set(json, "wait_ns", ws_json_count(line->wait_ns));
	ws_json_set(json, "sharing", ws_json_text(!known ? NULL : share > 0.5 ? "false" : "true"));
	ws_json_set(json, "false_transfers",
		    ws_json_count(known ? (u64)llround(share * (double)line->transfers) :
					  WS_UNKNOWN));
	return json;
}

void ws_encode_lines(json_t *run, const struct ws_busy_lines *busiest)
{
	json_t *lines = ws_need(json_array()), *groups = ws_need(json_array());

	for (u32 i = 0; i < busiest->nr_lines; i++) {
		const struct ws_busy_line *line = &busiest->lines[i];
		json_t *json = encode_figures(line);

		ws_json_set(json, "fields", encode_fields(line->fields));
		ws_json_set(json, "readers", encode_cpus(line, &line->readers));
		ws_json_set(json, "writers", encode_cpus(line, &line->writers));
		ws_json_append(lines, json);
	}
	for (u32 i = 0; i < busiest->nr_groups; i++) {
		json_t *json = encode_figures(&busiest->groups[i]);

		ws_json_set(json, "lines", ws_json_count(busiest->groups[i].lines));
		ws_json_append(groups, json);
	}
	ws_json_set(run, "lines", lines);
	ws_json_set(run, "line_groups", groups);
}

static const char *decode_cpus(struct ws_decoder *decoder, const json_t *json, const char *key)
{
	const char *list = ws_get_text(decoder, json, key);
	struct ws_cpu_set set;

	if (list && *list && !ws_cpu_set_parse(&set, ws_span_of(list)))
		ws_refuse_key(decoder, key, "a list of CPUs, such as \"0-3,8\"");
	return list;
}

static void decode_line(struct ws_decoder *decoder, const json_t *json, struct ws_saved_line *line)
{
	line->name =
		json_string_value(ws_get_value(decoder, json, "name", WS_KIND_TEXT | WS_REQUIRED));
	line->lines = ws_get_count(decoder, json, "lines");
	line->transfers = ws_get_count(decoder, json, "transfers");
	line->wait_ns = ws_get_count(decoder, json, "wait_ns");
	line->false_transfers = ws_get_count(decoder, json, "false_transfers");
	if (line->false_transfers != WS_UNKNOWN && line->false_transfers > line->transfers)
		ws_refuse_key(decoder, "false_transfers", "at most \"transfers\"");
	line->sharing = ws_get_text(decoder, json, "sharing");
	if (line->sharing && strcmp(line->sharing, "true") != 0 &&
	    strcmp(line->sharing, "false") != 0)
		ws_refuse_key(decoder, "sharing", "\"true\", \"false\" or null");
	line->readers = decode_cpus(decoder, json, "readers");
	line->writers = decode_cpus(decoder, json, "writers");
	line->fields = ws_get_value(decoder, json, "fields", WS_KIND_LIST);
}

void ws_check_lines(struct ws_decoder *decoder, const json_t *run, const char *key)
{
	const json_t *list = ws_enter_key(decoder, run, key, WS_KIND_ARRAY), *item;
	struct ws_saved_line line;
	size_t i;

	json_array_foreach(list, i, item)
		decode_line(decoder, item, &line);
}

/* The list was checked when the run was read, so decoding cannot fail here. */
void ws_outcome_lines(const struct ws_outcome *run, const char *key, struct ws_saved_lines *list)
{
	struct ws_decoder decoder = {};

	list->json = ws_outcome_parse_member(run, key);
	list->count = json_array_size(list->json);
	list->at = ws_need(calloc(list->count + 1, sizeof(*list->at)));
	for (size_t i = 0; i < list->count; i++)
		decode_line(&decoder, json_array_get(list->json, i), &list->at[i]);
}

void ws_saved_lines_free(struct ws_saved_lines *list)
{
	json_decref(list->json);
	free(list->at);
}
