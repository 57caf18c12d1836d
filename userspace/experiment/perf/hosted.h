/* SPDX-License-Identifier: GPL-2.0 */
/* perf for the hosted kernel. It runs on the host, and watches the threads that are the CPUs. */
#ifndef WS_PERF_HOSTED_H
#define WS_PERF_HOSTED_H

#include "experiment/perf/child.h"

/* Have the host start and finish perf. In between, the module enables it for each window. */
int ws_hosted_perf_start(const struct ws_perf *perf, const char *command, char *const *words);
int ws_hosted_perf_finish(void);

/* Leave the loaded module's function names where perf report will look for them. */
int ws_hosted_keep_symbols(void);

#endif
