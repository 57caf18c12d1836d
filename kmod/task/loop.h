/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The hot loop.
 *
 * A workload writes its task once, as an inline function, and ends its file with
 * WS_DEFINE_LOOPS(). That compiles a loop for each design, such as
 * ws_loop_fib_split_sum(), with the task and the queue inlined.
 */
#ifndef WS_LOOP_H
#define WS_LOOP_H

#include "task/context.h"

/* Each loop runs one batch, and returns false if it ran out of tasks. */
struct ws_loops {
	bool (*batch[WS_NR_DESIGNS][WS_NR_LEVELS])(struct ws_worker *worker);
};

static __always_inline bool ws_context_take_held(struct ws_task_context *context,
						 struct ws_task *task)
{
	if (!context->worker->holding)
		return false;
	context->worker->holding = false;
	ws_task_copy(task->word, context->worker->held.word, context->words);
	return true;
}

static __always_inline bool ws_context_finish(struct ws_task_context *context)
{
	ws_tick(context, push, context->pushes);
	ws_tick(context, pop, context->pops);
	context->worker->checksum += context->checksum;
	context->worker->progress += context->worker->budget - context->budget;
	ws_tally(context->worker, context->tally[0], context->tally[1], context->tally[2],
		 context->tally[3]);
	return !context->budget;
}

/* Each loop starts a cache line. Otherwise its speed would depend on the code that precedes it. */
/* clang-format off */
#define WS_DEFINE_LOOP(name, words, run, design, level)				\
	static noinline __aligned(64) bool ws_loop_##name(struct ws_worker *worker)	\
	{									\
		struct ws_task task = {};					\
		struct ws_task_context context;						\
										\
		ws_context_init(&context, worker, design, level, words);		\
		if (ws_context_take_held(&context, &task) || ws_pop(&context, &task)) {	\
			do {							\
				run(&context, &task);				\
			} while (likely(--context.budget) && ws_pop(&context, &task));	\
		}								\
		return ws_context_finish(&context);					\
	}

/*
 * The loops of one design, and their row in struct ws_loops. With ANY_LEVEL there is only the
 * "sum" loop, which tests for each task whether the run needs the checksum. EACH_LEVEL is for
 * tasks so small that this test would show. It has a loop for each level of checking.
 */
#define WS_LOOPS_ANY_LEVEL(design, name, words, run)					\
	WS_DEFINE_LOOP(name##_##design##_sum, words, run, WS_DESIGN_##design, WS_LEVEL_OF(worker))

#define WS_ROW_ANY_LEVEL(design, name)							\
	{ [0 ... WS_NR_LEVELS - 1] = ws_loop_##name##_##design##_sum },

#ifdef WS_INSTRUMENTED

/* The simulator charges for branches and not for arithmetic, so there it is free always to sum. */
#define WS_LEVEL_OF(worker) WS_LEVEL_SUM
#define WS_LOOPS_EACH_LEVEL WS_LOOPS_ANY_LEVEL
#define WS_ROW_EACH_LEVEL WS_ROW_ANY_LEVEL

#else

#define WS_LEVEL_OF(worker) ws_worker_level(worker)

#define WS_LOOPS_EACH_LEVEL(design, name, words, run)					\
	WS_DEFINE_LOOP(name##_##design##_bare, words, run, WS_DESIGN_##design, WS_LEVEL_BARE)	\
	WS_DEFINE_LOOP(name##_##design##_count, words, run, WS_DESIGN_##design, WS_LEVEL_COUNT)	\
	WS_DEFINE_LOOP(name##_##design##_sum, words, run, WS_DESIGN_##design, WS_LEVEL_SUM)

#define WS_ROW_EACH_LEVEL(design, name)							\
	{ ws_loop_##name##_##design##_bare, ws_loop_##name##_##design##_count,		\
	  ws_loop_##name##_##design##_sum },

#endif

/*
 * WS_DEFINE_LOOPS(name, words, run, levels) defines ws_NAME_loops. Tasks have @words words,
 * @levels is ANY_LEVEL or EACH_LEVEL, and @run is
 *
 *   static __always_inline void run(struct ws_task_context *context, const struct ws_task *task)
 *
 * A sanitizer keeps the context in memory, so the compiler cannot fold its constants, and
 * each copy of the loop would hold every design. Such builds get one loop for all designs.
 */
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__) || defined(WS_ONE_LOOP)

#define WS_ROW_ONE_LOOP(design, name) { [0 ... WS_NR_LEVELS - 1] = ws_loop_##name },

#define WS_DEFINE_LOOPS(name, words, run, levels)					\
	WS_DEFINE_LOOP(name, words, run, worker->design, ws_worker_level(worker))	\
	static const struct ws_loops ws_##name##_loops = { { WS_DESIGNS(WS_ROW_ONE_LOOP, name) } }

#else

#define WS_DEFINE_LOOPS(name, words, run, levels)					\
	WS_DESIGNS(WS_LOOPS_##levels, name, words, run)					\
	static const struct ws_loops ws_##name##_loops = { { WS_DESIGNS(WS_ROW_##levels, name) } }

#endif

/* WS_DEFINE_ITEM(), with the first three arguments, defines ws_NAME_item() for the workqueues. */
#define WS_DEFINE_ITEM(name, words, run)						\
	static void ws_##name##_item(struct ws_worker *worker, const struct ws_task *task)	\
	{										\
		struct ws_task_context context;						\
											\
		ws_context_init(&context, worker, WS_DESIGN_workqueue, WS_LEVEL_BARE, words);	\
		run(&context, task);							\
		ws_tally(worker, context.tally[0], context.tally[1], context.tally[2],	\
			 context.tally[3]);						\
	}										\
	static_assert((words) <= WS_ITEM_WORDS, "the width of a work item")
/* clang-format on */

#endif
