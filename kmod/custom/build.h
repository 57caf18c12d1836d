/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Compiles the calls of a user's queue into one workload's hot loops. The tool and
 * scripts/wrap-queues write a C file that defines WS_TASK_WORDS and WS_HAS_BATCH, includes this,
 * and then includes the workload's file. The result is a struct ws_custom_build, whose name is the
 * macro WS_CUSTOM_BUILD.
 */
#ifndef WS_CUSTOM_BUILD_H
#define WS_CUSTOM_BUILD_H

#ifdef __KERNEL__
#include "custom/module.h"
#endif

#include "custom/calls.h"
#include "queues/custom.h"
#include "queues/pool.h"

/*
 * A queue of pointers takes null to mean empty, so the first word of a task must never be 0. It
 * is flipped by this value, which no workload's task has, on its way in and out.
 */
#define WS_NEVER_A_TASK 0xffffffffc0000000ULL

#ifdef __KERNEL__
static const struct ws_field ws_custom_field = WS_CUSTOM_FIELD(sizeof(struct wsq),
							       __alignof__(struct wsq));

/* The module's queues have no heap. */
#define ws_custom_open(limits, workers) ((void)0)
#define ws_custom_close() 0
#else
/* The tool replaces this, once it has loaded the queue. */
static const struct ws_field ws_custom_field;
#endif

static __always_inline void ws_custom_unpack(struct ws_task *task, struct wsbench_task taken)
{
	ws_task_copy(task->word, taken.word, WS_TASK_WORDS);
	task->word[0] ^= WS_NEVER_A_TASK;
}

static __always_inline void ws_custom_loop_open(struct ws_cursor *cursor,
						const struct ws_queue *queue)
{
	cursor->bottom_at = queue->field[0];
}

static __always_inline bool ws_custom_loop_push(struct ws_cursor *cursor,
						const struct ws_task *task, u32 words)
{
	struct wsbench_task copy = {};

	ws_task_copy(copy.word, task->word, WS_TASK_WORDS);
	copy.word[0] ^= WS_NEVER_A_TASK;
	return likely(wsbench_push(cursor->bottom_at, copy));
}

static __always_inline enum ws_pop_outcome ws_custom_loop_pop(struct ws_cursor *cursor,
							      struct ws_task *task, u32 words,
							      struct ws_steal_result *stolen)
{
	const struct wsbench_taken taken = wsbench_pop(cursor->bottom_at);

	if (unlikely(!taken.count))
		return WS_POP_EMPTY;
	ws_custom_unpack(task, taken.task);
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
	if (!queue->index)
		ws_custom_open(queue->set->pool->limits, queue->set->nr_queues);
	wsbench_init(queue->field[0], queue->slots, queue->mask + 1);
	ws_note_progress();
}

/* A queue that has no slots was never made. */
static u64 ws_custom_destroy(const struct ws_queue_set *set)
{
	for (u32 i = 0; i < set->nr_queues && set->queues[i].slots; i++) {
		wsbench_destroy(set->queues[i].field[0]);
		ws_note_progress();
	}
	return set->queues->slots ? ws_custom_close() : 0;
}

WS_DEFINE_FILL(custom)

/* An estimate that races with a pop may come out negative. */
static u64 ws_custom_length(const struct ws_queue *queue)
{
	const s32 estimate = (s32)wsbench_size(queue->field[0]);

	return estimate > 0 ? estimate : 0;
}

/* A steal does not say why it failed, so it counts as beaten if tasks remain. */
static enum ws_steal_outcome ws_custom_steal(const struct ws_queue *victim,
					     const struct ws_queue *own,
					     struct ws_steal_result *stolen)
{
	const struct wsbench_taken taken = WS_HAS_BATCH && victim->set->steal_half ?
						   wsbench_steal_batch(victim->field[0],
								       own->field[0]) :
						   wsbench_steal(victim->field[0]);

	if (!taken.count)
		return ws_custom_length(victim) ? WS_STEAL_CONTENDED : WS_STEAL_EMPTY;
	ws_custom_unpack(&stolen->task, taken.task);
	stolen->moved = taken.count - 1;
	return WS_STEAL_SUCCESS;
}

#include "task/loop.h"

/* The rest of the workload's file is compiled too, but nothing refers to it. */
/* clang-format off */
#undef WS_DEFINE_LOOPS
#define WS_DEFINE_LOOPS(workload, width, run, levels)						\
	static_assert((width) == WS_TASK_WORDS, "the width of a task");				\
	WS_LOOPS_##levels(custom, workload, width, run)						\
	static bool (*const ws_custom_loops[][WS_NR_LEVELS])(struct ws_worker *worker) = {	\
		WS_ROW_##levels(custom, workload)						\
	};											\
	const struct ws_custom_build WS_CUSTOM_BUILD = {					\
		.design = {									\
			.name = "custom",							\
			.traits = WS_CUSTOM_TRAITS(WS_HAS_BATCH),				\
			.fields = &ws_custom_field,						\
			.nr_fields = 1,								\
			.init = ws_custom_init,							\
			.fill = ws_custom_fill,							\
			.steal = ws_custom_steal,						\
			.reachable = ws_custom_length,						\
			.length = ws_custom_length,						\
			.destroy = ws_custom_destroy,						\
			.loops = ws_custom_loops[0],						\
			.push = ws_custom_push,							\
			.pop = ws_custom_pop,							\
		},										\
	};											\
	static const struct ws_loops ws_##workload##_loops = {}
/* clang-format on */

#endif
