/* SPDX-License-Identifier: GPL-2.0 */
/* The state of the simulator's implementation of base/platform.h. */
#ifndef WS_SIM_PLATFORM_H
#define WS_SIM_PLATFORM_H

#include "sim/model.h"

/* A run starts with all but @model zero. */
extern struct ws_sim_platform {
	const struct ws_model *model;
	u64 membarrier_free_at; /* membarrier() holds a mutex for the whole machine */
	bool host_takes_heap;	/* ws_alloc() takes from the host's heap, for a run's record */

	/* These keep changing while some thread gets on with tasks, or is within a user's queue. */
	u64 progress;
	u64 queue_activity;

	u32 queue_waiters; /* the threads that sleep on one of that queue's locks */
} ws_platform;

#endif
