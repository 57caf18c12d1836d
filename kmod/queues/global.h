/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The global queue of Go and Tokio: one FIFO for the whole run, under a lock. It takes what a full
 * ring sheds and what producers push, and refills the rings that run dry.
 *
 *   head -> [ taken | oldest ... ] -> [ ... ] -> [ ... newest | free ] <- tail
 *
 * Any thread may read length. Only the holder of the lock may touch the rest.
 */
#ifndef WS_GLOBAL_H
#define WS_GLOBAL_H

#include "queues/pool.h"

/* The ring of both originals. */
#define WS_GLOBAL_RING_SLOTS 256

struct ws_global_queue {
	u64 lock;
	u64 length;
	u64 dropped; /* tasks for which there was no memory */
	struct ws_segment *head;
	struct ws_segment *tail;
	u32 taken; /* from the head segment */
	u32 added; /* to the tail segment */
};

static __always_inline u64 ws_global_length(const struct ws_queue_set *set)
{
	return READ_ONCE(set->global->length);
}

/* The most tasks that move at once. It is half a ring, unless that would take too long. */
static inline u32 ws_global_batch(const struct ws_queue *queue)
{
	return min_t(u64, (queue->mask + 1) / 2, 1024);
}

/* How many tasks a thief takes from a ring that holds @length. */
static inline u32 ws_global_steal_count(const struct ws_queue *victim, u64 length)
{
	const u32 most = victim->set->steal_half ? ws_global_batch(victim) : 1;

	return min_t(u64, length - length / 2, most);
}

/* Owner: add the @count tasks that lie in its ring from @index on, and then @task. */
void ws_global_spill(const struct ws_queue *queue, u64 index, u32 count,
		     const struct ws_task *task);

/*
 * Owner: take its fair share of the oldest tasks, but no more than @most. The first goes to @task,
 * and the others to its ring from @index on, unpublished. Return how many were taken.
 */
u32 ws_global_take(const struct ws_queue *queue, struct ws_task *task, u64 index, u32 most);

/* A design's submit(). It holds producers back at the length at which their inboxes would. */
bool ws_global_submit(struct ws_producer *producer, const struct ws_task *task);

#endif
