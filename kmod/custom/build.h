/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Compiles a user's queue into one workload's hot loops. The tool and scripts/wrap-queues write a
 * C file that defines what source.h needs, includes this, and then includes the workload's file.
 * The result is a struct ws_custom_build, whose name is the macro WS_CUSTOM_BUILD.
 */
#ifndef WS_CUSTOM_BUILD_H
#define WS_CUSTOM_BUILD_H

#include "custom/source.h"

#include "queues/custom.h"

/* However long the user's functions are, they are inlined as the built-in designs' are. */
#define __ws_flatten __always_inline __attribute__((__flatten__))

static_assert(__alignof__(struct wsq) <= WS_ALIGN,
	      "struct wsq may be aligned to at most 256 bytes");

static __always_inline struct wsq *ws_custom_queue(const struct ws_queue *queue)
{
	return (struct wsq *)queue->field[0];
}

static __always_inline void ws_custom_loop_open(struct ws_cursor *cursor,
						const struct ws_queue *queue)
{
	cursor->bottom_at = queue->field[0];
}

static __ws_flatten bool ws_custom_loop_push(struct ws_cursor *cursor, const struct ws_task *task,
					     u32 words)
{
	wsq_task copy;

	ws_task_copy(copy.word, task->word, WS_TASK_WORDS);
	return wsq_push((struct wsq *)cursor->bottom_at, copy);
}

static __ws_flatten enum ws_pop_outcome ws_custom_loop_pop(struct ws_cursor *cursor,
							   struct ws_task *task, u32 words,
							   struct ws_steal_result *stolen)
{
	wsq_task copy;

	if (!wsq_pop((struct wsq *)cursor->bottom_at, &copy))
		return WS_POP_EMPTY;
	ws_task_copy(task->word, copy.word, WS_TASK_WORDS);
	return WS_POP_FAST;
}

static bool ws_custom_push(const struct ws_queue *queue, const struct ws_task *task)
{
	struct ws_cursor cursor;

	ws_custom_loop_open(&cursor, queue);
	return ws_custom_loop_push(&cursor, task, WS_TASK_WORDS);
}

static bool ws_custom_pop(const struct ws_queue *queue, struct ws_task *task)
{
	struct ws_cursor cursor;

	ws_custom_loop_open(&cursor, queue);
	return ws_custom_loop_pop(&cursor, task, WS_TASK_WORDS, NULL) != WS_POP_EMPTY;
}

static void ws_custom_init(const struct ws_queue *queue, u64 origin)
{
	wsq_init(ws_custom_queue(queue), (wsq_task *)queue->slots, queue->mask + 1);
}

static u32 ws_custom_fill(const struct ws_queue *queue, const u64 *tasks, u32 count)
{
	return ws_queue_put_each(queue, tasks, count, ws_custom_push);
}

/* An estimate that races with a pop may come out negative. */
static u64 ws_custom_length(const struct ws_queue *queue)
{
	const s32 estimate = (s32)wsq_size(ws_custom_queue(queue));

	return estimate > 0 ? estimate : 0;
}

/* wsq_steal() does not say why it failed, so it counts as beaten if tasks remain. */
static enum ws_steal_outcome ws_custom_steal(const struct ws_queue *victim,
					     const struct ws_queue *own,
					     struct ws_steal_result *stolen)
{
	wsq_task task;

	if (!wsq_steal(ws_custom_queue(victim), &task))
		return ws_custom_length(victim) ? WS_STEAL_CONTENDED : WS_STEAL_EMPTY;
	ws_task_copy(stolen->task.word, task.word, WS_TASK_WORDS);
	return WS_STEAL_SUCCESS;
}

static const struct ws_field ws_custom_field = {
	.name = "wsq",
	.writer = "anyone",
	.words = DIV_ROUND_UP(sizeof(struct wsq), sizeof(u64)),
	.align = __alignof__(struct wsq),
};

static const struct ws_custom_member ws_custom_members[] = { WS_CUSTOM_MEMBERS(WS_MEMBER_ROW){} };

#include "task/loop.h"

/* The rest of the workload's file is compiled too, but nothing refers to it. */
/* clang-format off */
#undef WS_DEFINE_LOOPS
#define WS_DEFINE_LOOPS(workload, width, run)							\
	static_assert((width) == WS_TASK_WORDS, "the width of a task");				\
	WS_DEFINE_LOOP(workload##_custom_bare, width, run, WS_DESIGN_custom, WS_LEVEL_BARE)	\
	WS_DEFINE_LOOP(workload##_custom_count, width, run, WS_DESIGN_custom, WS_LEVEL_COUNT)	\
	WS_DEFINE_LOOP(workload##_custom_sum, width, run, WS_DESIGN_custom, WS_LEVEL_SUM)	\
	static bool (*const ws_custom_loops[WS_NR_LEVELS])(struct ws_worker *worker) = {	\
		ws_loop_##workload##_custom_bare,						\
		ws_loop_##workload##_custom_count,						\
		ws_loop_##workload##_custom_sum,						\
	};											\
	const struct ws_custom_build WS_CUSTOM_BUILD = {					\
		.design = {									\
			.name = "custom",							\
			.traits = WS_CUSTOM_TRAITS,						\
			.fields = &ws_custom_field,						\
			.nr_fields = 1,								\
			.init = ws_custom_init,							\
			.fill = ws_custom_fill,							\
			.steal = ws_custom_steal,						\
			.reachable = ws_custom_length,						\
			.length = ws_custom_length,						\
		},										\
		.members = ws_custom_members,							\
		.loops = ws_custom_loops,							\
		.push = ws_custom_push,								\
		.pop = ws_custom_pop,								\
	};											\
	static const struct ws_loops ws_##workload##_loops = {}
/* clang-format on */

#endif
