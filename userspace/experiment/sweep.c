// SPDX-License-Identifier: GPL-2.0
/* A plan from the command line: every combination of the values that -L lists. */
#include <stdlib.h>

#include "experiment/plan.h"
#include "util/json.h"
#include "util/words.h"

#define DEFAULT_SWEEP_RUNS 10

const struct ws_option ws_option_list = {
	.name = "list",
	.letter = 'L',
	.value = "NAME=A,B",
	.help = "run each value, in every combination with other lists; \\, is a literal comma",
};

/* Cut the next value from *@rest, in place. *@rest is NULL after the last. */
static char *next_value(char **rest)
{
	char *value = *rest, *from = value, *to = value;

	for (; *from && *from != ','; from++) {
		from += from[0] == '\\' && from[1] == ',';
		*to++ = *from;
	}
	*rest = *from ? from + 1 : NULL;
	*to = '\0';
	return value;
}

static bool is_swept(const json_t *sweep, const char *name)
{
	const json_t *axis;
	size_t i;

	json_array_foreach(sweep, i, axis)
		if (!strcmp(ws_json_string(axis, "name"), name))
			return true;
	return false;
}

static int add_values(json_t *values, const char *name, char *rest)
{
	struct ws_config scratch;
	struct ws_error error;

	ws_config_init(&scratch);
	while (rest) {
		const char *value = next_value(&rest);

		if (ws_param_give(&scratch, name, value, &error))
			return ws_complain(WS_EXIT_USAGE, "%s", error.text);
		ws_json_append(values, ws_json_text(value));
	}
	return WS_EXIT_OK;
}

/* Add { "name": NAME, "values": [ A, B ] } to @sweep. */
static int add_axis(json_t *sweep, const char *list, const struct ws_args *args)
{
	char *name = ws_need(strdup(list)), *rest = strchr(name, '=');
	json_t *values = ws_need(json_array());
	int status = WS_EXIT_OK;

	if (!rest || rest == name) {
		status = ws_complain(WS_EXIT_USAGE, "-L %s: must be NAME=A,B", list);
		goto out;
	}
	*rest++ = '\0';
	if (is_swept(sweep, ws_lower(name)))
		status = ws_complain(WS_EXIT_USAGE, "-L %s: give all values of %s in one list",
				     list, name);
	for (int i = 0; i < args->nr_operands && !status; i++)
		if (!strncasecmp(args->operands[i], list, rest - name))
			status = ws_complain(WS_EXIT_USAGE, "%s and -L %s: give only one of them",
					     args->operands[i], list);
	if (!status)
		status = add_values(values, name, rest);
	if (!status)
		ws_json_append(sweep, json_pack("{sssO}", "name", name, "values", values));
out:
	json_decref(values);
	free(name);
	return status;
}

/* Combination @index of @count, in which the last list changes fastest. */
static int add_combination(struct ws_plan *plan, const struct ws_config *base, const json_t *sweep,
			   size_t index, size_t count)
{
	struct ws_trial trial = { .config = *base, .label = ws_need(strdup("")) };
	struct ws_error error;
	const json_t *axis;
	size_t i;

	json_array_foreach(sweep, i, axis) {
		const json_t *values = json_object_get(axis, "values");
		const char *name = ws_json_string(axis, "name"), *value;

		count /= json_array_size(values);
		value = json_string_value(json_array_get(values, index / count));
		index %= count;
		ws_append(&trial.label, " ", "%s=%s", name, value);
		if (ws_param_give(&trial.config, name, value, &error)) {
			free(trial.label);
			return ws_complain(WS_EXIT_USAGE, "%s", error.text);
		}
	}
	ws_plan_add(plan, &trial);
	return WS_EXIT_OK;
}

/* A value listed twice asks for same against same, so its runs must stay apart. */
static void number_copies(struct ws_plan *plan)
{
	json_t *seen = ws_need(json_object());

	for (struct ws_trial *trial = plan->trials; trial < plan->trials + plan->count; trial++) {
		trial->copy = json_integer_value(json_object_get(seen, trial->label)) + 1;
		ws_json_set(seen, trial->label, json_integer(trial->copy));
	}
	for (size_t i = 0; json_object_size(seen) == plan->count && i < plan->count; i++)
		plan->trials[i].copy = 0;
	json_decref(seen);
}

int ws_plan_sweep(struct ws_plan *plan, const struct ws_args *args)
{
	json_t *sweep = ws_need(json_array());
	int status = WS_EXIT_OK;
	struct ws_config base;
	const char *list;
	size_t count = 1;

	*plan = (struct ws_plan){ .runs = 1, .warmup = WS_UNKNOWN };
	plan->experiment = ws_need(json_pack("{so}", "sweep", sweep));
	for (int i = 0; (list = ws_args_nth(args, &ws_option_list, i)); i++) {
		status = add_axis(sweep, list, args);
		if (status)
			return status;
		count *= json_array_size(json_object_get(json_array_get(sweep, i), "values"));
		if (count > WS_MAX_VARIANTS)
			return ws_complain(WS_EXIT_USAGE,
					   "-L: more than %d combinations; list fewer values",
					   WS_MAX_VARIANTS);
		plan->runs = DEFAULT_SWEEP_RUNS;
	}

	status = ws_args_config(args, 0, &base);
	for (size_t i = 0; i < count && !status; i++)
		status = add_combination(plan, &base, sweep, i, count);
	number_copies(plan);
	return status ?: ws_plan_finish(plan, args, 0);
}
