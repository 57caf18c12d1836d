// SPDX-License-Identifier: GPL-2.0
/*
 * A plan from a saved result. It takes the parameters that the runs really had,
 * so a default that has changed since does not change the experiment.
 */
#include <math.h>

#include "custom/queue.h"
#include "experiment/experiment.h"
#include "stats/compare.h"
#include "util/json.h"

/* Whether the user set the parameter @name. If the file does not say, assume so. */
static bool was_chosen(const json_t *experiment, const char *name)
{
	size_t length = strlen(name), i;
	bool chosen = !json_is_object(experiment);
	const json_t *item;

	json_array_foreach(json_object_get(experiment, "sweep"), i, item)
		chosen |= !strcmp(ws_json_string(item, "name") ?: "", name);
	json_array_foreach(json_object_get(experiment, "parameters"), i, item) {
		const char *word = json_string_value(item) ?: "";

		if (!strncasecmp(word, name, length) && word[length] == '=')
			chosen = strcasecmp(word + length, "=auto") != 0;
	}
	return chosen;
}

/*
 * If the user left the CPUs or the workers to the machine, they come from the machine that
 * replays, not from the file.
 */
static bool follows_machine(const json_t *experiment, const char *name)
{
	return (!strcmp(name, "cpus") || !strcmp(name, "workers")) && !was_chosen(experiment, name);
}

/* A result file never causes anything to be compiled, so the user must supply the same queue. */
static int find_queue(const struct ws_outcome *run, const char *path, char *const *parameters,
		      const char **deque)
{
	const char *hash = ws_json_string(run->json, "queue_sha256");
	const char *flags = ws_json_string(run->json, "queue_flags");
	const struct ws_custom_queue *queue;

	*deque = ws_outcome_get(run, "deque");
	if (!hash || !*deque)
		return WS_EXIT_OK;
	for (char *const *word = parameters; *word; word++) {
		if (!strncasecmp(*word, "deque=", strlen("deque="))) {
			*deque = "auto";
			return WS_EXIT_OK;
		}
	}
	/* A run that has no queue_flags was saved with the hash of its main file alone. */
	queue = ws_custom_find(hash, *deque, !flags);
	if (!queue)
		return ws_complain(
			WS_EXIT_USAGE,
			"%s ran the queue %s: add --queue with the same files%s%s; %s %s", path,
			*deque, flags && *flags ? ", and --queue-flags " : "", flags ?: "",
			"their hash is", hash);
	*deque = queue->name;
	return WS_EXIT_OK;
}

static int add_variant(struct ws_plan *plan, const struct ws_experiment_request *request,
		       const char *path, const struct ws_variants *set,
		       const struct ws_variant *variant)
{
	char *const *parameters = request->parameters;
	const json_t *experiment = json_object_get(set->result->json, "experiment");
	const struct ws_outcome *run = variant->runs[0];
	struct ws_planned_variant planned = {
		.copy = llround(json_number_value(json_object_get(run->json, "copy"))),
		.graph_hash = run->record->graph_hash,
	};
	struct ws_error error;
	const char *deque;

	if (find_queue(run, path, parameters, &deque))
		return WS_EXIT_USAGE;
	ws_config_init(&planned.config);
	for (const struct ws_setting *at = run->settings; at < run->settings + run->nr_settings;
	     at++)
		if (!follows_machine(experiment, at->name) &&
		    ws_config_set(&planned.config, at->name,
				  strcmp(at->name, "deque") ? at->value : deque, &error))
			return ws_complain(WS_EXIT_USAGE, "%s cannot be replayed: %s", path,
					   error.text);
	for (char *const *word = parameters; *word; word++)
		if (ws_set_parameter(&planned.config, *word))
			return WS_EXIT_USAGE;

	if (!request->backend.name && !ws_simulator_option(&request->backend))
		planned.backend_name = run->backend;
	planned.label = variant->label;
	ws_plan_add(plan, &planned);
	plan->runs = max_t(u64, plan->runs, variant->nr_runs);
	return WS_EXIT_OK;
}

static void read_count(const json_t *experiment, const char *key, u64 least, u64 *count)
{
	const u64 saved = ws_json_count_at(experiment, key);

	if (saved >= least && saved <= WS_MAX_RUNS)
		*count = saved;
}

int ws_run_replay(const struct ws_experiment_request *request, const struct ws_result *saved,
		  const char *path, struct ws_result **result)
{
	const json_t *experiment = json_object_get(saved->json, "experiment");
	struct ws_experiment_request replay = *request;
	struct ws_plan plan = { .warmup = WS_UNKNOWN };
	int status = WS_EXIT_OK;
	struct ws_variants set;

	replay.backend.model = json_object_get(saved->json, "model");
	plan.experiment = ws_need(json_is_object(experiment) ? json_deep_copy(experiment) :
							       json_object());

	ws_variants_init(&set, saved);
	ws_for_each_variant(variant, &set) {
		const struct ws_record *record = variant->runs[0]->record;
		const bool tasks = record->flags & WS_RECORD_SYNTHETIC;
		const char *option = tasks ? "tasks" : "graph";

		if (!status && record->graph_hash && !request->backend.graph.path)
			status = ws_complain(WS_EXIT_USAGE, "%s %s graph: add --%s %s", path,
					     tasks ? "ran a task" : "marked a", option,
					     ws_json_string(experiment, option) ?: "FILE");
		status = status ?: add_variant(&plan, request, path, &set, variant);
	}
	ws_variants_free(&set);

	/*
	 * An experiment that was cut short may lack some variants. Each pass runs every
	 * variant once, so all are present if any has a second run and none was skipped.
	 */
	plan.lacks_variants = ws_experiment_caveats(saved) & BIT(WS_CAVEAT_CUT_SHORT) &&
			      json_array_size(json_object_get(experiment, "sweep")) &&
			      (plan.runs == 1 ||
			       json_array_size(json_object_get(experiment, "skipped")));
	read_count(experiment, "runs", 1, &plan.runs);
	read_count(experiment, "warmup", 0, &plan.warmup);
	status = status ?: ws_plan_finish(&plan, &replay);
	status = status ?: ws_plan_run(&plan, &replay, result);
	ws_plan_free(&plan);
	return status;
}
