// SPDX-License-Identifier: GPL-2.0
/* wsbench trace: one run's timeline, as Chrome trace JSON. */
#include <stdlib.h>

#include "backend/backend.h"
#include "commands/table.h"
#include "result/caveats.h"
#include "util/atomic_file.h"
#include "view/number.h"
#include "view/timeline.h"

/* Over all threads. A mark becomes up to 130 bytes of JSON, and a browser must hold them all. */
#define DEFAULT_ENTRIES (256 << 10)

static const struct ws_option output_option = {
	"output", 'o', "FILE", "write the trace here instead of to standard output"
};

static int bound_timeline(const struct ws_backend *backend, struct ws_config *config)
{
	struct ws_config resolved = *config;
	struct ws_error error;
	char marks[24];

	if (ws_param_given(ws_param_find("timeline"), config))
		return config->timeline ?
			       0 :
			       ws_complain(WS_EXIT_USAGE,
					   "timeline=0: a trace needs marks; leave it out");
	if (ws_backend_resolve(backend, &resolved, &error))
		return ws_complain(WS_EXIT_USAGE, "%s", error.text);
	snprintf(marks, sizeof(marks), "%llu",
		 DEFAULT_ENTRIES / (resolved.workers + resolved.producers));
	if (ws_config_set(config, "timeline", marks, &error))
		return ws_complain(WS_EXIT_USAGE, "%s", error.text);
	return 0;
}

static int write_trace(FILE *out, const char *backend, const struct ws_record *record)
{
	struct ws_result *result = ws_result_new();
	const struct ws_outcome *run = ws_result_add(result, backend, record);
	u64 first_ns;
	u32 full = ws_timeline_full(record, &first_ns);

	ws_print_timeline(out, run, record);
	ws_note("%s marks over %s on the %s backend%s", ws_format_count(record->nr_entries).text,
		ws_format_time(ws_real(record->elapsed_ns)).text, backend,
		run->emulated ? " (emulated CPU)" : "");
	ws_for_each_caveat(caveat, ws_run_caveats(run))
		ws_note("%s: %s", ws_caveat_name(caveat), ws_caveat_meaning(caveat));
	if (full)
		ws_note("%u of %u timelines end early, the first at %s: raise timeline=%llu", full,
			record->nr_rows, ws_format_time(ws_real(first_ns)).text,
			record->config.timeline);
	ws_result_free(result);
	if (record->verdict != WS_VERDICT_OK)
		return ws_complain(WS_EXIT_FAILED, "%s: %s", ws_verdict_name(record->verdict),
				   record->reason.text);
	return 0;
}

static int trace_run(struct ws_backend *backend, const struct ws_config *config, const char *path)
{
	struct ws_record *record = NULL;
	struct ws_atomic_file output;
	int status;

	status = ws_atomic_file_open(&output, path, 0666);
	if (status)
		return status;
	status = ws_backend_run(backend, config, &record);
	if (status) {
		ws_atomic_file_discard(&output);
		return status;
	}
	status = write_trace(output.out, ws_backend_name(backend), record);
	ws_record_free(record);
	return ws_atomic_file_commit(&output) ?: status;
}

static int run_trace(const struct ws_args *args)
{
	const char *path = ws_args_get(args, &output_option) ?: "-";
	struct ws_backend *backend = NULL;
	struct ws_config config;
	int status;

	status = ws_args_config(args, 0, &config) ?: ws_args_backend(args, &config, &backend);
	if (!status)
		status = bound_timeline(backend, &config) ?: trace_run(backend, &config, path);
	ws_backend_close(backend);
	return status;
}

const struct ws_command ws_trace_command = {
	.name = "trace",
	.operands = "[NAME=VALUE...]",
	.summary = "run once and write each worker's timeline, for Perfetto",
	.details = "The trace is Chrome trace JSON. timeline= bounds each thread's marks; by\n"
		   "default the threads share 256k.",
	.options = { &output_option, &ws_option_backend, &ws_option_graph, &ws_option_columns,
		     &ws_option_root },
	.takes_parameters = true,
	.run = run_trace,
};
