/* SPDX-License-Identifier: GPL-2.0 */
/*
 * How the engine drives a workqueue. The run still has its threads, which open and close each
 * round. In between they sleep, and work items use their state in their stead.
 */
#ifndef WS_WORKQUEUE_OPS_H
#define WS_WORKQUEUE_OPS_H

#include "engine/threads.h"

struct ws_workqueue_ops {
	/* The operations that producers and verification call, as for any other design. */
	const struct ws_design *design;

	/* As the run is created: make the workqueue, or refuse. */
	int (*open)(struct ws_workqueue **queue, const struct ws_config *config,
		    const struct ws_threads *threads, struct ws_error *error);

	/*
	 * On the control thread: give it its CPUs and its scope. A failure stops the run. Return
	 * the value of affinity_scope that is in effect, or 0 if it has none.
	 */
	u32 (*configure)(struct ws_workqueue *queue);

	/*
	 * On each worker, after seed(): lend @worker to the items, and sleep until none is left
	 * and *@producing is 0. Return the time at which the last item ended.
	 */
	u64 (*serve)(struct ws_workqueue *queue, struct ws_worker *worker, const u64 *producing);

	/* Once the threads are gone, and before the segments are freed. */
	void (*close)(struct ws_workqueue *queue);
};

#endif
