/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Cforall's relaxed FIFO (Delisle, 2021). It takes locks.
 *
 *   worker 0: lane 0 [ oldest ... newest ]      a lane is a FIFO behind a try-lock,
 *             lane 1 [ ... ]                    and each task in it has a time stamp
 *             ...    four for each worker
 *
 * 1. A thread picks lanes at random. Three times in four it picks one of its own, and
 *    otherwise it picks among all lanes.
 * 2. A push appends to the lane that it picks. A pop picks two lanes, and takes the first task
 *    of the one whose first task is older.
 * 3. A lane changes only under its lock. A thread that finds a lane locked picks again, so it
 *    never waits for any one lock. But if the holder is preempted, nobody can reach the tasks
 *    of that lane until it runs again.
 * 4. A pop gives up after a fixed number of picks, so it can miss tasks. The caller must look
 *    at every lane before it concludes that no work is left.
 */
#ifndef WS_LANES_H
#define WS_LANES_H

#include "queues/queue.h"

extern const struct ws_design ws_lanes_design;

/* Owner: push @task to some lane. Return false if memory ran out. */
bool ws_lanes_put(const struct ws_queue *own, const struct ws_task *task);

/* Owner: pop a task into @stolen. It can miss a task, so WS_POP_EMPTY is only a hint. */
enum ws_pop_outcome ws_lanes_get(const struct ws_queue *own, struct ws_steal_result *stolen);

static __always_inline void ws_lanes_loop_open(struct ws_cursor *cursor,
					       const struct ws_queue *queue)
{
	cursor->queue = queue;
}

static __always_inline bool ws_lanes_loop_push(struct ws_cursor *cursor, const struct ws_task *task,
					       u32 words)
{
	struct ws_task copy;

	ws_task_copy(copy.word, task->word, words);
	return ws_lanes_put(cursor->queue, &copy);
}

static __always_inline enum ws_pop_outcome ws_lanes_loop_pop(struct ws_cursor *cursor,
							     struct ws_task *task, u32 words,
							     struct ws_steal_result *stolen)
{
	const enum ws_pop_outcome popped = ws_lanes_get(cursor->queue, stolen);

	ws_task_copy(task->word, stolen->task.word, words);
	return popped;
}

#endif
