/* SPDX-License-Identifier: GPL-2.0 */
/*
 * An inbox: a bounded, lock-free FIFO from one producer to all workers.
 *
 *    head               tail
 *     v                   v
 *     [ oldest ... newest ]      workers take a batch at head; the producer adds at tail
 *
 * Both indices only rise, and the producer never takes a task back. So a worker can copy a
 * whole batch and then claim it with one CAS on head. The producer caches in limit the index
 * at which the ring is full, so it seldom has to read head.
 */
#ifndef WS_INBOX_H
#define WS_INBOX_H

#include "queues/queue.h"

#define WS_INBOX_SLOTS 1024

/* The most tasks that a worker takes from an inbox at once. */
#define WS_INBOX_BATCH 64

/* An inbox is not a worker's queue, so this has only fields, init() and length(). */
extern const struct ws_design ws_inbox_design;

/* Producer: append @task. Return false if the inbox is full. */
bool __must_check ws_inbox_push(const struct ws_queue *inbox, const struct ws_task *task);

/*
 * Worker: move the older half of the tasks, but no more than @most, into @tasks, with the
 * oldest last. Return how many were moved, which is 0 if the inbox was empty or another worker
 * got there first.
 */
u32 ws_inbox_take(const struct ws_queue *inbox, u64 *tasks, u32 most);

#endif
