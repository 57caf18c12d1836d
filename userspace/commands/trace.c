// SPDX-License-Identifier: GPL-2.0
/* wsbench trace: one run's timeline, as Chrome trace JSON. */
#include "commands/table.h"
#include "util/file.h"
#include "view/reports.h"

/*
 * The threads share this many entries. Each becomes up to 130 bytes of JSON, and a
 * browser must hold them all.
 */
#define DEFAULT_ENTRIES (256 << 10)

WS_OWN_OPTION(output, "output", 'o', "FILE", "write the trace here instead of to standard output");

static int bound_timeline(const struct ws_backend *backend, struct ws_config *config)
{
	const bool given = ws_param_given(&ws_params[WS_PARAM_timeline], config);
	struct ws_config resolved = *config;
	struct ws_error error;
	u64 threads;

	if (given && !config->timeline)
		return ws_complain(WS_EXIT_USAGE,
				   "timeline=0: a trace needs entries; leave it out");
	if (given)
		return WS_EXIT_OK;
	if (ws_backend_resolve(backend, &resolved, &error))
		return ws_complain(WS_EXIT_USAGE, "%s", error.text);
	threads = resolved.workers + resolved.producers;
	return ws_set_parameter(config, ws_phrase("timeline=%llu", DEFAULT_ENTRIES / threads));
}

/* This closes @backend before it writes, as a pipe may wait for a reader. */
static int trace(struct ws_backend *backend, const struct ws_config *config,
		 struct ws_atomic_file *output)
{
	const char *name = ws_backend_name(backend);
	struct ws_record *record;
	int status = ws_backend_run(backend, config, &record);
	json_auto_t *description = status ? NULL : ws_backend_describe_run(backend);

	ws_backend_close(backend);
	if (status) {
		ws_atomic_file_discard(output);
		return status;
	}
	status = ws_print_trace(output->out, name, description, record);
	ws_record_free(record);
	return ws_atomic_file_commit(output) ?: status;
}

/* The output is opened before the run, so that a bad path costs no time. */
static int trace_command(const struct ws_args *args)
{
	const char *path = ws_args_get(args, &output_option) ?: "-";
	struct ws_backend *backend = NULL;
	struct ws_atomic_file output;
	struct ws_config config;
	int status = ws_args_config(args, 0, &config);
	const struct ws_backend_request request = ws_args_backend(args, config.memory);

	status = status ?: ws_backend_open(&backend, &request);
	status = status ?: bound_timeline(backend, &config);
	status = status ?: ws_atomic_file_open(&output, path, 0666);
	if (!status)
		return trace(backend, &config, &output);
	ws_backend_close(backend);
	return status;
}

const struct ws_command ws_trace_command = {
	.name = "trace",
	.operands = { "[NAME=VALUE...]", 0, INT_MAX },
	.summary = "run once and write each worker's timeline, for Perfetto",
	.details = "The trace is Chrome trace JSON. timeline= bounds each thread's entries; by\n"
		   "default the threads share 256k.",
	.options = { &output_option, &ws_option_backend, &ws_option_machine, &ws_option_barrier,
		     &ws_option_graph, &ws_option_tasks, &ws_option_columns, &ws_option_root },
	.takes_parameters = true,
	.run = trace_command,
};
