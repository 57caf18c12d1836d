/* SPDX-License-Identifier: GPL-2.0 */
/* One run under perf stat or perf record. */
#ifndef WS_PERF_WATCH_H
#define WS_PERF_WATCH_H

#include "backend/backend.h"
#include "result/result.h"

/* The user's options for perf, as far as they matter to us. perf gets them all unchanged. */
struct ws_perf_options {
	const char *data;   /* perf record's file, or NULL under perf stat */
	const char *counts; /* perf stat's file, or NULL */
	bool has_target;    /* they name CPUs to watch */
	bool compresses;
};

struct ws_perf_request {
	struct ws_backend_request backend;
	struct ws_config config;
	const char *program;		/* the perf to run */
	const char *command;		/* "stat" or "record" */
	char *const *words;		/* the user's options for perf; NULL ends them */
	struct ws_perf_options options; /* what those words mean for us */
	bool on_cpus;			/* watch the workers' CPUs instead of their threads */
	const char *module; /* the file that the module was loaded from, or NULL to look for it */
	u64 patience_ns;    /* how long to wait for perf to answer or to finish */
};

/* The caller frees *@result. It is NULL after a failure, or if the backend has no run. */
int ws_run_under_perf(const struct ws_perf_request *request, struct ws_result **result);

#endif
