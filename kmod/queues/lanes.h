/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Cforall's relaxed FIFO (Delisle, 2021). It takes locks.
 *
 *   worker 0: lane 0 [ oldest ... newest ]      a lane is a FIFO behind a try-lock,
 *             lane 1 [ ... ]                    and each task in it has a time stamp
 *             ...    four for each worker
 *
 * Three picks in four go to one of the picker's own lanes, and the fourth to any.
 * A push appends to the lane that it picks. A pop picks two and takes the older
 * head. A pick that finds its lane locked is made afresh, so nobody waits for one
 * lock, but the tasks of a lane are out of reach while its holder is preempted.
 */
#ifndef WS_LANES_H
#define WS_LANES_H

#include "queues/queue.h"

extern const struct ws_design ws_lanes_design;

/* Owner: false means that memory ran out. */
bool ws_lanes_put(const struct ws_queue *own, const struct ws_task *task);

/* Owner: the task is in @stolen. It can miss a task, so empty is only a hint. */
enum ws_pop_outcome ws_lanes_get(const struct ws_queue *own, struct ws_steal_result *stolen);

static __always_inline void ws_lanes_open(struct ws_cursor *cursor, const struct ws_queue *queue)
{
	cursor->queue = queue;
}

static __always_inline bool ws_lanes_push(struct ws_cursor *cursor, const struct ws_task *task,
					  u32 words)
{
	struct ws_task copy;

	ws_task_copy(copy.word, task->word, words);
	return ws_lanes_put(cursor->queue, &copy);
}

static __always_inline enum ws_pop_outcome ws_lanes_pop(struct ws_cursor *cursor,
							struct ws_task *task, u32 words,
							struct ws_steal_result *stolen)
{
	const enum ws_pop_outcome popped = ws_lanes_get(cursor->queue, stolen);

	ws_task_copy(task->word, stolen->task.word, words);
	return popped;
}

#endif
