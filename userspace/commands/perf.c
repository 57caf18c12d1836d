// SPDX-License-Identifier: GPL-2.0
/* wsbench perf: one run under the real perf, which is enabled only while the workers are. */
#include <stdlib.h>

#include "commands/table.h"
#include "experiment/perf/watch.h"
#include "view/view.h"

static const struct ws_option on_option = {
	"on", 0, "WHAT", "threads (the default), or cpus: all that runs on the workers' CPUs"
};

static const struct ws_option module_option = {
	"module", 0, "FILE", "the wsbench.ko that is loaded, if it is neither here nor installed"
};

static const struct ws_option patience_option = {
	"patience", 0, "SECONDS", "how long to wait for perf to answer or to finish (30)"
};

static int read_options(struct ws_perf_request *request, const struct ws_args *args)
{
	const char *on = ws_args_get(args, &on_option) ?: "threads";
	u64 seconds = 30;
	bool record;
	int status;

	request->command = args->nr_operands ? args->operands[0] : "";
	record = !strcmp(request->command, "record");
	if (!record && strcmp(request->command, "stat") != 0)
		return ws_complain(WS_EXIT_USAGE,
				   "say which: wsbench perf stat, or wsbench perf record");

	request->on_cpus = !strcasecmp(on, "cpus");
	if (!request->on_cpus && strcasecmp(on, "threads"))
		return ws_complain(WS_EXIT_USAGE, "--on %s: must be threads or cpus", on);

	status = ws_args_number(args, &patience_option, 1, 86400, &seconds);
	request->patience_ns = seconds * NSEC_PER_SEC;
	request->program = getenv("PERF") ?: "perf";
	request->module = ws_args_get(args, &module_option);
	request->words = args->rest;
	return status ?: ws_perf_read_options(&request->options, record, args->rest, args->nr_rest);
}

static int perf_command(const struct ws_args *args)
{
	struct ws_view view = { .out = stdout };
	struct ws_perf_request request;
	const struct ws_format *format;
	struct ws_result *result;
	int status;

	status = read_options(&request, args) ?: ws_args_config(args, 1, &request.config);
	status = status ?: ws_args_format(args, &format);
	if (status)
		return status;
	request.backend = ws_args_backend(args, request.config.memory);
	status = ws_run_under_perf(&request, &result);
	if (!result)
		return status;
	view.result = result;
	status = format->print(&view) ?: ws_result_status(result);
	ws_result_free(result);
	return status;
}

static const struct ws_usage usage = {
	.name = "perf",
	.operands = "stat|record [NAME=VALUE...] [-- PERF OPTIONS]",
	.summary = "run once under perf stat or perf record, for the measured window only",
	.details = "perf record also keeps the module's symbols, and saves the layout beside its\n"
		   "data. The variable PERF names another perf than the one on the path.",
	.options = { &ws_option_backend, &on_option, &module_option, &patience_option,
		     &ws_option_graph, &ws_option_columns, &ws_option_root, &ws_option_format },
	.takes_parameters = true,
};

const struct ws_command ws_perf_command = {
	.usage = &usage,
	.takes_rest = true,
	.run = perf_command,
};
