/* SPDX-License-Identifier: GPL-2.0 */
/* One run under perf stat or perf record. */
#ifndef WS_PERF_WATCH_H
#define WS_PERF_WATCH_H

#include <sys/types.h>

#include "backend/backend.h"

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

/*
 * child.c:
 * The real perf as a child process, driven through its --control channel. No wait is unbounded.
 */

/* Set @program and @patience_ns, and leave the rest zero. */
struct ws_perf {
	const char *program;
	u64 patience_ns; /* for each answer, and for its exit */
	pid_t pid;
	int channel;
	bool mute; /* it let a command go unanswered */
};

/* Run "perf @command --control ... --delay -1 @words...", and wait until it listens. */
int ws_perf_start(struct ws_perf *perf, const char *command, char *const *words);

/* Send "enable", "disable" or "ping". False if perf has ended or does not answer. */
bool ws_perf_tell(struct ws_perf *perf, const char *command);

/*
 * Whether perf has ended, which it does once every thread that it watches is gone, and
 * whether it ended badly. Another thread may be in ws_perf_tell() meanwhile.
 */
bool ws_perf_ended(const struct ws_perf *perf);
bool ws_perf_failed(const struct ws_perf *perf);

/*
 * Ask perf to write its results and end, and kill it if it does not. Call this once after
 * ws_perf_start() has succeeded.
 */
int ws_perf_finish(struct ws_perf *perf);

/*
 * hosted.c:
 * perf for the hosted kernel. It runs on the host, and watches the threads that are the CPUs.
 */

/* Have the host start perf. Until it is finished, the module enables it for each window. */
int ws_hosted_perf_start(const struct ws_perf *perf, const char *command, char *const *words);

/* Leave the loaded module's function names where perf report will look for them. */
int ws_hosted_keep_symbols(void);

/*
 * symbols.c:
 * Keeping the module's symbols for perf report, which may run after the module is gone.
 */

/*
 * Find the file that the loaded module came from: @wanted if that is given, or else one
 * nearby. If none is nearby, this succeeds and sets *@path to NULL.
 */
int ws_find_module_file(const char **path, const char *wanted);

/* Put the file in the build-id cache of @perf. */
int ws_keep_symbols(const struct ws_perf *perf, const char *path);

#endif
