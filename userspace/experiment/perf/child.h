/* SPDX-License-Identifier: GPL-2.0 */
/* The real perf as a child process, driven through its --control channel. No wait is unbounded. */
#ifndef WS_PERF_CHILD_H
#define WS_PERF_CHILD_H

#include <sys/types.h>

#include "util/message.h"

/* Set @program and @patience_ns, and leave the rest zero. */
struct ws_perf {
	const char *program;
	u64 patience_ns; /* for each answer, and for its exit */
	pid_t pid;
	int channel;
	bool mute; /* it let a command go unanswered */
};

/* Run "perf @command --control ... --delay -1 @words...", and wait until it listens. */
int ws_perf_start(struct ws_perf *perf, const char *command, const char *const *words);

/* Send "enable", "disable" or "ping". False if perf has ended or does not answer. */
bool ws_perf_tell(struct ws_perf *perf, const char *command);

/*
 * Whether it has ended, as it does once every thread that it watches is gone;
 * and whether it has ended badly. These two may overlap ws_perf_tell().
 */
bool ws_perf_ended(const struct ws_perf *perf);
bool ws_perf_failed(const struct ws_perf *perf);

/* Have it write its results and end, or else kill it. Call once after a good start. */
int ws_perf_finish(struct ws_perf *perf);

/* Run perf with @words to its end. Its standard output goes to the file @output. */
int ws_perf_call(struct ws_perf *perf, const char *const *words, int output);

#endif
