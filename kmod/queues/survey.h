/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What any thread can learn by looking at the queues. An answer is exact only while no thread
 * is changing them.
 */
#ifndef WS_SURVEY_H
#define WS_SURVEY_H

#include "queues/queue.h"

/* The tasks that a thief could take from a worker's queue and overflow list now. */
u64 ws_queue_reachable(const struct ws_queue *queue);

/* All tasks in a worker's queue and overflow list. */
u64 ws_queue_backlog(const struct ws_queue *queue);

/* Whether some worker's queue has a task within reach. Overflow lists do not count. */
bool ws_any_queue_has_work(const struct ws_queue_set *set);

/* Whether a worker other than @thief has tasks that no thief can reach. */
bool ws_work_is_hidden(const struct ws_queue_set *set, u32 thief);

/* The tasks in all of the producers' inboxes. */
u64 ws_inboxes_length(const struct ws_queue_set *set);

#endif
