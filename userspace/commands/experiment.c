// SPDX-License-Identifier: GPL-2.0
/* What wsbench run and wsbench replay share: their options, and showing their result. */
#include <unistd.h>

#include "commands/experiment.h"
#include "view/progress.h"
#include "view/view.h"

int ws_args_experiment(const struct ws_args *args, int first, struct ws_experiment_request *request)
{
	int status;

	*request = (struct ws_experiment_request){
		.backend = ws_args_backend(args, 0),
		.parameters = args->operands + first,
		.runs = WS_UNKNOWN,
		.warmup = WS_UNKNOWN,
		.baseline = ws_args_baseline(args),
		.output = ws_args_get(args, &ws_option_output),
		.progress = ws_progress_show,
	};
	status = ws_args_number(args, &ws_option_runs, 1, WS_MAX_RUNS, &request->runs);
	return status ?: ws_args_number(args, &ws_option_warmup, 0, WS_MAX_RUNS, &request->warmup);
}

static bool summarizes(const struct ws_format *format)
{
	return format->print == ws_print_table || format->print == ws_print_markdown;
}

int ws_show_experiment(struct ws_result *result, const struct ws_format *format,
		       const struct ws_experiment_request *request)
{
	struct ws_view view = { .result = result, .baseline = request->baseline, .out = stdout };
	int status = result && result->nr_runs ? format->print(&view) : WS_EXIT_FAILED;

	if (status == WS_EXIT_USAGE && view.baseline) {
		/* The experiment stopped before the baseline had run. */
		view.baseline = NULL;
		format->print(&view);
	}

	/* Someone at a terminal may expect to look at the runs behind a summary later. */
	if (result && result->nr_runs > 1 && !request->output && summarizes(format) &&
	    isatty(STDERR_FILENO))
		ws_note("these %zu runs were not saved; -o FILE saves them", result->nr_runs);
	status = status ?: ws_result_status(result);
	ws_result_free(result);
	return status;
}
