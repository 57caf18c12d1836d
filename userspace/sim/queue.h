/* SPDX-License-Identifier: GPL-2.0 */
/* A user's queue on the simulated machine: its accesses, its locks, its variables and its heap. */
#ifndef WS_SIM_QUEUE_H
#define WS_SIM_QUEUE_H

#include "observe/image.h"

struct ws_limits;

#define WS_SIM_SMALL_SIZES 64

/* What the simulator keeps for each thread that calls the queue. */
struct ws_queue_caller {
	void *thread_locals;
	u32 depth; /* of its calls within the queue */

	/* Its share of the heap: unused memory, and freed blocks of each size. */
	s64 credit;
	struct ws_range fresh;
	struct ws_sim_block *cached[WS_SIM_SMALL_SIZES];
	u8 nr_cached[WS_SIM_SMALL_SIZES];
};

/* The heap, in heap.c. Closing it returns the most bytes that were in use. */
void ws_heap_open(struct ws_limits *limits);
u64 ws_heap_close(void);

/* Zeroed memory for the queue. If the simulated machine has none left, the run is stopped. */
void *ws_heap_take_fresh(size_t bytes, const char *name);

#endif
