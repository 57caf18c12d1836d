/* SPDX-License-Identifier: GPL-2.0 */
/* The memory of a run's queues: their shared fields, laid out by node, and their rings. */
#ifndef WS_STORAGE_H
#define WS_STORAGE_H

#include "engine/threads.h"

/* Queue N belongs to thread N. A producer's queue is its inbox, if the design needs one. */
struct ws_storage {
	struct ws_queue_set set;
	const struct ws_config *config;
	const struct ws_threads *threads;
	struct ws_limits *limits;
	u32 words; /* in a task */

	/* The fields of all queues on a node are one block, kept under the first one's number. */
	struct {
		void *memory;
		size_t bytes;
	} blocks[WS_MAX_THREADS];

	/* Each ring's address, which the layout still shows after the ring has been freed. */
	u64 ring_addresses[WS_MAX_THREADS];

	u64 rescued_ns __aligned(WS_ALIGN); /* see struct ws_queue_set */
	struct ws_global_queue global __aligned(WS_ALIGN);
	struct ws_pool pool __aligned(WS_ALIGN);
};

/* Allocate the segment pool and the array of queues. After a failure, @job's limits say why. */
int __must_check ws_storage_init(struct ws_storage *storage, const struct ws_config *config,
				 const struct ws_design *design, const struct ws_threads *threads,
				 const struct ws_job *job);

/* Once the threads' state exists: allocate the shared fields, and make each queue ready. */
int __must_check ws_storage_build_queues(struct ws_storage *storage);

/* Allocate the rings and the timelines. They can be large, so the control thread does this. */
int __must_check ws_storage_build_rings(struct ws_storage *storage);

/* Once @job is set up: allocate the segments that it will probably need, outside the window. */
void ws_storage_reserve_segments(struct ws_storage *storage, const struct ws_job *job);

/* Free the workqueue, the rings and the segments, which are of no use once the threads are gone. */
void ws_storage_free_tasks(struct ws_storage *storage);

/* Free all that is left. */
void ws_storage_free(struct ws_storage *storage);

/* The design of thread @index's queue, or NULL if it has none. */
const struct ws_design *ws_storage_design(const struct ws_storage *storage, u32 index);

/* The bytes in that queue's ring, or 0 if it has none. */
size_t ws_storage_ring_bytes(const struct ws_storage *storage, u32 index);

#endif
