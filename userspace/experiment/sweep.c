// SPDX-License-Identifier: GPL-2.0
/* Planning a sweep: one variant for each combination of the listed values. */
#include "custom/queue.h"
#include "experiment/experiment.h"
#include "util/json.h"

#define DEFAULT_SWEEP_RUNS 10

json_t *ws_sweep_values(const struct ws_sweep *sweep, const char *name)
{
	const json_t *axis;
	size_t i;

	json_array_foreach(sweep->axes, i, axis)
		if (!strcmp(ws_json_string(axis, "name"), name))
			return json_object_get(axis, "values");
	return NULL;
}

bool ws_is_several_values(const char *name, const char *value)
{
	const struct ws_param *param = ws_param_find(name);

	if (!param)
		return ws_is_workload_key(name) && strstr(value, "..");
	if (param == &ws_params[WS_PARAM_deque])
		return !strcasecmp(value, "all");
	/* Whoever writes seed=1..5 does not mean 1,2,4,5. */
	if (param == &ws_params[WS_PARAM_seed] || param == &ws_params[WS_PARAM_root])
		return false;
	return (param->kind == WS_PARAM_COUNT || param->kind == WS_PARAM_NUMBER) &&
	       strstr(value, "..");
}

static bool is_listed(const json_t *listed, const char *word)
{
	const json_t *value;
	size_t i;

	json_array_foreach(listed, i, value)
		if (!strcasecmp(json_string_value(value), word))
			return true;
	return false;
}

/* Add each built-in queue and each --queue that is not @listed by name. The default is first. */
static void add_designs(json_t *values, const json_t *listed)
{
	for (u32 i = 0; i < WS_MAX_DESIGNS && ws_designs[i]; i++) {
		const struct ws_custom_queue *own = ws_custom_queue(i);

		if ((i < WS_NR_DESIGNS || (own && own->source.path)) &&
		    !is_listed(listed, ws_designs[i]->name))
			ws_json_append(values, ws_json_text(ws_designs[i]->name));
	}
}

/* For the @range A..B, add A, the powers of two between, and B. */
static int add_range(json_t *values, const char *name, const char *range)
{
	const char *dots = strstr(range, "..");
	const struct ws_span start = { .at = range, .length = dots - range };
	u64 first, last;

	if (!ws_parse_count(start, &first) || !ws_parse_count(ws_span_of(dots + 2), &last) ||
	    !first || first > last)
		return ws_complain(WS_EXIT_USAGE, "-L %s=%s: a range must be A..B, %s", name, range,
				   "whole numbers with 1 <= A <= B");
	ws_json_append(values, json_sprintf("%llu", first));
	for (u64 power = 1; power && power < last; power *= 2)
		if (power > first)
			ws_json_append(values, json_sprintf("%llu", power));
	if (last > first)
		ws_json_append(values, json_sprintf("%llu", last));
	return WS_EXIT_OK;
}

int ws_sweep_add(struct ws_sweep *sweep, const char *name, const json_t *listed)
{
	json_t *values = ws_need(json_array()), *value;
	int status = WS_EXIT_OK;
	size_t i;

	json_array_foreach(listed, i, value) {
		const char *text = json_string_value(value);

		if (!ws_is_several_values(name, text))
			ws_json_append(values, json_incref(value));
		else if (!strcmp(name, "deque"))
			add_designs(values, listed);
		else
			status = status ?: add_range(values, name, text);
	}
	ws_json_append(sweep->axes,
		       json_pack("{soso}", "name", ws_json_text(name), "values", values));
	return status;
}

/* Replace each of @workloads by one for each value of the axis @key. */
static void multiply(json_t *workloads, const json_t *key)
{
	json_auto_t *before = ws_need(json_copy(workloads));
	const json_t *workload, *value;
	size_t i, j;

	json_array_clear(workloads);
	json_array_foreach(before, i, workload)
		json_array_foreach(json_object_get(key, "values"), j, value)
			ws_json_append(workloads,
				       json_sprintf("%s:%s=%s", json_string_value(workload),
						    ws_json_string(key, "name"),
						    json_string_value(value)));
}

/* Fold each axis of a key into the axis of workloads, or make it that axis if there is none. */
static int fold_keys(struct ws_sweep *sweep)
{
	const struct ws_param *param = &ws_params[WS_PARAM_workload];
	json_t *axis;

	for (size_t i = 0; (axis = json_array_get(sweep->axes, i));) {
		json_t *workloads = ws_sweep_values(sweep, "workload");
		const char *name = ws_json_string(axis, "name");

		if (!ws_is_workload_key(name)) {
			i++;
		} else if (workloads) {
			multiply(workloads, axis);
			json_array_remove(sweep->axes, i);
		} else if (ws_param_given(param, &sweep->base)) {
			char *base __free(free) = ws_param_text(param, &sweep->base);

			workloads = ws_need(json_pack("[o]", ws_json_text(base)));
			multiply(workloads, axis);
			ws_json_set(axis, "name", json_string("workload"));
			ws_json_set(axis, "values", workloads);
		} else {
			return ws_complain(WS_EXIT_USAGE,
					   "-L %s: that is a workload's key; give workload= too",
					   name);
		}
	}
	return WS_EXIT_OK;
}

/* Add combination number @index out of @count. The last axis changes fastest. */
static int add_combination(struct ws_plan *plan, const struct ws_sweep *sweep, size_t index,
			   size_t count)
{
	struct ws_planned_variant variant = { .config = sweep->base };
	char *label __free(free) = NULL;
	struct ws_error error;
	const json_t *axis;
	size_t i;

	json_array_foreach(sweep->axes, i, axis) {
		const json_t *values = json_object_get(axis, "values");
		const char *name = ws_json_string(axis, "name"), *value;

		count /= json_array_size(values);
		value = json_string_value(json_array_get(values, index / count));
		index %= count;
		ws_append(&label, " ", "%s=%s", name, value);
		if (strcmp(name, WS_BACKEND_AXIS) != 0) {
			if (ws_param_give(&variant.config, name, value, &error))
				return ws_complain(WS_EXIT_USAGE, "%s", error.text);
		} else if (!strcasecmp(value, "kernel") || !strcasecmp(value, "user")) {
			variant.backend_name = value;
		} else {
			return ws_complain(WS_EXIT_USAGE,
					   "-L backend=%s: must be kernel or user, %s", value,
					   "which share one machine");
		}
	}
	variant.label = ws_phrase("%s", label ?: "");
	ws_plan_add(plan, &variant);
	return WS_EXIT_OK;
}

/* Listing a value twice compares a variant with itself, so the copies must be told apart. */
static void number_copies(struct ws_plan *plan)
{
	json_auto_t *seen = ws_need(json_object());

	for (struct ws_planned_variant *variant = plan->variants;
	     variant < plan->variants + plan->count; variant++) {
		variant->copy = json_integer_value(json_object_get(seen, variant->label)) + 1;
		ws_json_set(seen, variant->label, json_integer(variant->copy));
	}
	for (size_t i = 0; json_object_size(seen) == plan->count && i < plan->count; i++)
		plan->variants[i].copy = 0;
}

int ws_run_sweep(const struct ws_experiment_request *request, struct ws_sweep *sweep,
		 struct ws_result **result)
{
	struct ws_plan plan = {
		.runs = json_array_size(sweep->axes) ? DEFAULT_SWEEP_RUNS : 1,
		.warmup = WS_UNKNOWN,
	};
	size_t count = 1, i;
	const json_t *axis;
	int status;

	json_array_foreach(sweep->axes, i, axis) {
		count *= json_array_size(json_object_get(axis, "values"));
		if (count > WS_MAX_VARIANTS)
			return ws_complain(WS_EXIT_USAGE,
					   "-L: more than %d combinations; list fewer values",
					   WS_MAX_VARIANTS);
	}
	status = fold_keys(sweep);
	for (i = 0; i < count && !status; i++)
		status = add_combination(&plan, sweep, i, count);
	number_copies(&plan);
	plan.experiment = ws_need(json_pack("{sO}", "sweep", sweep->axes));
	if (!status)
		status = ws_plan_finish(&plan, request) ?: ws_plan_run(&plan, request, result);
	ws_plan_free(&plan);
	return status;
}
