/* SPDX-License-Identifier: GPL-2.0 */
/* Runs random configurations. The same seed on the same CPUs gives the same configuration. */
#ifndef WS_SOAK_H
#define WS_SOAK_H

#include "backend/backend.h"

struct ws_soak {
	struct ws_backend *backend;
	bool small; /* sizes that suit a quick test */
	bool plain; /* three workers, default parameters, and no run is stopped early */
	u64 runs;
	u64 aborted; /* on purpose, and then run again to the end */
	u64 failed;
	u64 tasks; /* in runs that counted them */
};

/* Open the backend called @name and give it a graph. Returns an exit status. */
int __must_check ws_soak_open(struct ws_soak *soak, const char *name, bool small);
void ws_soak_close(struct ws_soak *soak);

/* This many seeds in a row try each workload on each design. */
u64 ws_soak_pairs(void);

/* Run one configuration to its end. A failure is counted, and explained in TAP comments. */
void ws_soak_run(struct ws_soak *soak, u64 seed);

/* Try each workload on each design, @times over. Return whether no run has failed so far. */
bool ws_soak_each_pair(struct ws_soak *soak, u32 times);

/* Draw and resolve a configuration. If the backend refuses every try, @error says why. */
int __must_check ws_soak_draw(const struct ws_soak *soak, u64 seed, struct ws_config *config,
			      struct ws_error *error);

#endif
