/* SPDX-License-Identifier: GPL-2.0 */
/* One run that records each thread's timeline. */
#ifndef WS_EXPERIMENT_TRACE_H
#define WS_EXPERIMENT_TRACE_H

#include "backend/backend.h"
#include "util/atomic_file.h"

struct ws_trace_request {
	struct ws_backend_request backend;
	struct ws_config config;
	const char *output; /* "-" is standard output */
};

struct ws_trace {
	const char *backend;
	json_t *model; /* the simulated machine, or NULL */
	struct ws_record *record;
	struct ws_atomic_file output;
};

/*
 * Open the output, so that a bad path costs no run, and then run. On success the caller
 * writes and commits @trace->output, and frees @trace->record and @trace->model.
 */
int ws_run_trace(const struct ws_trace_request *request, struct ws_trace *trace);

#endif
