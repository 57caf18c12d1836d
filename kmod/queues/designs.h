/* SPDX-License-Identifier: GPL-2.0 */
/* The table of queue designs. The first is the default. */
#ifndef WS_DESIGNS_H
#define WS_DESIGNS_H

#include "queues/abp.h"
#include "queues/bwos.h"
#include "queues/chase_lev.h"
#include "queues/custom.h"
#include "queues/go.h"
#include "queues/heartbeat.h"
#include "queues/lanes.h"
#include "queues/locked.h"
#include "queues/packets.h"
#include "queues/split.h"
#include "queues/tokio.h"

/*
 * The kernel's own workqueues, as designs to compare with. Each task is a work item, and the
 * kernel's workers run it. Only the module can do that, in linux/workqueue.c. This is what
 * portable code knows of it.
 */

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

/* A row names the design's ws_NAME_design, and its ws_NAME_loop_open(), _push() and _pop(). */
/* clang-format off */
#define WS_DESIGNS(row, ...)			\
	row(split, __VA_ARGS__)			\
	row(chase_lev, __VA_ARGS__)		\
	row(abp, __VA_ARGS__)			\
	row(lanes, __VA_ARGS__)			\
	row(packets, __VA_ARGS__)		\
	row(go, __VA_ARGS__)			\
	row(tokio, __VA_ARGS__)			\
	row(bwos, __VA_ARGS__)			\
	row(locked, __VA_ARGS__)		\
	row(heartbeat, __VA_ARGS__)
/* clang-format on */

#define WS_DESIGN_ID(name, ...) WS_DESIGN_##name,
enum ws_design_id {
	WS_DESIGNS(WS_DESIGN_ID) WS_NR_DESIGNS,
	WS_DESIGN_workqueue = WS_NR_DESIGNS, /* these two have no queues of ours, nor hot loops */
	WS_DESIGN_workqueue_unbound,
	WS_DESIGN_custom /* any queue of a user's own */
};

#define WS_MAX_CUSTOM 8
#define WS_MAX_DESIGNS (WS_DESIGN_custom + WS_MAX_CUSTOM)

/*
 * The built-in designs, the workqueues, users' own queues, and then NULL. The tool adds users'
 * queues as it starts.
 */
extern const struct ws_design *ws_designs[WS_MAX_DESIGNS];

#endif
