// SPDX-License-Identifier: GPL-2.0
/*
 * A run's JSON as a record. A key that is missing is unknown and one that is not
 * known is left alone, but a value of the wrong kind is refused: nothing is guessed.
 */
#include <stdlib.h>

#include "result/codec.h"
#include "util/json.h"
#include "workloads/workload.h"

/* Only the first fault is kept, so the code reads on without testing after each key. */
struct decoder {
	struct ws_error *error;
	const char *within; /* the run's key that is being read, or NULL at its top */
	int status;
};

static void refuse(struct decoder *decoder, const char *key, const char *wanted)
{
	bool nested = decoder->within && strcmp(decoder->within, key) != 0;

	if (!decoder->status)
		decoder->status = ws_fail(decoder->error, -EINVAL, "\"%.40s\"%s%s%s must be %s",
					  key, nested ? " in \"" : "",
					  nested ? decoder->within : "", nested ? "\"" : "",
					  wanted);
}

static u64 to_count(struct decoder *decoder, const json_t *value, const char *key)
{
	u64 count;

	if (!ws_json_to_count(value, &count))
		refuse(decoder, key, "a whole number that is not negative, or null");
	return count;
}

static u64 get_count(struct decoder *decoder, const json_t *object, const char *key)
{
	return to_count(decoder, json_object_get(object, key), key);
}

/* A number that names something; a missing one is 0. */
static u32 get_id(struct decoder *decoder, const json_t *object, const char *key)
{
	u64 id = get_count(decoder, object, key);

	if (id != WS_UNKNOWN && id > U32_MAX)
		refuse(decoder, key, "a number of 32 bits");
	return id == WS_UNKNOWN ? 0 : id;
}

/* NULL if it is missing, null or of another type. */
static json_t *get(struct decoder *decoder, const json_t *object, const char *key, json_type type,
		   bool required)
{
	static const char *const kinds[] = {
		[JSON_OBJECT] = "an object", [JSON_ARRAY] = "an array", [JSON_STRING] = "a string"
	};
	json_t *value = json_object_get(object, key);

	if (value && json_typeof(value) == type)
		return value;
	if (required || (value && !json_is_null(value)))
		refuse(decoder, key, kinds[type]);
	return NULL;
}

static const char *get_text(struct decoder *decoder, const json_t *object, const char *key)
{
	return json_string_value(get(decoder, object, key, JSON_STRING, false));
}

static bool get_flag(struct decoder *decoder, const json_t *object, const char *key)
{
	const json_t *value = json_object_get(object, key);

	if (value && !json_is_boolean(value))
		refuse(decoder, key, "true or false");
	return json_is_true(value);
}

/* One of the run's own keys, which later messages then name. */
static json_t *enter(struct decoder *decoder, const json_t *run, const char *key, json_type type,
		     bool required)
{
	decoder->within = key;
	return get(decoder, run, key, type, required);
}

static int index_of(const char *const *names, int count, const char *name)
{
	for (int i = 0; name && i < count; i++)
		if (!strcmp(names[i], name))
			return i;
	return -1;
}

static void decode_counters(struct decoder *decoder, const json_t *object,
			    const struct ws_record *record, struct ws_counters *counters)
{
	for (size_t i = 0; i < WS_NR_COUNTERS; i++)
		*ws_counter_at(counters, i) = ws_counter_saved(record, i) ?
						      get_count(decoder, object,
								ws_counter_table[i].name) :
						      WS_UNKNOWN;
}

/* The parameter gives the events their order. Their encodings are known only for today's names. */
static void name_events(struct decoder *decoder, const char *list, struct ws_events *events)
{
	struct ws_span rest, name;
	struct ws_events known;
	struct ws_error error;

	if (!list || !strcmp(list, "none"))
		return;
	for (rest = ws_span_of(list); ws_span_next(&rest, ',', &name); events->count++) {
		struct ws_event *event = &events->event[events->count];

		if (events->count == WS_MAX_EVENTS || name.length >= sizeof(event->name)) {
			refuse(decoder, "events", "a list that this release can hold");
			return;
		}
		event->type = WS_EVENT_RAW;
		if (!ws_events_parse(&known, name, &error) && known.count)
			*event = known.event[0];
		snprintf(event->name, sizeof(event->name), "%.*s", (int)name.length, name.at);
	}
}

static void decode_events(struct decoder *decoder, const json_t *holder,
			  const struct ws_events *events, struct ws_reading *readings,
			  const char **problems)
{
	const json_t *all = get(decoder, holder, "events", JSON_OBJECT, false);

	for (u32 i = 0; i < events->count; i++) {
		const json_t *object = get(decoder, all, events->event[i].name, JSON_OBJECT, false);
		struct ws_reading *reading = &readings[i];

		reading->value = get_count(decoder, object, "value");
		reading->enabled_ns = get_count(decoder, object, "enabled_ns");
		reading->running_ns = get_count(decoder, object, "running_ns");
		reading->user_only = get_flag(decoder, object, "user_only");
		reading->error = -(s32)(get_id(decoder, object, "errno") & INT_MAX);
		if (reading->value == WS_UNKNOWN && !ws_reading_problem(reading))
			reading->error = -ENODATA;
		if (problems && ws_reading_problem(reading))
			problems[i] = get_text(decoder, object, "reason") ?:
									    "it is not in the file";
	}
}

static void decode_rows(struct decoder *decoder, const json_t *array, struct ws_record *record,
			enum ws_role role)
{
	struct ws_row *row = &record->rows[role == WS_ROLE_WORKER ? 0 : record->nr_workers];

	for (size_t i = 0; i < json_array_size(array) && !decoder->status; i++, row++) {
		const json_t *object = json_array_get(array, i);

		if (!json_object_get(object, "cpu"))
			refuse(decoder, decoder->within,
			       "an array of objects, each with a \"cpu\"");
		row->role = role;
		row->place.cpu = get_id(decoder, object, "cpu");
		row->place.core = get_id(decoder, object, "core");
		row->place.cache = get_id(decoder, object, "cache");
		row->place.node = get_id(decoder, object, "node");
		row->tid = get_id(decoder, object, "tid");
		decode_counters(decoder, object, record, &row->counters);
		decode_events(decoder, object, &record->config.events, row->events, NULL);
	}
}

static void add_answer(struct decoder *decoder, const json_t *run, const char *name,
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
		refuse(decoder, "answer", "a few short names, each with a number");
		return;
	}
	record->nr_answers++;
	snprintf(answer->name, sizeof(answer->name), "%s", name);
	answer->value = to_count(decoder, value, name);
	answer->expected = get_count(decoder, get(decoder, run, "expected", JSON_OBJECT, false),
				     name);
}

/* In the workload's order, then the alphabet's: never the file's, which jq -S changes. */
static void decode_answers(struct decoder *decoder, const struct ws_outcome *run)
{
	const char **names =
		ws_sorted_keys(enter(decoder, run->json, "answer", JSON_OBJECT, false));
	const char *shape = ws_outcome_get(run, "workload") ?: "";
	struct ws_span workload = { shape, strcspn(shape, ":") };

	for (u32 i = 0; i < ws_nr_workloads; i++) {
		const struct ws_answer_rule *rules = ws_workloads[i]->answers;

		if (!ws_span_is(workload, ws_workloads[i]->name))
			continue;
		for (int j = 0; j < WS_MAX_ANSWERS && rules[j].name; j++)
			add_answer(decoder, run->json, rules[j].name, run->record);
	}
	for (const char **name = names; *name; name++)
		add_answer(decoder, run->json, *name, run->record);
	free(names);
}

static void decode_phases(struct decoder *decoder, const json_t *run, struct ws_record *record)
{
	const json_t *phases = enter(decoder, run, "phases", JSON_ARRAY, false);

	if (json_array_size(phases) > WS_MAX_PHASES) {
		refuse(decoder, "phases", "no more than this release can hold");
		return;
	}
	record->nr_phases = json_array_size(phases);
	for (u32 i = 0; i < record->nr_phases; i++) {
		const json_t *object = json_array_get(phases, i);
		const json_t *name = get(decoder, object, "name", JSON_STRING, true);
		struct ws_phase *phase = &record->phases[i];

		snprintf(phase->name, sizeof(phase->name), "%s", json_string_value(name) ?: "");
		phase->elapsed_ns = get_count(decoder, object, "elapsed_ns");
		decode_counters(decoder, get(decoder, object, "total", JSON_OBJECT, false), record,
				&phase->counters);
	}
}

static void decode_spread(struct decoder *decoder, const json_t *run, const char *key,
			  struct ws_spread *spread)
{
	const json_t *object = enter(decoder, run, key, JSON_OBJECT, false);

	spread->samples = object ? get_count(decoder, object, "samples") : 0;
	spread->p50_ns = get_count(decoder, object, "p50_ns");
	spread->p99_ns = get_count(decoder, object, "p99_ns");
	spread->max_ns = get_count(decoder, object, "max_ns");
}

/* Before the record is allocated, so that a small file cannot ask for a huge matrix. */
static bool is_square(const json_t *matrix, size_t side)
{
	for (size_t i = 0; i < side; i++)
		if (json_array_size(json_array_get(matrix, i)) != side)
			return false;
	return json_array_size(matrix) == side;
}

static void decode_matrix(struct decoder *decoder, const json_t *run, struct ws_record *record)
{
	const json_t *matrix = enter(decoder, run, "steal_matrix", JSON_ARRAY, false);
	u64 *cell = ws_record_matrix(record);

	for (u32 thief = 0; thief < record->matrix_side; thief++)
		for (u32 victim = 0; victim < record->matrix_side; victim++)
			*cell++ = to_count(decoder,
					   json_array_get(json_array_get(matrix, thief), victim),
					   "steal_matrix");
}

static void decode_timeline(struct decoder *decoder, const json_t *run, struct ws_record *record)
{
	const json_t *timeline = enter(decoder, run, "timeline", JSON_ARRAY, false);

	for (u32 i = 0; i < record->nr_marks; i++) {
		const json_t *entry = json_array_get(timeline, i);
		const char *name = json_string_value(json_array_get(entry, 2));
		int kind = index_of(ws_mark_names, WS_NR_MARK_KINDS, name);
		u64 thread = to_count(decoder, json_array_get(entry, 0), "timeline");
		u64 peer = to_count(decoder, json_array_get(entry, 4), "timeline");

		if (kind < 0 || thread >= record->nr_rows || peer >= record->nr_rows)
			refuse(decoder, "timeline",
			       "an array of [thread, at_ns, kind, value, peer]");
		ws_record_marks(record)[i] = (struct ws_mark){
			.at_ns = to_count(decoder, json_array_get(entry, 1), "timeline"),
			.value = to_count(decoder, json_array_get(entry, 3), "timeline"),
			.thread = thread,
			.peer = peer,
			.kind = kind,
		};
	}
}

static void decode_verdict(struct decoder *decoder, const json_t *run, struct ws_record *record)
{
	const char *verdict = get_text(decoder, run, "verdict");
	const char *state = get_text(decoder, run, "state") ?: "done";

	for (u32 i = WS_VERDICT_OK; verdict && i <= WS_VERDICT_ABORTED; i++)
		if (!strcmp(verdict, ws_verdict_name(i)))
			record->verdict = i;
	for (u32 i = WS_STATE_ARMED; i <= WS_STATE_DONE; i++)
		if (!strcmp(state, ws_state_name(i)))
			record->state = i;

	if (!record->state)
		refuse(decoder, "state", "armed, running or done");
	if (!record->verdict && (verdict || record->state == WS_STATE_DONE))
		refuse(decoder, "verdict", "ok, failed or aborted");
	snprintf(record->reason.text, sizeof(record->reason.text), "%s",
		 get_text(decoder, run, "reason") ?: "");
}

static void decode_summary(struct decoder *decoder, struct ws_outcome *run)
{
	const json_t *groups = get(decoder, run->json, "groups", JSON_ARRAY, false);
	const char *hash = get_text(decoder, run->json, "graph_hash") ?: "0";
	struct ws_record *record = run->record;
	char *end;

	run->emulated = get_flag(decoder, run->json, "emulated");
	run->tasks = get_count(decoder, run->json, "tasks");
	decode_verdict(decoder, run->json, record);
	record->flags = run->emulated ? WS_RECORD_EMULATED : 0;
	for (size_t i = 0; i < WS_NR_SAVED_FLAGS; i++)
		if (get_flag(decoder, run->json, ws_saved_flags[i].key))
			record->flags |= ws_saved_flags[i].bit;
	record->rounds = get_count(decoder, run->json, "rounds_done");
	record->elapsed_ns = get_count(decoder, run->json, "elapsed_ns");
	if (record->elapsed_ns == WS_UNKNOWN && record->verdict == WS_VERDICT_OK)
		refuse(decoder, "elapsed_ns", "a number in a run that is ok");
	record->graph_hash = strtoull(hash, &end, 16);
	if (*end)
		refuse(decoder, "graph_hash", "hexadecimal");

	record->groups = BIT(WS_GROUP_CORE);
	for (size_t i = 0; i < json_array_size(groups); i++) {
		const char *name = json_string_value(json_array_get(groups, i));
		int group = index_of(ws_group_names, WS_NR_GROUPS, name);

		record->groups |= group < 0 ? 0 : BIT(group);
	}
	name_events(decoder, ws_outcome_get(run, "events"), &record->config.events);
	decode_events(decoder, run->json, &record->config.events, record->events,
		      run->event_problems);
}

static struct ws_record *allocate(struct decoder *decoder, const json_t *run)
{
	size_t workers = json_array_size(get(decoder, run, "queues", JSON_ARRAY, true));
	size_t rows = workers + json_array_size(get(decoder, run, "producers", JSON_ARRAY, false));
	size_t marks = json_array_size(get(decoder, run, "timeline", JSON_ARRAY, false));
	const json_t *matrix = get(decoder, run, "steal_matrix", JSON_ARRAY, false);
	struct ws_record *record;
	size_t side;

	/* The bound is that of a mark's thread, not today's limit on workers. */
	if (!workers || rows > UINT16_MAX)
		refuse(decoder, "queues", "an array of 1 to 65535 objects");
	if (matrix && !is_square(matrix, workers))
		refuse(decoder, "steal_matrix", "a row and a column for each queue");
	if (decoder->status)
		return NULL;

	side = matrix ? workers : 0;
	record = ws_need(calloc(1, sizeof(*record) + rows * sizeof(struct ws_row) +
					   side * side * sizeof(u64) +
					   marks * sizeof(struct ws_mark)));
	record->nr_workers = workers;
	record->nr_rows = rows;
	record->matrix_side = side;
	record->nr_marks = marks;
	return record;
}

static void decode_record(struct decoder *decoder, struct ws_outcome *run)
{
	struct ws_record *record = run->record;
	const json_t *json = run->json;

	decode_summary(decoder, run);
	decode_answers(decoder, run);
	decode_counters(decoder, enter(decoder, json, "total", JSON_OBJECT, true), record,
			&record->total);
	decode_counters(decoder, enter(decoder, json, "last_round", JSON_OBJECT, false), record,
			&record->last_round);
	decode_rows(decoder, enter(decoder, json, "queues", JSON_ARRAY, true), record,
		    WS_ROLE_WORKER);
	decode_rows(decoder, enter(decoder, json, "producers", JSON_ARRAY, false), record,
		    WS_ROLE_PRODUCER);
	decode_matrix(decoder, json, record);
	decode_phases(decoder, json, record);
	decode_spread(decoder, json, "wait", &record->wait);
	decode_spread(decoder, json, "overshoot", &record->overshoot);
	decode_timeline(decoder, json, record);
}

int ws_decode_run(struct ws_outcome **result, json_t *json, struct ws_error *error)
{
	struct decoder decoder = { .error = error };
	struct ws_outcome *run;
	json_t *config;

	if (!json_is_object(json))
		return ws_fail(error, -EINVAL, "it must be an object");
	run = ws_need(calloc(1, sizeof(*run)));
	run->json = json_incref(json);
	run->backend = json_string_value(get(&decoder, json, "backend", JSON_STRING, true));
	config = get(&decoder, json, "config", JSON_OBJECT, true);
	if (!decoder.status)
		decoder.status = ws_decode_settings(run, config, error);

	run->record = allocate(&decoder, json);
	if (run->record)
		decode_record(&decoder, run);
	if (decoder.status) {
		ws_outcome_free(run);
		return decoder.status;
	}
	*result = run;
	return 0;
}

void ws_outcome_free(struct ws_outcome *run)
{
	for (size_t i = 0; i < run->nr_settings; i++)
		free(run->settings[i].value);
	free(run->settings);
	free(run->text);
	free(run->record);
	json_decref(run->json);
	free(run);
}
