/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Work that no worker owns: the tasks in the producers' inboxes or, if the design has one, in the
 * global queue. A count is exact only while no thread is changing them.
 */
#ifndef WS_UNOWNED_H
#define WS_UNOWNED_H

#include "queues/queue.h"

static inline bool ws_has_unowned(const struct ws_queue_set *set)
{
	return set->nr_inboxes || set->global;
}

/* How many tasks there are, and how many workers could get some of them now. */
u64 ws_unowned_length(const struct ws_queue_set *set);
u64 ws_unowned_steals(const struct ws_queue_set *set);

/* The tasks that count as left by @thread: its inbox's or, for thread 0, the global queue's. */
u64 ws_unowned_left(const struct ws_queue_set *set, u32 thread);

#endif
