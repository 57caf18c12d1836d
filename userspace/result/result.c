// SPDX-License-Identifier: GPL-2.0
/* A result in memory: choosing among its runs, what they come to, and the whole as JSON. */
#include "machine/machine.h"
#include "result/codec.h"

#define VALUES_LISTED 8

struct ws_result *ws_result_wrap(json_t *json)
{
	struct ws_result *result = ws_need(calloc(1, sizeof(*result)));

	result->json = json;
	result->shared = ws_need(json_object());
	result->machine = json_object_get(json, "machine");
	return result;
}

struct ws_result *ws_result_new(void)
{
	return ws_result_wrap(ws_need(json_pack("{siso}", "format", WS_RESULT_FORMAT, "machine",
						ws_machine_describe())));
}

void ws_result_free(struct ws_result *result)
{
	if (!result)
		return;
	for (size_t i = 0; i < result->nr_runs; i++)
		ws_outcome_free(result->runs[i]);
	free(result->runs);
	free(result->file);
	json_decref(result->shared);
	json_decref(result->json);
	free(result);
}

/* Refuse a condition that no run meets, and list the values that the runs do have. */
static int refuse_condition(const struct ws_result *result, const char *condition, const char *name)
{
	json_auto_t *seen = ws_need(json_object());
	char *list __free(free) = NULL;

	for (size_t i = 0; i < result->nr_runs && json_object_size(seen) < VALUES_LISTED; i++) {
		char *value __free(free) = ws_outcome_value(result->runs[i], name);

		if (value && !json_object_get(seen, value)) {
			ws_json_set(seen, value, json_null());
			ws_append(&list, ", ", "%s", value);
		}
	}
	if (!list)
		return ws_complain(WS_EXIT_USAGE, "--where %s: no run has a parameter '%s'",
				   condition, name);
	return ws_complain(WS_EXIT_USAGE, "--where %s: no run matches; they have %.255s%s",
			   condition, list, json_object_size(seen) == VALUES_LISTED ? ", ..." : "");
}

int ws_result_where(struct ws_result *result, const char *condition)
{
	const char *equals = strchr(condition, '=');
	char *name __free(free) = NULL;
	size_t first = 0, kept = 0;

	if (!equals)
		return ws_complain(WS_EXIT_USAGE, "--where %s: must be NAME=VALUE", condition);
	name = ws_need(strndup(condition, equals - condition));
	while (first < result->nr_runs &&
	       !ws_outcome_matches(result->runs[first], name, equals + 1))
		first++;
	if (first == result->nr_runs)
		return refuse_condition(result, condition, name);

	for (size_t i = 0; i < result->nr_runs; i++) {
		if (ws_outcome_matches(result->runs[i], name, equals + 1))
			result->runs[kept++] = result->runs[i];
		else
			ws_outcome_free(result->runs[i]);
	}
	result->nr_runs = kept;
	if (!strcasecmp(name, "step"))
		ws_result_take_header(result,
				      ws_find_step(result, ws_outcome_get(result->runs[0], name)));
	return WS_EXIT_OK;
}

/* Each run takes one line, because indenting every counter would double the file's size. */
bool ws_result_write(const struct ws_result *result, FILE *out)
{
	char *head __free(free) = ws_need(json_dumps(result->json, JSON_EMBED | JSON_ENSURE_ASCII));

	fprintf(out, "{%s, \"runs\": [", head);
	for (size_t i = 0; i < result->nr_runs && !ferror(out); i++) {
		fputs(i ? ",\n" : "\n", out);
		ws_outcome_write(result->runs[i], out);
	}
	fputs("\n]}\n", out);
	return !fflush(out) && !ferror(out);
}

int ws_result_status(const struct ws_result *result)
{
	for (size_t i = 0; i < result->nr_runs; i++) {
		u32 verdict = result->runs[i]->record->verdict;

		if (verdict == WS_VERDICT_FAILED || verdict == WS_VERDICT_ABORTED)
			return WS_EXIT_FAILED;
	}
	return WS_EXIT_OK;
}

const char *ws_outcome_why_unknown(const struct ws_outcome *run, const char *name)
{
	return ws_json_string(json_object_get(run->json, "unknown"), name) ?: "not in the file";
}

u32 ws_outcome_cpus(const struct ws_outcome *run)
{
	const struct ws_record *record = run->record;
	struct ws_cpu_set seen = {};
	u32 count = 0;

	for (u32 i = 0; i < record->nr_rows; i++) {
		u32 cpu = record->rows[i].place.cpu % WS_MAX_CPUS;

		count += !ws_cpu_set_has(&seen, cpu);
		ws_cpu_set_add(&seen, cpu);
	}
	return count;
}

char *ws_caveat_names(u32 set, const char *separator)
{
	char *names = NULL;

	ws_for_each_caveat(caveat, set)
		ws_append(&names, separator, "%s", ws_caveats[caveat].name);
	return names ?: ws_need(strdup(""));
}

/* A caveat that no record can show is a key in the JSON of the run, or of the result. */
static u32 saved_caveat(const json_t *json, enum ws_caveat caveat)
{
	return json_is_true(json_object_get(json, ws_caveats[caveat].name)) ? BIT(caveat) : 0;
}

u32 ws_run_caveats(const struct ws_outcome *run)
{
	return ws_record_caveats(run->record) | saved_caveat(run->json, WS_CAVEAT_UNACCOUNTED) |
	       (json_array_size(ws_outcome_unchecked(run)) ? BIT(WS_CAVEAT_UNCHECKED) : 0);
}

u32 ws_experiment_caveats(const struct ws_result *result)
{
	return saved_caveat(result->json, WS_CAVEAT_CUT_SHORT);
}

u32 ws_result_caveats(const struct ws_result *result)
{
	u32 set = ws_experiment_caveats(result);

	for (size_t i = 0; i < result->nr_runs; i++)
		set |= ws_run_caveats(result->runs[i]);
	return set;
}

size_t ws_runs_with_caveat(const struct ws_result *result, enum ws_caveat caveat)
{
	size_t count = 0;

	for (size_t i = 0; i < result->nr_runs; i++)
		count += !!(ws_run_caveats(result->runs[i]) & BIT(caveat));
	return count;
}
