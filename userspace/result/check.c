// SPDX-License-Identifier: GPL-2.0
/*
 * What a file must satisfy beyond what decoding demands: the keys that views
 * take straight from the JSON have the right kind, and a run agrees with itself.
 */
#include "result/codec.h"
#include "result/decoder.h"
#include "result/lines.h"
#include "result/simulated.h"
#include "util/json.h"

/* A null value is accepted for every kind. The items of a LIST or a MAP are strings. */
enum kind {
	TEXT,
	COUNT,
	REAL,
	FLAG,
	OBJECT,
	LIST,
	MAP
};

struct key {
	const char *name;
	enum kind kind;
};

static const struct key result_keys[] = {
	{ "experiment", OBJECT },
	{ "cut_short", FLAG },
	{ "partial", FLAG },
	{},
};

static const struct key machine_keys[] = {
	{ "cpu", TEXT },	   { "architecture", TEXT },	{ "hypervisor", TEXT },
	{ "emulated", FLAG },	   { "cpus", COUNT },		{ "cores", COUNT },
	{ "caches", COUNT },	   { "nodes", COUNT },		{ "line_bytes", COUNT },
	{ "memory_bytes", COUNT }, { "cpu_quota", REAL },	{ "kernel", TEXT },
	{ "host_kernel", TEXT },   { "host_cpus", TEXT },	{ "preemption", TEXT },
	{ "clocksource", TEXT },   { "governor", TEXT },	{ "boost", FLAG },
	{ "mitigations", TEXT },   { "vulnerabilities", MAP },	{ "wsbench", TEXT },
	{ "compiler", TEXT },	   { "kernel_compiler", TEXT }, {},
};

static const struct key experiment_keys[] = {
	{ "parameters", LIST }, { "runs", COUNT }, { "warmup", COUNT }, { "planned_runs", COUNT },
	{ "skipped", LIST },	{ "graph", TEXT }, { "columns", TEXT }, {},
};

static const struct key axis_keys[] = {
	{ "name", TEXT },
	{ "values", LIST },
	{},
};

static const struct key run_keys[] = {
	{ "variant", COUNT },
	{ "copy", COUNT },
	{ "disturbed", FLAG },
	{ "expected", OBJECT },
	{ "groups", LIST },
	{ "unknown", MAP },
	{ "model", TEXT },
	{ "queue_sha256", TEXT },
	{ "speedup_bound", REAL },
	{ "graph_depth", COUNT },
	{ "unaccounted", FLAG },
	{ "queue_flags", TEXT },
	{},
};

static bool holds_only_text(json_t *container)
{
	const char *name;
	bool text = true;
	json_t *item;
	size_t i;

	json_array_foreach(container, i, item)
		text &= json_is_string(item);
	json_object_foreach(container, name, item)
		text &= json_is_string(item) || json_is_null(item);
	return text;
}

/* What @value ought to be, or NULL if it is of that @kind. */
static const char *mismatch(json_t *value, enum kind kind)
{
	u64 count;

	switch (kind) {
	case TEXT:
		return json_is_string(value) ? NULL : "a string";
	case COUNT:
		return json_is_number(value) && ws_json_to_count(value, &count) ?
			       NULL :
			       "a whole number that is not negative";
	case REAL:
		return json_number_value(value) > 0 ? NULL : "a number above 0";
	case FLAG:
		return json_is_boolean(value) ? NULL : "true or false";
	case OBJECT:
		return json_is_object(value) ? NULL : "an object";
	case LIST:
		return json_is_array(value) && holds_only_text(value) ? NULL :
									"an array of strings";
	default:
		return json_is_object(value) && holds_only_text(value) ? NULL :
									 "an object of strings";
	}
}

static void check_keys(struct ws_decoder *decoder, const json_t *object, const struct key *keys)
{
	for (const struct key *key = keys; key->name; key++) {
		json_t *value = json_object_get(object, key->name);
		const char *wanted = mismatch(value, key->kind);

		if (wanted && value && !json_is_null(value))
			ws_refuse_key(decoder, key->name, wanted);
	}
}

int ws_check_header(const json_t *json, struct ws_error *error)
{
	struct ws_decoder decoder = { .error = error };
	const json_t *experiment, *sweep, *axis;
	size_t i;

	check_keys(&decoder, json, result_keys);
	check_keys(&decoder, ws_enter_key(&decoder, json, "machine", JSON_OBJECT, true),
		   machine_keys);
	experiment = ws_enter_key(&decoder, json, "experiment", JSON_OBJECT, false);
	check_keys(&decoder, experiment, experiment_keys);
	sweep = ws_enter_key(&decoder, experiment, "sweep", JSON_ARRAY, false);
	json_array_foreach(sweep, i, axis) {
		if (!json_object_get(axis, "name"))
			ws_refuse_key(&decoder, "sweep",
				      "an array of objects, each with a \"name\"");
		check_keys(&decoder, axis, axis_keys);
	}
	return decoder.status ?: ws_check_model(json, error);
}

int ws_check_run_keys(const json_t *json, struct ws_error *error)
{
	struct ws_decoder decoder = { .error = error };

	check_keys(&decoder, json, run_keys);
	return decoder.status ?: ws_check_lines(json, error);
}

/* Whether @row has all the counters that say where every task went. */
static bool accounts_for_tasks(const struct ws_counters *row)
{
	return row->push != WS_UNKNOWN && row->ext_push != WS_UNKNOWN && row->pop != WS_UNKNOWN &&
	       row->steal != WS_UNKNOWN && row->left != WS_UNKNOWN;
}

/* Check that the counts of tasks add up, if the run has those counters for every thread. */
static int check_tasks(const struct ws_outcome *run, struct ws_error *error)
{
	const json_t *config = json_object_get(run->json, "config");
	const struct ws_record *record = run->record;
	const struct ws_counters *total = &record->total;
	u64 ran = ws_counters_tasks(total), by_rows = 0, workers;

	if (!accounts_for_tasks(total))
		return 0;
	for (u32 i = 0; i < record->nr_rows; i++) {
		if (!accounts_for_tasks(&record->rows[i].counters))
			return 0;
		by_rows += ws_counters_tasks(&record->rows[i].counters);
	}

	if (ws_json_to_count(json_object_get(config, "workers"), &workers) &&
	    workers != WS_UNKNOWN && workers != record->nr_workers)
		return ws_fail(error, -EINVAL,
			       "\"workers\" in \"config\" is %llu, but \"queues\" has %u", workers,
			       record->nr_workers);
	if (run->tasks != WS_UNKNOWN && run->tasks != ran)
		return ws_fail(error, -EINVAL,
			       "\"tasks\" is %llu, but \"pop\" + \"steal\" in \"total\" is %llu",
			       run->tasks, ran);
	if (by_rows != ran)
		return ws_fail(error, -EINVAL,
			       "\"pop\" + \"steal\" is %llu in \"total\", but %llu in \"queues\"",
			       ran, by_rows);
	if (total->push + total->ext_push != ran + total->left)
		return ws_fail(
			error, -EINVAL,
			"\"verdict\" is ok, but \"total\" has %llu tasks queued and %llu run",
			total->push + total->ext_push, ran);
	return 0;
}

int ws_check_verdict(const struct ws_outcome *run, struct ws_error *error)
{
	const struct ws_record *record = run->record;

	if (record->verdict != WS_VERDICT_OK)
		return 0;
	if (record->state != WS_STATE_DONE)
		return ws_fail(error, -EINVAL, "\"verdict\" is ok, but \"state\" is %s",
			       ws_state_name(record->state));
	if (!record->rounds)
		return ws_fail(error, -EINVAL, "\"verdict\" is ok, but \"rounds_done\" is 0");
	for (u32 i = 0; i < record->nr_answers; i++) {
		const struct ws_answer *answer = &record->answers[i];

		if (answer->value != WS_UNKNOWN && answer->expected != WS_UNKNOWN &&
		    answer->value != answer->expected)
			return ws_fail(error, -EINVAL,
				       "\"verdict\" is ok, but \"%s\" is %llu in %s and %llu in %s",
				       answer->name, answer->value, "\"answer\"", answer->expected,
				       "\"expected\"");
	}
	return check_tasks(run, error);
}
