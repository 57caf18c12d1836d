// SPDX-License-Identifier: GPL-2.0
/*
 * What a file must satisfy beyond what decoding demands: the keys that views
 * take straight from the JSON have the right kind, and a run agrees with itself.
 */
#include "machine/model.h"
#include "result/lines.h"

/* Each of the @keys, which spaces separate, must hold a value of this @kind. */
static void check(struct ws_decoder *decoder, const json_t *object, enum ws_kind kind,
		  const char *keys)
{
	char *copy __free(free) = ws_need(strdup(keys)), *rest = copy;

	while (object && rest)
		ws_get_value(decoder, object, strsep(&rest, " "), kind);
}

static void check_experiment(struct ws_decoder *decoder, const json_t *json)
{
	json_t *machine, *experiment, *sweep, *model, *item;
	const char *key;
	size_t i;

	check(decoder, json, WS_KIND_FLAG, "cut_short partial");

	machine = ws_enter_key(decoder, json, "machine", WS_KIND_OBJECT);
	check(decoder, machine, WS_KIND_TEXT,
	      "cpu architecture hypervisor kernel host_kernel host_cpus preemption clocksource");
	check(decoder, machine, WS_KIND_TEXT,
	      "governor mitigations wsbench compiler kernel_compiler");
	check(decoder, machine, WS_KIND_WHOLE, "cpus cores caches nodes line_bytes memory_bytes");
	check(decoder, machine, WS_KIND_FLAG, "emulated boost");
	check(decoder, machine, WS_KIND_POSITIVE, "cpu_quota");
	check(decoder, machine, WS_KIND_MAP, "vulnerabilities");

	experiment = ws_enter_key(decoder, json, "experiment", WS_KIND_OBJECT);
	check(decoder, experiment, WS_KIND_TEXT, "graph tasks columns");
	check(decoder, experiment, WS_KIND_WHOLE, "runs warmup planned_runs");
	check(decoder, experiment, WS_KIND_LIST, "parameters skipped");
	sweep = ws_enter_key(decoder, experiment, "sweep", WS_KIND_ARRAY);
	json_array_foreach(sweep, i, item) {
		check(decoder, item, WS_KIND_TEXT | WS_REQUIRED, "name");
		check(decoder, item, WS_KIND_LIST, "values");
	}

	/*
	 * Another release may have other constants and other limits, and its results must still
	 * open. Only a replay holds the model to this release's rules.
	 */
	model = ws_enter_key(decoder, json, "model", WS_KIND_OBJECT);
	check(decoder, model, WS_KIND_TEXT | WS_REQUIRED, "name");
	check(decoder, model, WS_KIND_TEXT, "description heavy_barrier");
	check(decoder, model, WS_KIND_OBJECT | WS_REQUIRED, "constants");
	json_object_foreach(json_object_get(model, "constants"), key, item)
		if (!json_is_number(ws_model_number(item)) ||
		    json_number_value(ws_model_number(item)) < 0)
			ws_refuse_key(decoder, key, "a number that is not negative");
}

void ws_check_header(struct ws_decoder *decoder, const json_t *json)
{
	const json_t *step;
	size_t i;

	check_experiment(decoder, json);
	json_array_foreach(ws_enter_key(decoder, json, "survey", WS_KIND_ARRAY), i, step) {
		check(decoder, step, WS_KIND_TEXT | WS_REQUIRED, "name question");
		check(decoder, step, WS_KIND_TEXT, "answer against command note doubt");
		check(decoder, step, WS_KIND_TEXT, "output conclusion");
		if (ws_get_value(decoder, step, "result", WS_KIND_OBJECT))
			check_experiment(decoder, json_object_get(step, "result"));
	}
}

/* Whether @row has all the counters that say where every task went. */
static bool accounts_for_tasks(const struct ws_counters *row)
{
	return row->push != WS_UNKNOWN && row->ext_push != WS_UNKNOWN && row->pop != WS_UNKNOWN &&
	       row->steal != WS_UNKNOWN && row->left != WS_UNKNOWN;
}

/* Check that the counts of tasks add up, if the run has those counters for every thread. */
static void check_tasks(struct ws_decoder *decoder, const struct ws_outcome *run)
{
	const u64 workers = ws_json_count_at(json_object_get(run->json, "config"), "workers");
	const struct ws_record *record = run->record;
	const struct ws_counters *total = &record->total;
	u64 ran = ws_counters_tasks(total), by_rows = 0;

	if (!accounts_for_tasks(total))
		return;
	for (u32 i = 0; i < record->nr_rows; i++) {
		if (!accounts_for_tasks(&record->rows[i].counters))
			return;
		by_rows += ws_counters_tasks(&record->rows[i].counters);
	}

	if (workers != WS_UNKNOWN && workers != record->nr_workers)
		ws_refuse(decoder, "\"workers\" in \"config\" is %llu, but \"queues\" has %u",
			  workers, record->nr_workers);
	if (run->tasks != WS_UNKNOWN && run->tasks != ran)
		ws_refuse(decoder,
			  "\"tasks\" is %llu, but \"pop\" + \"steal\" in \"total\" is %llu",
			  run->tasks, ran);
	if (by_rows != ran)
		ws_refuse(decoder,
			  "\"pop\" + \"steal\" is %llu in \"total\", but %llu in \"queues\"", ran,
			  by_rows);
	if (total->push + total->ext_push != ran + total->left)
		ws_refuse(decoder,
			  "\"verdict\" is ok, but \"total\" has %llu tasks queued and %llu run",
			  total->push + total->ext_push, ran);
}

void ws_check_run(struct ws_decoder *decoder, const struct ws_outcome *run, const json_t *json)
{
	const struct ws_record *record = run->record;

	decoder->within = NULL;
	check(decoder, json, WS_KIND_TEXT, "model barrier step queue_sha256 queue_flags");
	check(decoder, json, WS_KIND_LIST, "unchecked");
	check(decoder, json, WS_KIND_WHOLE, "variant copy graph_depth work_ns span_ns");
	check(decoder, json, WS_KIND_FLAG, "disturbed unaccounted");
	check(decoder, json, WS_KIND_POSITIVE,
	      "speedup_bound speedup_in_best_order speedup_if_free speedup_expected");
	check(decoder, json, WS_KIND_OBJECT, "expected");
	check(decoder, json, WS_KIND_MAP, "unknown");
	ws_check_lines(decoder, json, "lines");
	ws_check_lines(decoder, json, "line_groups");
	if (decoder->failed || record->verdict != WS_VERDICT_OK)
		return;
	if (record->state != WS_STATE_DONE)
		ws_refuse(decoder, "\"verdict\" is ok, but \"state\" is %s",
			  ws_state_name(record->state));
	if (!record->rounds)
		ws_refuse(decoder, "\"verdict\" is ok, but \"rounds_done\" is 0");
	for (u32 i = 0; i < record->nr_answers; i++) {
		const struct ws_answer *answer = &record->answers[i];

		if (answer->value != WS_UNKNOWN && answer->expected != WS_UNKNOWN &&
		    answer->value != answer->expected)
			ws_refuse(decoder,
				  "\"verdict\" is ok, but \"%s\" is %llu in %s and %llu in %s",
				  answer->name, answer->value, "\"answer\"", answer->expected,
				  "\"expected\"");
	}
	check_tasks(decoder, run);
}
