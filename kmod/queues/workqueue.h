/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The kernel's own workqueues, as designs to compare with. Each task is a work item, and the
 * kernel's workers run it. Only the module can do that, in linux/workqueue.c. This is what
 * portable code knows of it.
 */
#ifndef WS_WORKQUEUE_H
#define WS_WORKQUEUE_H

#include "queues/queue.h"

/* A work item fills a cache line, and has room for a task of this many words. */
#define WS_ITEM_BYTES 64
#define WS_ITEM_WORDS 3

/* These have only names and traits. The module supplies the operations. */
extern const struct ws_design ws_workqueue_design;
extern const struct ws_design ws_workqueue_unbound_design;

static inline bool ws_is_workqueue(const struct ws_queue_set *set)
{
	return set->design->traits & WS_IS_WORKQUEUE;
}

/* Count @task as pushed by @worker, and queue it as a work item. */
#ifndef ws_workqueue_push
void ws_workqueue_push(struct ws_worker *worker, const struct ws_task *task);
#endif

#endif
