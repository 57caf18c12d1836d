// SPDX-License-Identifier: GPL-2.0
/* Planning a sweep: one variant for each combination of the listed values. */
#include <stdlib.h>

#include "experiment/plan.h"
#include "util/json.h"
#include "util/words.h"

#define DEFAULT_SWEEP_RUNS 10

/* The sweep as a result file records it: [ { "name": NAME, "values": [ A, B ] } ]. */
static json_t *describe_sweep(const struct ws_sweep *sweep)
{
	json_t *axes = ws_need(json_array());

	for (size_t i = 0; i < sweep->nr_axes; i++) {
		const struct ws_axis *axis = &sweep->axes[i];
		json_t *values = ws_need(json_array());

		for (size_t j = 0; j < axis->count; j++)
			ws_json_append(values, ws_json_text(axis->values[j]));
		ws_json_append(axes, json_pack("{ssso}", "name", axis->name, "values", values));
	}
	return axes;
}

/* Add combination number @index out of @count. The last axis changes fastest. */
static int add_combination(struct ws_plan *plan, const struct ws_sweep *sweep, size_t index,
			   size_t count)
{
	struct ws_planned_variant variant = { .config = sweep->base, .label = ws_need(strdup("")) };
	struct ws_error error;

	for (size_t i = 0; i < sweep->nr_axes; i++) {
		const struct ws_axis *axis = &sweep->axes[i];
		const char *value;

		count /= axis->count;
		value = axis->values[index / count];
		index %= count;
		ws_append(&variant.label, " ", "%s=%s", axis->name, value);
		if (!strcmp(axis->name, WS_BACKEND_AXIS)) {
			variant.backend_name = value;
		} else if (ws_param_give(&variant.config, axis->name, value, &error)) {
			free(variant.label);
			return ws_complain(WS_EXIT_USAGE, "%s", error.text);
		}
	}
	ws_plan_add(plan, &variant);
	return WS_EXIT_OK;
}

/* Listing a value twice compares a variant with itself, so the copies must be told apart. */
static void number_copies(struct ws_plan *plan)
{
	json_t *seen = ws_need(json_object());

	for (struct ws_planned_variant *variant = plan->variants;
	     variant < plan->variants + plan->count; variant++) {
		variant->copy = json_integer_value(json_object_get(seen, variant->label)) + 1;
		ws_json_set(seen, variant->label, json_integer(variant->copy));
	}
	for (size_t i = 0; json_object_size(seen) == plan->count && i < plan->count; i++)
		plan->variants[i].copy = 0;
	json_decref(seen);
}

int ws_run_sweep(const struct ws_experiment_request *request, const struct ws_sweep *sweep,
		 struct ws_result **result)
{
	struct ws_plan plan = {
		.runs = sweep->nr_axes ? DEFAULT_SWEEP_RUNS : 1,
		.warmup = WS_UNKNOWN,
		.experiment = ws_need(json_pack("{so}", "sweep", describe_sweep(sweep))),
	};
	int status = WS_EXIT_OK;
	size_t count = 1;

	*result = NULL;
	for (size_t i = 0; i < sweep->nr_axes; i++)
		count *= sweep->axes[i].count;
	for (size_t i = 0; i < count && !status; i++)
		status = add_combination(&plan, sweep, i, count);
	number_copies(&plan);
	if (!status)
		status = ws_plan_finish(&plan, request) ?: ws_plan_run(&plan, request, result);
	ws_plan_free(&plan);
	return status;
}
