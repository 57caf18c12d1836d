// SPDX-License-Identifier: GPL-2.0
/* What wsbench run and wsbench replay share: their options, and showing their result. */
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

int ws_show_experiment(struct ws_result *result, const struct ws_format *format,
		       const char *baseline)
{
	struct ws_view view = { .result = result, .baseline = baseline, .out = stdout };
	int status = result && result->nr_runs ? format->print(&view) : WS_EXIT_FAILED;

	if (status == WS_EXIT_USAGE && baseline) {
		/* The experiment stopped before the baseline had run. */
		view.baseline = NULL;
		format->print(&view);
	}
	status = status ?: ws_result_status(result);
	ws_result_free(result);
	return status;
}
