/* SPDX-License-Identifier: GPL-2.0 */
/* The padding experiment: how much padding this machine needs, found by timing alone. */
#ifndef WS_PAD_H
#define WS_PAD_H

#include "experiment/pad/pair.h"

struct ws_pad_request {
	struct ws_backend_request backend;
	char *const *words; /* the user's NAME=VALUE words; NULL ends them */
	u64 seconds;	    /* the most time to spend on each pair of CPUs */

	/* Progress: the experiment begins, and then each distance is measured or skipped. */
	void (*began)(void *context, const char *backend, char *const *words);
	void (*measured)(void *context, const struct ws_cpu_pair *pair);
	void (*skipped)(void *context, enum ws_distance distance);
	void *context;
};

struct ws_pad_result {
	enum ws_arm needed; /* the most that any pair needs, or WS_PACKED if none could tell */

	/* The pair at this distance was tried, but could not tell. */
	bool undecided[WS_NR_DISTANCES];
};

int ws_run_pad(const struct ws_pad_request *request, struct ws_pad_result *result);

#endif
