// SPDX-License-Identifier: GPL-2.0
/* A record as JSON. decode.c reads it back. */
#include "custom/queue.h"
#include "result/codec.h"
#include "result/collector.h"
#include "result/metrics.h"
#include "queues/designs.h"

#define UNFINISHED "the run has not ended"
#define UNMEASURED "not measured there"

const char *const ws_group_names[WS_NR_GROUPS] = {
	[WS_GROUP_CORE] = "core",
	[WS_GROUP_CHUNK] = "chunk",
	[WS_GROUP_PUSH] = "push",
	[WS_GROUP_PACKET] = "packet",
	[WS_GROUP_STALL] = "stall",
	[WS_GROUP_REFINE] = "refine",
	[WS_GROUP_DEDUP] = "dedup",
	[WS_GROUP_COLLECT] = "collect",
	[WS_GROUP_SIMULATION] = "simulation",
	[WS_GROUP_GLOBAL] = "global",
	[WS_GROUP_LOCK] = "lock",
	[WS_GROUP_RESTRAINT] = "restraint",
	[WS_GROUP_HEARTBEAT] = "heartbeat",
	[WS_GROUP_SERVE] = "serve",
	[WS_GROUP_PAUSE] = "pause",
};

const char *const ws_timeline_names[WS_NR_TIMELINE_KINDS] = {
	[WS_TIMELINE_EXEC] = "exec",   [WS_TIMELINE_SEARCH] = "search",
	[WS_TIMELINE_IDLE] = "idle",   [WS_TIMELINE_BLOCK] = "block",
	[WS_TIMELINE_STEAL] = "steal", [WS_TIMELINE_DEPTH] = "depth",
	[WS_TIMELINE_END] = "end",
};

const char *const ws_list_keys[WS_NR_LISTS] = {
	[WS_LIST_QUEUES] = "queues",
	[WS_LIST_PRODUCERS] = "producers",
	[WS_LIST_MATRIX] = "steal_matrix",
	[WS_LIST_TIMELINE] = "timeline",
};

static void set_count(json_t *object, const char *key, u64 count)
{
	ws_json_set(object, key, ws_json_count(count));
}

static json_t *encode_parameter(const struct ws_param *param, const struct ws_config *config)
{
	char *text __free(free) = ws_param_text(param, config);
	u64 number;

	return ws_param_number(param, config, &number) ? ws_json_count(number) : json_string(text);
}

static json_t *encode_config(const struct ws_config *config)
{
	json_t *object = json_object();

	for (const struct ws_param *param = ws_params; param < ws_params + WS_NR_PARAMS; param++)
		if (ws_param_applies(param, config))
			ws_json_set(object, param->name, encode_parameter(param, config));
	return object;
}

static json_t *encode_answers(const struct ws_record *record, bool expected)
{
	json_t *object = json_object();

	for (const struct ws_answer *at = record->answers;
	     at < record->answers + record->nr_answers; at++)
		set_count(object, at->name, expected ? at->expected : at->value);
	return object;
}

static json_t *encode_groups(u32 groups)
{
	json_t *names = json_array();

	for (int group = 0; group < WS_NR_GROUPS; group++)
		if (groups & BIT(group))
			ws_json_append(names, json_string(ws_group_names[group]));
	return names;
}

static json_t *add_counters(json_t *object, const struct ws_record *record,
			    const struct ws_counters *counters)
{
	for (size_t i = 0; i < WS_NR_COUNTERS; i++)
		if (ws_counter_reported(record->groups, i))
			set_count(object, ws_counter_table[i].name, ws_counter_get(counters, i));
	return object;
}

static json_t *encode_reading(const struct ws_reading *reading)
{
	const char *problem = ws_reading_problem(reading);
	json_t *object = json_object();

	set_count(object, "value", problem ? WS_UNKNOWN : reading->value);
	set_count(object, "enabled_ns", reading->enabled_ns);
	set_count(object, "running_ns", reading->running_ns);
	ws_json_set(object, "user_only", json_boolean(reading->user_only));
	if (reading->error)
		set_count(object, "errno", -(s64)reading->error);
	if (problem)
		ws_json_set(object, "reason", json_string(problem));
	return object;
}

static void add_events(json_t *object, const struct ws_events *events,
		       const struct ws_reading *readings)
{
	for (u32 i = 0; i < events->count; i++)
		ws_json_set(ws_json_object_at(object, "events"), events->event[i].name,
			    encode_reading(&readings[i]));
}

static json_t *encode_row(const struct ws_record *record, const struct ws_row *row)
{
	json_t *object = json_object();

	set_count(object, "cpu", row->place.cpu);
	set_count(object, "core", row->place.core);
	set_count(object, "cache", row->place.cache);
	set_count(object, "node", row->place.node);
	set_count(object, "tid", (u32)row->tid);
	add_counters(object, record, &row->counters);
	add_events(object, &record->config.events, row->events);
	return object;
}

static json_t *encode_phases(const struct ws_record *record)
{
	json_t *phases = json_array();

	for (u32 i = 0; i < record->nr_phases; i++) {
		const struct ws_phase *phase = &record->phases[i];
		json_t *object = json_object();

		ws_json_set(object, "name", ws_json_text(phase->name));
		set_count(object, "elapsed_ns", phase->elapsed_ns);
		ws_json_set(object, "total", add_counters(json_object(), record, &phase->counters));
		ws_json_append(phases, object);
	}
	return phases;
}

static bool unknown_somewhere(const struct ws_record *record, size_t counter)
{
	for (u32 i = 0; i < record->nr_rows; i++)
		if (ws_counter_get(&record->rows[i].counters, counter) == WS_UNKNOWN)
			return true;
	for (u32 i = 0; i < record->nr_phases; i++)
		if (ws_counter_get(&record->phases[i].counters, counter) == WS_UNKNOWN)
			return true;
	return ws_counter_get(&record->total, counter) == WS_UNKNOWN;
}

/* Say why a figure is null. @otherwise is the reason if the run has ended and had counters on. */
static const char *why_unknown(const struct ws_record *record, const char *otherwise)
{
	if (record->config.counters == WS_COUNTERS_OFF)
		return "counters=off";
	if (ws_designs[record->config.deque]->traits & WS_IS_WORKQUEUE)
		return "it does not apply to a workqueue";
	return record->state == WS_STATE_DONE ? otherwise : UNFINISHED;
}

static void explain(json_t *reasons, const json_t *run, const char *key, const char *reason)
{
	if (json_is_null(json_object_get(run, key)))
		ws_json_set(reasons, key, json_string(reason));
}

static json_t *why_no_samples(const struct ws_record *record, const struct ws_family_row *family)
{
	const struct ws_param *needed = &ws_params[family->needs];

	if (!*ws_param_value(needed, &record->config))
		return json_sprintf("%s=0", needed->name);
	return json_string(record->state == WS_STATE_DONE ? family->why_none : UNFINISHED);
}

/* A measured figure with a reason of its own does not depend on the counters. */
static const char *why_metric_unknown(const struct ws_outcome *run, enum ws_metric metric)
{
	const char *own = ws_metrics[metric].why_unknown;

	if (own && ws_metric_place(run, metric))
		return own;
	return why_unknown(run->record, own ?: UNMEASURED);
}

static void add_metrics(json_t *json, json_t *reasons, const struct ws_record *record)
{
	const struct ws_outcome run = { .record = (struct ws_record *)record,
					.tasks = ws_counters_tasks(&record->total) };

	ws_for_each_metric(metric) {
		const struct ws_family_row *family = &ws_families[ws_metrics[metric].family];
		const char *key = ws_metric_key(metric);

		if (ws_outcome_has_metric(&run, metric)) {
			json_t *object = family->key ? ws_json_object_at(json, family->key) : json;

			ws_json_set(object, key, ws_metric_json(&run, metric));
			explain(reasons, object, key, why_metric_unknown(&run, metric));
		} else if (ws_metric_applies(&run, metric)) {
			ws_json_set(json, family->key, json_null());
			ws_json_set(reasons, family->key, why_no_samples(record, family));
		}
	}
}

static void explain_nulls(json_t *reasons, const json_t *run, const struct ws_record *record)
{
	const char *usual = why_unknown(record, UNMEASURED);

	explain(reasons, run, "verdict", UNFINISHED);
	explain(reasons, run, "last_round", UNFINISHED);
	explain(reasons, run, "steal_matrix", usual);
	for (u32 i = 0; i < record->nr_answers; i++) {
		if (record->answers[i].value == WS_UNKNOWN)
			ws_json_set(reasons, "answer", json_string("no round was completed"));
		if (record->answers[i].expected == WS_UNKNOWN)
			ws_json_set(reasons, "expected",
				    json_string("no formula or sequential run gave it"));
	}
	for (size_t i = 0; i < WS_NR_COUNTERS; i++) {
		bool first_steal = i == WS_COUNTER_INDEX(first_steal_ns);

		if (ws_counter_reported(record->groups, i) && unknown_somewhere(record, i))
			ws_json_set(reasons, ws_counter_table[i].name,
				    json_string(first_steal ? why_unknown(record, "no steal") :
							      usual));
	}
}

json_t *ws_encode_run(const struct ws_record *record, const char *backend, u32 flags)
{
	const char *verdict = record->verdict ? ws_verdict_name(record->verdict) : NULL;
	const struct ws_custom_queue *queue = ws_custom_queue(record->config.deque);
	bool done = record->state == WS_STATE_DONE;
	json_t *run = json_object(), *reasons = json_object();

	ws_json_set(run, "backend", json_string(backend));
	ws_json_set(run, "config", encode_config(&record->config));
	if (record->graph_hash)
		ws_json_set(run, "graph_hash", json_sprintf("0x%016llx", record->graph_hash));
	if (queue) {
		ws_json_set(run, "queue_sha256", json_string(queue->source.hash));
		ws_json_set(run, "queue_flags", ws_json_text(queue->source.flags ?: ""));
	}
	ws_json_set(run, "state", json_string(ws_state_name(record->state)));
	ws_json_set(run, "verdict", ws_json_text(verdict));
	if (record->reason.text[0])
		ws_json_set(run, "reason", ws_json_text(record->reason.text));
	ws_for_each_caveat(caveat, U32_MAX)
		if (ws_caveats[caveat].flag)
			ws_json_set(run, ws_caveats[caveat].name,
				    json_boolean(flags & ws_caveats[caveat].flag));
	add_metrics(run, reasons, record);
	ws_json_set(run, "answer", encode_answers(record, false));
	ws_json_set(run, "expected", encode_answers(record, true));

	ws_json_set(run, "groups", encode_groups(record->groups));
	ws_json_set(run, "total", add_counters(json_object(), record, &record->total));
	add_events(run, &record->config.events, record->events);
	ws_json_set(run, "queues", json_array());
	ws_json_set(run, "producers", json_array());
	ws_json_set(run, "steal_matrix", record->matrix_side ? json_array() : json_null());

	ws_json_set(run, "last_round",
		    done ? add_counters(json_object(), record, &record->last_round) : json_null());
	ws_json_set(run, "phases", done ? encode_phases(record) : json_array());
	ws_collector_describe(run, record);
	if (record->nr_entries)
		ws_json_set(run, "timeline", json_array());
	explain_nulls(reasons, run, record);
	ws_json_set(run, "unknown", reasons);
	return run;
}

static json_t *encode_thief(const struct ws_record *record, size_t thief)
{
	const u64 *cells = ws_record_matrix(record) + thief * record->matrix_side;
	json_t *victims = json_array();

	for (u32 victim = 0; victim < record->matrix_side; victim++)
		ws_json_append(victims, ws_json_count(cells[victim]));
	return victims;
}

static json_t *encode_entry(const struct ws_timeline_entry *entry)
{
	return ws_need(json_pack("[iosoi]", entry->thread, ws_json_count(entry->at_ns),
				 ws_timeline_names[entry->kind], ws_json_count(entry->value),
				 entry->peer));
}

json_t *ws_encode_item(const struct ws_record *record, enum ws_list_id id, size_t index)
{
	if (id == WS_LIST_QUEUES && index < record->nr_workers)
		return encode_row(record, &record->rows[index]);
	if (id == WS_LIST_PRODUCERS && record->nr_workers + index < record->nr_rows)
		return encode_row(record, &record->rows[record->nr_workers + index]);
	if (id == WS_LIST_MATRIX && index < record->matrix_side)
		return encode_thief(record, index);
	if (id == WS_LIST_TIMELINE && index < record->nr_entries)
		return encode_entry(&ws_record_timeline(record)[index]);
	return NULL;
}
