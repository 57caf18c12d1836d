/* SPDX-License-Identifier: GPL-2.0 */
/* Running the hosted kernel, and doing for it what only its host can. */
#ifndef WS_HOST_SERVE_H
#define WS_HOST_SERVE_H

#include "base/platform.h"

struct ws_host_request {
	char *const *command; /* the kernel and its command line */
	const char *folder;   /* the one that util/exchange.h describes */
	u64 nr_cpus;
	u64 timeout_s; /* 0 is no limit */
};

/* Return once the kernel and all its processes are gone: with WS_EXIT_SLOWER if time ran out. */
int ws_host_kernel(const struct ws_host_request *request);

#endif
