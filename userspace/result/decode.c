// SPDX-License-Identifier: GPL-2.0
/*
 * Decoding a run's JSON into a record. A missing key gives an unknown value, and a key
 * that this release does not know is left alone. A value of the wrong kind is refused.
 */
#include "result/codec.h"
#include "result/metrics.h"
#include "workloads/table.h"

#define SQUARE "a row and a column for each queue"

/* Read an identifier, such as a CPU's number. A missing one is 0. */
static u32 get_id(struct ws_decoder *decoder, const json_t *object, const char *key)
{
	u64 id = ws_get_count(decoder, object, key);

	if (id != WS_UNKNOWN && id > U32_MAX)
		ws_refuse_key(decoder, key, "a number of 32 bits");
	return id == WS_UNKNOWN ? 0 : id;
}

static bool get_flag(struct ws_decoder *decoder, const json_t *object, const char *key)
{
	const json_t *value = json_object_get(object, key);

	if (value && !json_is_boolean(value))
		ws_refuse_key(decoder, key, "true or false");
	return json_is_true(value);
}

static void decode_counters(struct ws_decoder *decoder, const json_t *object,
			    const struct ws_record *record, struct ws_counters *counters)
{
	for (size_t i = 0; i < WS_NR_COUNTERS; i++)
		*ws_counter_at(counters, i) = ws_counter_reported(record->groups, i) ?
						      ws_get_count(decoder, object,
								   ws_counter_table[i].name) :
						      WS_UNKNOWN;
}

/*
 * Fill in @events from @list, the run's events parameter, which gives their order. An
 * event whose name this release does not know keeps that name, but has no encoding.
 */
static void name_events(struct ws_decoder *decoder, const char *list, struct ws_events *events)
{
	struct ws_span rest, name;
	struct ws_events known;
	struct ws_error error;

	if (!list || !strcmp(list, "none"))
		return;
	for (rest = ws_span_of(list); ws_span_next(&rest, ',', &name); events->count++) {
		struct ws_event *event = &events->event[events->count];

		if (events->count == WS_MAX_EVENTS || name.length >= sizeof(event->name)) {
			ws_refuse_key(decoder, "events", "a list that this release can hold");
			return;
		}
		event->type = WS_EVENT_RAW;
		if (!ws_events_parse(&known, name, &error) && known.count)
			*event = known.event[0];
		snprintf(event->name, sizeof(event->name), "%.*s", (int)name.length, name.at);
	}
}

static void decode_events(struct ws_decoder *decoder, const json_t *holder,
			  const struct ws_events *events, struct ws_reading *readings,
			  char **problems)
{
	const json_t *all = ws_get_value(decoder, holder, "events", WS_KIND_OBJECT);

	for (u32 i = 0; i < events->count; i++) {
		const json_t *object = ws_get_value(decoder, all, events->event[i].name,
						    WS_KIND_OBJECT);
		const char *reason = ws_get_text(decoder, object, "reason");
		struct ws_reading *reading = &readings[i];

		reading->value = ws_get_count(decoder, object, "value");
		reading->enabled_ns = ws_get_count(decoder, object, "enabled_ns");
		reading->running_ns = ws_get_count(decoder, object, "running_ns");
		reading->user_only = get_flag(decoder, object, "user_only");
		reading->error = -(s32)(get_id(decoder, object, "errno") & INT_MAX);
		if (reading->value == WS_UNKNOWN && !ws_reading_problem(reading))
			reading->error = -ENODATA;
		if (problems && ws_reading_problem(reading))
			problems[i] = ws_need(strdup(reason ?: "it is not in the file"));
	}
}

static void decode_row(struct ws_decoder *decoder, const json_t *object, size_t index,
		       struct ws_record *record)
{
	struct ws_row *row = &record->rows[index];

	if (ws_get_count(decoder, object, "cpu") == WS_UNKNOWN)
		ws_refuse_key(decoder, decoder->within, "an array of objects, each with a \"cpu\"");
	row->role = index < record->nr_workers ? WS_ROLE_WORKER : WS_ROLE_PRODUCER;
	row->place.cpu = get_id(decoder, object, "cpu");
	row->place.core = get_id(decoder, object, "core");
	row->place.cache = get_id(decoder, object, "cache");
	row->place.node = get_id(decoder, object, "node");
	row->tid = get_id(decoder, object, "tid");
	decode_counters(decoder, object, record, &row->counters);
	decode_events(decoder, object, &record->config.events, row->events, NULL);
}

static void add_answer(struct ws_decoder *decoder, const json_t *run, const char *name,
		       struct ws_record *record)
{
	const json_t *value = json_object_get(json_object_get(run, "answer"), name);
	struct ws_answer *answer = &record->answers[record->nr_answers];

	for (u32 i = 0; i < record->nr_answers; i++)
		if (!strcmp(record->answers[i].name, name))
			return;
	if (!value)
		return;
	if (record->nr_answers == WS_MAX_ANSWERS || strlen(name) >= sizeof(answer->name)) {
		ws_refuse_key(decoder, "answer", "a few short names, each with a number");
		return;
	}
	record->nr_answers++;
	snprintf(answer->name, sizeof(answer->name), "%s", name);
	answer->value = ws_to_count(decoder, value, name);
	answer->expected = ws_get_count(decoder, json_object_get(run, "expected"), name);
}

/*
 * Answers come in the workload's order, and any others in alphabetical order. The file's
 * order is not used, because a tool such as jq -S changes it.
 */
static void decode_answers(struct ws_decoder *decoder, const json_t *json,
			   const struct ws_outcome *run)
{
	const char **names __free(free) =
		ws_sorted_keys(ws_enter_key(decoder, json, "answer", WS_KIND_OBJECT));
	const struct ws_workload *workload = ws_outcome_workload(run);

	for (int i = 0; workload && i < WS_MAX_ANSWERS && workload->answers[i].name; i++)
		add_answer(decoder, json, workload->answers[i].name, run->record);
	for (const char **name = names; *name; name++)
		add_answer(decoder, json, *name, run->record);
}

static void decode_phases(struct ws_decoder *decoder, const json_t *run, struct ws_record *record)
{
	const json_t *phases = ws_enter_key(decoder, run, "phases", WS_KIND_ARRAY);

	if (json_array_size(phases) > WS_MAX_PHASES) {
		ws_refuse_key(decoder, "phases", "no more than this release can hold");
		return;
	}
	record->nr_phases = json_array_size(phases);
	for (u32 i = 0; i < record->nr_phases; i++) {
		const json_t *object = json_array_get(phases, i);
		const json_t *name = ws_get_value(decoder, object, "name",
						  WS_KIND_TEXT | WS_REQUIRED);
		struct ws_phase *phase = &record->phases[i];

		snprintf(phase->name, sizeof(phase->name), "%s", json_string_value(name) ?: "");
		phase->elapsed_ns = ws_get_count(decoder, object, "elapsed_ns");
		decode_counters(decoder, ws_get_value(decoder, object, "total", WS_KIND_OBJECT),
				record, &phase->counters);
	}
}

/* A derived figure is worked out afresh, so that it agrees with the counters in any file. */
static void decode_metrics(struct ws_decoder *decoder, const json_t *json, struct ws_outcome *run)
{
	ws_for_each_metric(metric) {
		const struct ws_family_row *family = &ws_families[ws_metrics[metric].family];
		const char *key = ws_metric_key(metric);
		u64 *place = ws_metric_place(run, metric);
		const json_t *object = json, *value;

		decoder->within = NULL;
		if (family->key)
			object = ws_enter_key(decoder, json, family->key, WS_KIND_OBJECT);
		value = json_object_get(object, key);
		if (place)
			*place = !object && metric == family->samples ?
					 0 :
					 ws_to_count(decoder, value, key);
		else if (value && !json_is_number(value) && !json_is_null(value))
			ws_refuse_key(decoder, key, "a number or null");
	}
	decoder->within = NULL;
}

/* Most cells of a large matrix are 0, and a page that is never written takes no memory. */
static void decode_thief(struct ws_decoder *decoder, const json_t *victims, size_t thief,
			 struct ws_record *record)
{
	u64 *cells = ws_record_matrix(record) + thief * record->matrix_side;

	if (json_array_size(victims) != record->matrix_side)
		ws_refuse_key(decoder, "steal_matrix", SQUARE);
	for (u32 victim = 0; victim < record->matrix_side; victim++) {
		u64 tasks = ws_to_count(decoder, json_array_get(victims, victim), "steal_matrix");

		if (tasks)
			cells[victim] = tasks;
	}
}

static void decode_entry(struct ws_decoder *decoder, const json_t *item, size_t index,
			 struct ws_record *record)
{
	const char *name = json_string_value(json_array_get(item, 2));
	size_t kind = ws_word_index(ws_timeline_names, WS_NR_TIMELINE_KINDS, name);
	u64 thread = ws_to_count(decoder, json_array_get(item, 0), "timeline");
	u64 peer = ws_to_count(decoder, json_array_get(item, 4), "timeline");
	struct ws_timeline_entry *entry = &ws_record_timeline(record)[index];

	if (json_array_size(item) != 5 || kind == WS_NR_TIMELINE_KINDS ||
	    thread >= record->nr_rows || peer >= record->nr_rows)
		ws_refuse_key(decoder, "timeline",
			      "an array of [thread, at_ns, kind, value, peer]");
	if (index && thread < entry[-1].thread)
		ws_refuse_key(decoder, "timeline", "sorted by thread");
	*entry = (struct ws_timeline_entry){
		.at_ns = ws_to_count(decoder, json_array_get(item, 1), "timeline"),
		.value = ws_to_count(decoder, json_array_get(item, 3), "timeline"),
		.thread = thread,
		.peer = peer,
		.kind = kind,
	};
}

static void decode_list(struct ws_decoder *decoder, const struct ws_list *list, enum ws_list_id id,
			struct ws_record *record)
{
	struct ws_json_cursor items = { list->items.at, list->items.at + list->items.length };

	decoder->within = ws_list_keys[id];
	for (size_t i = 0; !decoder->failed && ws_json_next_item(&items, i); i++) {
		json_auto_t *item = ws_need(ws_json_read(&items));

		if (id == WS_LIST_MATRIX)
			decode_thief(decoder, item, i, record);
		else if (id == WS_LIST_TIMELINE)
			decode_entry(decoder, item, i, record);
		else
			decode_row(decoder, item, id == WS_LIST_QUEUES ? i : record->nr_workers + i,
				   record);
	}
}

static void decode_verdict(struct ws_decoder *decoder, const json_t *run, struct ws_record *record)
{
	const char *verdict = ws_get_text(decoder, run, "verdict");
	const char *state = ws_get_text(decoder, run, "state") ?: "done";

	for (u32 i = WS_VERDICT_OK; verdict && i <= WS_VERDICT_ABORTED; i++)
		if (!strcmp(verdict, ws_verdict_name(i)))
			record->verdict = i;
	for (u32 i = WS_STATE_ARMED; i <= WS_STATE_DONE; i++)
		if (!strcmp(state, ws_state_name(i)))
			record->state = i;

	if (!record->state)
		ws_refuse_key(decoder, "state", "armed, running or done");
	if (!record->verdict && (verdict || record->state == WS_STATE_DONE))
		ws_refuse_key(decoder, "verdict", "ok, failed or aborted");
	snprintf(record->reason.text, sizeof(record->reason.text), "%s",
		 ws_get_text(decoder, run, "reason") ?: "");
}

static void decode_summary(struct ws_decoder *decoder, const json_t *json, struct ws_outcome *run)
{
	const json_t *groups = ws_get_value(decoder, json, "groups", WS_KIND_LIST);
	const char *hash = ws_get_text(decoder, json, "graph_hash") ?: "0";
	struct ws_record *record = run->record;
	char *end;

	decode_metrics(decoder, json, run);
	decode_verdict(decoder, json, record);
	ws_for_each_caveat(caveat, U32_MAX)
		if (ws_caveats[caveat].flag && get_flag(decoder, json, ws_caveats[caveat].name))
			record->flags |= ws_caveats[caveat].flag;
	if (record->elapsed_ns == WS_UNKNOWN && record->verdict == WS_VERDICT_OK)
		ws_refuse_key(decoder, "elapsed_ns", "a number in a run that is ok");
	record->graph_hash = strtoull(hash, &end, 16);
	if (*end)
		ws_refuse_key(decoder, "graph_hash", "hexadecimal");

	record->groups = BIT(WS_GROUP_CORE);
	for (size_t i = 0; i < json_array_size(groups); i++) {
		const char *name = json_string_value(json_array_get(groups, i));
		size_t group = ws_word_index(ws_group_names, WS_NR_GROUPS, name);

		record->groups |= group < WS_NR_GROUPS ? BIT(group) : 0;
	}
	name_events(decoder, ws_outcome_get(run, "events"), &record->config.events);
	decode_events(decoder, json, &record->config.events, record->events, run->event_problems);
}

static struct ws_record *allocate(struct ws_decoder *decoder, const struct ws_parsed_run *parsed)
{
	const struct ws_list *lists = parsed->lists, *matrix = &lists[WS_LIST_MATRIX];
	size_t workers = lists[WS_LIST_QUEUES].count, side = matrix->count, bytes;
	size_t rows = workers + lists[WS_LIST_PRODUCERS].count;
	size_t entries = lists[WS_LIST_TIMELINE].count;
	struct ws_record *record;

	for (size_t i = 0; i < WS_NR_LISTS; i++)
		ws_get_value(decoder, parsed->json, ws_list_keys[i], WS_KIND_ARRAY);

	/* The limit is what a timeline entry can name. Another release may allow more workers. */
	if (!workers || rows > UINT16_MAX)
		ws_refuse_key(decoder, "queues", "an array of 1 to 65535 objects");
	if (entries > U32_MAX)
		ws_refuse_key(decoder, "timeline", "no more than this release can hold");

	/* The length is checked here so that a small file cannot ask for a huge matrix. */
	if (matrix->items.at && (side != workers || matrix->items.length < side * side))
		ws_refuse_key(decoder, "steal_matrix", SQUARE);
	if (decoder->failed)
		return NULL;

	bytes = sizeof(*record) + rows * sizeof(struct ws_row) + side * side * sizeof(u64) +
		entries * sizeof(struct ws_timeline_entry);
	record = ws_need(calloc(1, bytes));
	record->bytes = bytes;
	record->nr_workers = workers;
	record->nr_rows = rows;
	record->matrix_side = side;
	record->nr_entries = entries;
	return record;
}

void ws_decode_run(struct ws_decoder *decoder, struct ws_outcome *run,
		   const struct ws_parsed_run *parsed)
{
	const json_t *json = parsed->json;
	struct ws_record *record;

	decoder->within = NULL;
	run->backend = json_string_value(ws_get_value(decoder, json, "backend",
						      WS_KIND_TEXT | WS_REQUIRED));
	ws_decode_settings(decoder, run,
			   ws_get_value(decoder, json, "config", WS_KIND_OBJECT | WS_REQUIRED));
	record = allocate(decoder, parsed);
	if (!record)
		return;

	run->record = record;
	decode_summary(decoder, json, run);
	decode_answers(decoder, json, run);
	decode_counters(decoder, ws_enter_key(decoder, json, "total", WS_KIND_OBJECT | WS_REQUIRED),
			record, &record->total);
	decode_counters(decoder, ws_enter_key(decoder, json, "last_round", WS_KIND_OBJECT), record,
			&record->last_round);
	decode_phases(decoder, json, record);
	for (enum ws_list_id id = 0; id < WS_NR_LISTS; id++)
		if (parsed->lists[id].count)
			decode_list(decoder, &parsed->lists[id], id, record);
}
