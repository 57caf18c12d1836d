// SPDX-License-Identifier: GPL-2.0
/* wsbench run: run a configuration, save its runs as they end, and print the result. */
#include <stdlib.h>

#include "backend/backend.h"
#include "commands/table.h"
#include "util/interrupt.h"
#include "view/view.h"

#define MAX_RUNS 1000000

static int repeat(struct ws_backend *backend, const struct ws_config *config, u64 runs,
		  struct ws_result *result, struct ws_saver *saver)
{
	struct ws_record *record;
	struct ws_outcome *run;
	int status = WS_EXIT_OK;

	while (!status && result->nr_runs < runs && !ws_interrupted()) {
		status = ws_backend_run(backend, config, &record);
		if (status)
			break;
		run = ws_result_add(result, ws_backend_name(backend), record);
		ws_record_free(record);
		status = ws_saver_append(saver, run);
	}
	return status;
}

static int run_command(const struct ws_args *args)
{
	struct ws_view view = { .out = stdout };
	const struct ws_format *format;
	struct ws_backend *backend;
	struct ws_result *result;
	struct ws_config config;
	struct ws_saver *saver;
	int status, closed, shown;
	u64 runs = 1;

	status = ws_args_config(args, 0, &config);
	if (!status)
		status = ws_args_number(args, &ws_option_runs, 1, MAX_RUNS, &runs);
	if (!status)
		status = ws_args_format(args, &format);
	if (!status)
		status = ws_args_backend(args, &backend);
	if (status)
		return status;

	result = ws_result_new();
	status = ws_saver_open(&saver, ws_args_get(args, &ws_option_output), result);
	if (!status)
		status = repeat(backend, &config, runs, result, saver);
	ws_backend_close(backend);
	closed = ws_saver_close(saver, result);

	view.result = result;
	shown = result->nr_runs ? format->print(&view) : WS_EXIT_OK;
	if (!status)
		status = closed ?: shown;
	if (!status)
		status = result->nr_runs < runs ? WS_EXIT_FAILED : ws_result_status(result);
	ws_result_free(result);
	return status;
}

const struct ws_command ws_run_command = {
	.name = "run",
	.operands = "[NAME=VALUE...]",
	.summary = "run a workload and print its counters",
	.options = { &ws_option_backend, &ws_option_runs, &ws_option_graph, &ws_option_root,
		     &ws_option_output, &ws_option_format },
	.takes_parameters = true,
	.run = run_command,
};
