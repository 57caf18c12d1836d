/* SPDX-License-Identifier: GPL-2.0 */
/* The host's perf, which the module in the hosted kernel enables for each measured window. */
#ifndef WS_HOST_PERF_H
#define WS_HOST_PERF_H

#include "experiment/perf/child.h"
#include "util/exchange.h"

struct ws_host_perf {
	int folder; /* the kernel's current one */
	int socket; /* what to wait on: the listener, a connection from the module, or -1 */
	int listener;
	bool missed; /* perf failed to enable its events for a window */
	struct ws_perf child;
};

/* Start perf as @request asks. */
int ws_host_perf_start(struct ws_host_perf *perf, const struct ws_letter *request);

/* Call this when @perf->socket is readable. */
void ws_host_perf_follow(struct ws_host_perf *perf);

/* Have perf write its results and end, if it is running. */
int ws_host_perf_finish(struct ws_host_perf *perf);

#endif
