// SPDX-License-Identifier: GPL-2.0
/* wsbench replay: run a saved experiment again. */
#include <limits.h>

#include "commands/table.h"
#include "experiment/plan.h"
#include "util/input.h"

static int replay_command(const struct ws_args *args)
{
	const char *backend = ws_args_get(args, &ws_option_backend);
	struct ws_plan plan = {};
	struct ws_result *saved;
	int status;

	status = ws_args_expect(args, 1, INT_MAX);
	if (!status)
		status = ws_result_load(&saved, args->operands[0]);
	if (status)
		return status;

	/* -o may name the saved result, but not the graph, which is read later. */
	ws_input_allow_replacing();
	if (json_is_true(json_object_get(saved->json, "cut_short")))
		ws_note("%s was cut short; only the variants that it has runs of are replayed",
			ws_input_name(args->operands[0]));
	status = ws_args_where(args, saved);
	if (!status)
		status = ws_plan_replay(&plan, args, saved);
	if (!status)
		status = ws_plan_run(&plan, args, backend ?: saved->runs[0]->backend);
	ws_plan_free(&plan);
	ws_result_free(saved);
	return status;
}

const struct ws_command ws_replay_command = {
	.name = "replay",
	.operands = "FILE [NAME=VALUE...]",
	.summary = "run a saved experiment again",
	.details =
		"It takes the file's variants, counts and backend; NAME=VALUE changes them all.\n"
		"Where the experiment left cpus or workers to the machine, so does the replay.",
	.options = { &ws_option_where, &ws_option_backend, &ws_option_runs, &ws_option_warmup,
		     &ws_option_graph, &ws_option_columns, &ws_option_baseline, &ws_option_output,
		     &ws_option_format },
	.run = replay_command,
};
