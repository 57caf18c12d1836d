// SPDX-License-Identifier: GPL-2.0
/*
 * A survey's result. It holds the runs of all its steps, each with the step's name. The header that
 * a step's runs had as a result of their own is kept in the list "survey".
 */
#include "result/codec.h"

const char *const ws_answer_kinds[WS_NR_ANSWER_KINDS] = { "best", "first", "scaling", "error",
							  "quoted" };

const json_t *ws_find_step(const struct ws_result *result, const char *name)
{
	const json_t *step;
	size_t i;

	json_array_foreach(ws_result_steps(result), i, step)
		if (name && !strcmp(ws_json_string(step, "name"), name))
			return step;
	return NULL;
}

/* A FILE.partial has no step's header, since it was begun before the first step. */
void ws_result_take_header(struct ws_result *result, const json_t *step)
{
	json_t *header = json_object_get(step, "result");

	if (json_is_object(json_object_get(header, "machine"))) {
		json_incref(header);
		json_decref(result->json);
		result->json = header;
		result->machine = json_object_get(header, "machine");
	}
}

struct ws_result ws_step_runs(const struct ws_result *result, const json_t *step)
{
	const char *own = ws_json_string(step, "name"), *other = ws_json_string(step, "against");
	struct ws_result part = { json_incref(result->json), result->machine };

	ws_result_take_header(&part, ws_find_step(result, other) ?: step);
	part.runs = ws_need(calloc(result->nr_runs + 1, sizeof(result->runs[0])));
	for (size_t i = 0; i < result->nr_runs; i++) {
		const char *name = ws_outcome_get(result->runs[i], "step") ?: "";

		if (!strcmp(name, own) || (other && !strcmp(name, other)))
			part.runs[part.nr_runs++] = result->runs[i];
	}
	return part;
}

void ws_step_runs_free(struct ws_result *part)
{
	json_decref(part->json);
	free(part->runs);
}

int ws_result_expect_one(const struct ws_result *result)
{
	const char *first = ws_outcome_get(result->runs[0], "step");

	for (size_t i = 1; first && i < result->nr_runs; i++)
		if (!ws_outcome_matches(result->runs[i], "step", first))
			return ws_complain(WS_EXIT_USAGE,
					   "a survey has many steps: choose one, as in %s%s",
					   "--where step=", first);
	return WS_EXIT_OK;
}
