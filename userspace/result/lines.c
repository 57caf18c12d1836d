// SPDX-License-Identifier: GPL-2.0
/* The busiest cache lines of a simulated run, as JSON. */
#include "result/lines.h"

#include <math.h>
#include <stdlib.h>

#include "util/json.h"
#include "util/message.h"

/* A list such as "0-3,8", or null if the line was not examined. */
static json_t *encode_cpus(const struct ws_busy_line *line, const struct ws_cpu_set *cpus)
{
	char list[5 * WS_MODEL_MAX_CPUS];
	struct ws_text text;

	ws_text_init(&text, list, sizeof(list));
	ws_cpu_set_print(cpus, &text);
	return line->examined ? json_string(list) : json_null();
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
