// SPDX-License-Identifier: GPL-2.0
/* wsbench trace: one run's timeline, as Chrome trace JSON. */
#include "commands/table.h"
#include "experiment/trace.h"
#include "view/trace.h"

static const struct ws_option output_option = {
	"output", 'o', "FILE", "write the trace here instead of to standard output"
};

static int trace_command(const struct ws_args *args)
{
	struct ws_trace_request request = { .output = ws_args_get(args, &output_option) ?: "-" };
	struct ws_trace trace;
	int status;

	status = ws_args_config(args, 0, &request.config);
	if (status)
		return status;
	request.backend = ws_args_backend(args, request.config.memory);
	status = ws_run_trace(&request, &trace);
	if (status)
		return status;
	status = ws_print_trace(trace.output.out, trace.backend, trace.model, trace.record);
	json_decref(trace.model);
	ws_record_free(trace.record);
	return ws_atomic_file_commit(&trace.output) ?: status;
}

static const struct ws_usage usage = {
	.name = "trace",
	.operands = "[NAME=VALUE...]",
	.summary = "run once and write each worker's timeline, for Perfetto",
	.details = "The trace is Chrome trace JSON. timeline= bounds each thread's entries; by\n"
		   "default the threads share 256k.",
	.options = { &output_option, &ws_option_backend, &ws_option_machine, &ws_option_graph,
		     &ws_option_columns, &ws_option_root },
	.takes_parameters = true,
};

const struct ws_command ws_trace_command = {
	.usage = &usage,
	.run = trace_command,
};
