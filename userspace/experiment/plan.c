// SPDX-License-Identifier: GPL-2.0
/* What sweeps and replays share: building a plan, and checking it against a backend. */
#include "experiment/experiment.h"
#include "util/json.h"
#include "workloads/table.h"

bool ws_is_workload_key(const char *name)
{
	for (u32 i = 0; !ws_param_find(name) && i < WS_NR_WORKLOADS; i++) {
		const struct ws_workload *workload = ws_workloads[i];

		for (const struct ws_form *form = workload->forms;
		     form < workload->forms + workload->nr_forms; form++) {
			for (u32 key = 0; key < form->nr_keys; key++)
				if (!strcmp(form->keys[key].name, name))
					return true;
		}
	}
	return false;
}

int ws_set_parameter(struct ws_config *config, const char *word)
{
	const char *equals = strchr(word, '=');
	struct ws_error error;
	char *name __free(free) = NULL;
	int err;

	if (!equals || equals == word)
		return ws_complain(WS_EXIT_USAGE, "%s: a parameter is written NAME=VALUE", word);
	name = ws_need(strndup(word, equals - word));
	if (!strcasecmp(name, WS_BACKEND_AXIS))
		err = ws_fail(&error, -EINVAL, "%s: write --backend %s, or -L backend=kernel,user",
			      word, equals + 1);
	else if (ws_is_workload_key(name))
		err = ws_fail(&error, -EINVAL,
			      "%s: that is a workload's key; add :%s to workload=", word, word);
	else if (ws_is_several_values(name, equals + 1))
		err = ws_fail(&error, -EINVAL, "%s: that is a sweep; write wsbench run -L %s", word,
			      word);
	else
		err = ws_param_give(config, name, equals + 1, &error);
	return err ? ws_complain(WS_EXIT_USAGE, "%s", error.text) : WS_EXIT_OK;
}

void ws_plan_add(struct ws_plan *plan, const struct ws_planned_variant *variant)
{
	ws_grow(plan->variants, plan->count);
	plan->variants[plan->count++] = *variant;
}

void ws_plan_free(struct ws_plan *plan)
{
	for (size_t i = 0; i < plan->count; i++)
		json_decref(plan->variants[i].task_bounds);
	free(plan->variants);
	json_decref(plan->experiment);
}

int ws_plan_finish(struct ws_plan *plan, const struct ws_experiment_request *request)
{
	const char *graph = request->backend.graph.path;
	const char *columns = request->backend.graph.columns;
	json_t *parameters = json_object_get(plan->experiment, "parameters");

	if (request->runs != WS_UNKNOWN)
		plan->runs = request->runs;
	if (request->warmup != WS_UNKNOWN)
		plan->warmup = request->warmup;
	if (plan->warmup == WS_UNKNOWN)
		plan->warmup = plan->runs > 1 || plan->count > 1;
	if (plan->count * (plan->runs + plan->warmup) > 2 * WS_MAX_RUNS)
		return ws_complain(WS_EXIT_USAGE,
				   "%zu variants, %llu times each, are too many runs: at most %d",
				   plan->count, plan->runs + plan->warmup, 2 * WS_MAX_RUNS);

	if (!json_is_array(parameters)) {
		parameters = json_array();
		ws_json_set(plan->experiment, "parameters", parameters);
	}
	for (char *const *word = request->parameters; *word; word++)
		ws_json_append(parameters, ws_json_text(*word));
	ws_json_set(plan->experiment, "skipped", json_array());
	ws_json_set(plan->experiment, "runs", ws_json_count(plan->runs));
	ws_json_set(plan->experiment, "warmup", ws_json_count(plan->warmup));
	if (graph)
		ws_json_set(plan->experiment, request->backend.graph.has_tasks ? "tasks" : "graph",
			    ws_json_text(graph));
	if (columns)
		ws_json_set(plan->experiment, "columns", ws_json_text(columns));
	return WS_EXIT_OK;
}

/* Resolve @config and return it as a new string, or NULL if the backend refuses it. */
static char *resolve_to_text(const struct ws_config *config, const struct ws_backend *backend,
			     struct ws_error *error)
{
	struct ws_config resolved = *config;
	struct ws_text text = ws_text_in(NULL, 0);
	size_t size;

	if (ws_backend_resolve(backend, &resolved, error))
		return NULL;
	ws_config_print(&resolved, &text);
	size = text.length + 1;
	text = ws_text_in(ws_need(malloc(size)), size);
	ws_config_print(&resolved, &text);
	return text.buffer;
}

/*
 * Refuse a variant that the backend cannot run, or that repeats an earlier one. @seen maps
 * each resolved configuration to the label of the first variant that had it.
 */
static int __must_check admit(const struct ws_planned_variant *variant, json_t *seen,
			      struct ws_error *error)
{
	char *key __free(free) = resolve_to_text(&variant->config, variant->backend, error);
	const char *twin;

	if (!key)
		return -EINVAL;
	ws_append(&key, " ", "%s %llu", ws_backend_name(variant->backend), variant->copy);
	twin = ws_json_string(seen, key);
	if (twin)
		return ws_fail(error, -EEXIST, "it is the same run as %s", twin);
	ws_json_set(seen, key, ws_json_text(variant->label));
	return 0;
}

void ws_plan_note_skipped(struct ws_plan *plan, const struct ws_planned_variant *variant)
{
	ws_json_append(json_object_get(plan->experiment, "skipped"), ws_json_text(variant->label));
}

int ws_plan_prune(struct ws_plan *plan)
{
	json_auto_t *seen = ws_need(json_object());
	size_t planned = plan->count;
	struct ws_error error;

	plan->count = 0;
	for (struct ws_planned_variant *variant = plan->variants;
	     variant < plan->variants + planned; variant++) {
		if (!admit(variant, seen, &error)) {
			plan->variants[plan->count++] = *variant;
			continue;
		}
		if (planned > 1)
			ws_note("skipping %s: %s", variant->label, error.text);
		else
			ws_note("%s", error.text);
		ws_plan_note_skipped(plan, variant);
	}
	if (!plan->count && planned > 1)
		ws_note("nothing is left to run");
	return plan->count ? WS_EXIT_OK : WS_EXIT_USAGE;
}

/* Apply a baseline's @words to @variant. Set *@elsewhere if they name another backend. */
static int apply_baseline(struct ws_planned_variant *variant, const char *words, bool *elsewhere)
{
	char *copy __free(free) = ws_need(strdup(words)), *rest = copy, *word;
	const size_t length = strlen(WS_BACKEND_AXIS "=");
	struct ws_error error;
	int err = 0;

	while (!err && (word = strtok_r(rest, " ", &rest))) {
		if (!strncasecmp(word, WS_BACKEND_AXIS "=", length))
			*elsewhere |= strcasecmp(word + length, ws_backend_name(variant->backend));
		else
			err = ws_config_apply(&variant->config, word, &error);
	}
	return err ? ws_complain(WS_EXIT_USAGE, "--baseline %s", error.text) : WS_EXIT_OK;
}

/* A variant matches the baseline if applying the words to it changes nothing. */
int ws_plan_check_baseline(const struct ws_plan *plan, const char *words)
{
	for (size_t i = 0; i < plan->count; i++) {
		struct ws_planned_variant changed = plan->variants[i];
		char *before __free(free) = NULL, *after __free(free) = NULL;
		struct ws_error error;
		bool elsewhere = false;

		if (apply_baseline(&changed, words, &elsewhere))
			return WS_EXIT_USAGE;
		before = resolve_to_text(&plan->variants[i].config, changed.backend, &error);
		after = resolve_to_text(&changed.config, changed.backend, &error);
		if (!elsewhere && before && after && !strcmp(before, after))
			return WS_EXIT_OK;
	}
	return ws_complain(WS_EXIT_USAGE,
			   "--baseline %s: no variant has that; name a value that -L lists", words);
}
