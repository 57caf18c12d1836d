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

#endif
