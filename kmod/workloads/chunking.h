/* SPDX-License-Identifier: GPL-2.0 */
/*
 * HotSpot's two ways to split a long array of references into tasks.
 *
 * tail is the Parallel scavenge of 2010. An array of more than 3/2 chunks is queued as one array
 * task. That task cuts a chunk off the tail, queues the remainder so that a thief can have it, and
 * scans the chunk. The last one scans all that remains. So an array is a serial chain.
 *
 * fanout is today's. Whoever finds an array scans the odd references at its head, and queues one
 * array task for the whole chunks. An array task claims the next chunk from a shared index, and
 * queues several more tasks, until there is one for each worker. Each chunk gets exactly one task.
 */
#ifndef WS_CHUNKING_H
#define WS_CHUNKING_H

#include "task/job.h"

/* An array task has this many bits for each end of its range of references. */
#define WS_SCAN_BITS 31

struct ws_chunking {
	u64 length;	/* of a chunk */
	u64 shortest;	/* the shortest array that is split */
	u64 *indexes;	/* fanout: a shared index for each stretch of @length references */
	u32 fan_out;	/* fanout: the most tasks that one queues; 0 means tail */
	u32 most_tasks; /* fanout: how many may be pending for one array */
};

/* The bytes that ws_chunking_setup() allocates, with the same arguments. */
u64 ws_chunking_bytes(const struct ws_job_params *params, u64 references, u64 longest);

/*
 * Set up for disjoint arrays, of at most @longest references each, that lie within a range of this
 * many @references.
 */
int __must_check ws_chunking_setup(struct ws_chunking *chunking, struct ws_job *job, u64 references,
				   u64 longest);

/* Whether @params split an array of @length. */
bool ws_chunking_splits(const struct ws_job_params *params, u64 length);

/* Count the array tasks that an array of @length needs. */
u64 ws_chunk_count(const struct ws_chunking *chunking, u64 length);

/* fanout: how many tasks to queue after a claim, with @done chunks before it and @left from it. */
static inline u64 ws_fan_out(const struct ws_chunking *chunking, u64 done, u64 left)
{
	const u64 pending = min_t(u64, (chunking->fan_out - 1) * done + 1,
				  min_t(u64, left, chunking->most_tasks));

	return min_t(u64, chunking->fan_out, min_t(u64, left, chunking->most_tasks + 1) - pending);
}

#endif
