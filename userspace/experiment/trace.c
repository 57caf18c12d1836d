// SPDX-License-Identifier: GPL-2.0
/* One run that records each thread's timeline. */
#include "experiment/trace.h"

/*
 * The threads share this many entries. Each becomes up to 130 bytes of JSON, and a
 * browser must hold them all.
 */
#define DEFAULT_ENTRIES (256 << 10)

static int bound_timeline(const struct ws_backend *backend, struct ws_config *config)
{
	struct ws_config resolved = *config;
	struct ws_error error;
	char entries[24];

	if (ws_param_given(ws_param_find("timeline"), config))
		return config->timeline ?
			       0 :
			       ws_complain(WS_EXIT_USAGE,
					   "timeline=0: a trace needs entries; leave it out");
	if (ws_backend_resolve(backend, &resolved, &error))
		return ws_complain(WS_EXIT_USAGE, "%s", error.text);
	snprintf(entries, sizeof(entries), "%llu",
		 DEFAULT_ENTRIES / (resolved.workers + resolved.producers));
	if (ws_config_set(config, "timeline", entries, &error))
		return ws_complain(WS_EXIT_USAGE, "%s", error.text);
	return 0;
}

int ws_run_trace(const struct ws_trace_request *request, struct ws_trace *trace)
{
	struct ws_config config = request->config;
	struct ws_backend *backend;
	int status;

	status = ws_backend_open(&backend, &request->backend) ?: bound_timeline(backend, &config);
	if (!status)
		status = ws_atomic_file_open(&trace->output, request->output, 0666);
	if (!status) {
		trace->backend = ws_backend_name(backend);
		status = ws_backend_run(backend, &config, &trace->record);
		if (status)
			ws_atomic_file_discard(&trace->output);
		else
			trace->model = json_incref(ws_backend_model(backend));
	}
	ws_backend_close(backend);
	return status;
}
