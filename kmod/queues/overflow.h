/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The overflow list: where a push goes when its queue is full.
 *
 *   open: [ oldest ... newest |  free  ]      the owner's alone
 *   full -> [ ... ] -> [ ... ] -> ...         a lock-free stack; thieves may take whole segments
 *
 * The owner pushes and pops at the end of the open segment. Only full segments
 * are on the stack, and whoever pops one holds all of its tasks.
 */
#ifndef WS_OVERFLOW_H
#define WS_OVERFLOW_H

#include "queues/pool.h"

/* Only the owner writes it. Others read @count to learn how much is hidden. */
struct ws_overflow {
	struct ws_segment *open;
	u64 count; /* tasks in the open segment */
	u64 room;  /* tasks that fit in it: 0 while there is none */
	u64 below; /* tasks in full segments, when the owner last looked */
	struct ws_segment_cache cache;
};

/* Owner: make room in the open segment. False means that memory ran out. */
bool __must_check ws_overflow_extend(const struct ws_queue *queue);

/* Owner, while the open segment has room. */
static __always_inline void ws_overflow_append(struct ws_overflow *list, const struct ws_task *task,
					       u32 words)
{
	const u64 count = list->count;

	ws_task_copy(&list->open->word[count * words], task->word, words);
	WRITE_ONCE(list->count, count + 1);
}

/* Owner: false means that memory ran out, and the task is lost. */
static inline bool __must_check ws_overflow_push(const struct ws_queue *queue,
						 const struct ws_task *task)
{
	struct ws_overflow *list = queue->overflow;

	if (unlikely(list->count == list->room) && !ws_overflow_extend(queue))
		return false;
	ws_overflow_append(list, task, queue->words);
	return true;
}

/* Owner: have tasks in the open segment, if the list has any. */
bool ws_overflow_reach(const struct ws_queue *queue);

/* Owner: take the newest task. False only if the list is empty. */
bool ws_overflow_pop(const struct ws_queue *queue, struct ws_task *task);

/* Owner: move the open segment's newest tasks to the queue, as many as fit. Say how many. */
u32 ws_overflow_pour(const struct ws_queue *queue, const struct ws_design *design);

/* Thief: make a full segment of @victim the open segment of its @own, empty, list. */
enum ws_steal_outcome ws_overflow_steal(const struct ws_queue *victim, const struct ws_queue *own);

/* Anyone: the tasks in full segments, and in the open one. Exact only at rest. */
u64 ws_overflow_sealed(const struct ws_queue *queue);

static inline u64 ws_overflow_unsealed(const struct ws_queue *queue)
{
	return READ_ONCE(queue->overflow->count);
}

#endif
