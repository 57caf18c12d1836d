/* SPDX-License-Identifier: GPL-2.0 */
/* A run is the sum of its parts. Only this folder looks inside it. */
#ifndef WS_STATE_H
#define WS_STATE_H

#include "engine/rounds.h"
#include "engine/run.h"

/* storage.c: the queues' shared fields, laid out by node, and their rings. */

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

/* run.c, regions.c and control.c */

struct ws_run {
	/* These are fixed once the run is set up. */
	struct ws_config config;
	struct ws_host host;
	u64 graph_hash;
	struct ws_job job;
	struct ws_threads threads;
	struct ws_storage storage;

	struct ws_limits limits __aligned(WS_ALIGN);
	struct ws_search search;
	struct ws_rounds rounds;
	struct ws_verifier verifier;

	/* The control thread, and how far it has come. */
	struct ws_thread *control;
	struct ws_signal news; /* wakes it, and whoever waits for the run */
	u64 created_ns;
	u64 started_ns; /* 0 while the run is armed */
	u32 scope;	/* the affinity_scope in effect, once an unbound workqueue has one */
	u32 ready;
	u32 done;
};

/* Tell a simulated machine what the run's memory is called. The rings must exist. */
void ws_run_name_memory(const struct ws_run *run);

/* The body of the control thread. It takes the run. */
void ws_control_main(void *argument);

#endif
