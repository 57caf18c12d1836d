/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What any thread can learn by looking at the queues. An answer is exact only while no thread
 * is changing them.
 */
#ifndef WS_SURVEY_H
#define WS_SURVEY_H

#include "queues/queue.h"

/*
 * Work that no worker owns: the tasks in the producers' inboxes or, if the design has one, in the
 * global queue.
 */
static inline bool ws_has_unowned(const struct ws_queue_set *set)
{
	return set->nr_inboxes || set->global;
}

/* How many tasks there are, and how many workers could get some of them now. */
u64 ws_unowned_length(const struct ws_queue_set *set);
u64 ws_unowned_steals(const struct ws_queue_set *set);

/* The tasks that count as left by @thread: its inbox's or, for thread 0, the global queue's. */
u64 ws_unowned_left(const struct ws_queue_set *set, u32 thread);

/* The tasks that a thief could take from a worker's queue and overflow list now. */
u64 ws_queue_reachable(const struct ws_queue *queue);

/* All tasks in a worker's queue and overflow list. */
u64 ws_queue_backlog(const struct ws_queue *queue);

/* The full segments that thieves could take from a worker's overflow list now. */
u64 ws_queue_segments(const struct ws_queue *queue);

/* How many thieves could get something from them now. A segment or a batch is for one thief. */
u64 ws_queue_steals(const struct ws_queue *queue);

/* Whether they hold tasks that no thief can reach. */
bool ws_queue_hides_work(const struct ws_queue *queue);

/* Whether a thief could take a task from any worker's queue now. */
bool ws_any_queue_has_work(const struct ws_queue_set *set);

#endif
