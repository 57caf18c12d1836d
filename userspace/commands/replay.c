// SPDX-License-Identifier: GPL-2.0
/* wsbench replay: run a saved experiment again. */
#include "commands/table.h"
#include "util/file.h"

static int replay_command(const struct ws_args *args)
{
	struct ws_experiment_request request;
	struct ws_result *saved, *result = NULL;
	char *queues __free(free) = NULL;
	int status;

	status = ws_result_load(&saved, args->operands[0]);
	if (status)
		return status;

	/* -o may name the saved result, but not the graph, which is read later. */
	ws_input_allow_replacing();
	if (json_is_true(json_object_get(saved->json, "cut_short")))
		ws_note("%s was cut short; only the variants that it has runs of are replayed",
			ws_input_name(args->operands[0]));
	status = ws_args_queues(args, &queues) ?: ws_args_where(args, saved);
	status = status ?: ws_result_expect_one(saved);
	status = status ?: ws_args_experiment(args, 1, &request);
	status = status ?: ws_run_replay(&request, saved, args->operands[0], &result);
	ws_result_free(saved);
	return ws_args_conclude(args, status, result);
}

const struct ws_command ws_replay_command = {
	.name = "replay",
	.operands = { "FILE [NAME=VALUE...]", 1, INT_MAX },
	.summary = "run a saved experiment again",
	.details =
		"It takes the file's variants, counts and backend; NAME=VALUE changes them all.\n"
		"Where the experiment left cpus or workers to the machine, so does the replay.",
	.options = { &ws_option_where, &ws_option_backend, &ws_option_machine, &ws_option_barrier,
		     &ws_option_queue, &ws_option_queue_flags, &ws_option_runs, &ws_option_warmup,
		     &ws_option_graph, &ws_option_tasks, &ws_option_columns, &ws_option_baseline,
		     &ws_option_output, &ws_option_format },
	.run = replay_command,
};
