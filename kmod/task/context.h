/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What a task may do: push, count, pop ahead and suspend itself.
 *
 * The task context is the state of the hot loop. It must never be passed to a function
 * that is not inlined. If it were, it would have to live in memory, and the design would
 * be chosen at run time for each task.
 *
 * A task must end within about 20 us. One that has more to do calls ws_suspend().
 */
#ifndef WS_CONTEXT_H
#define WS_CONTEXT_H

#include "task/worker.h"

enum ws_level {
	WS_LEVEL_BARE,
	WS_LEVEL_COUNT,
	WS_LEVEL_SUM,
	WS_NR_LEVELS
};

static inline enum ws_level ws_worker_level(const struct ws_worker *worker)
{
	if (!worker->counting)
		return WS_LEVEL_BARE;
	return worker->summing ? WS_LEVEL_SUM : WS_LEVEL_COUNT;
}

struct ws_task_context {
	/* For tasks: the job's state, and this batch's share of the answers, from 0. */
	struct ws_worker *worker;
	void *state;
	u64 tally[WS_MAX_ANSWERS];

	/* Constants in each loop, but for the level in one that serves any. */
	enum ws_design_id design;
	enum ws_level level;
	u32 words;

	struct ws_cursor cursor;
	u32 budget;
	u64 pushes;
	u64 pops;
	u64 checksum;
};

/* Add to one of the worker's counters, unless counters=off. */
#define ws_tick(context, name, n) ws_tick_at(context, &(context)->worker->counters.name, n)

static __always_inline void ws_tick_at(struct ws_task_context *context, u64 *counter, u64 n)
{
	if (context->level != WS_LEVEL_BARE)
		ws_counter_add(counter, n);
}

/* clang-format off */
#define WS_CASE(name, result, call, ...)				\
	case WS_DESIGN_##name:						\
		result ws_##name##_loop_##call(&context->cursor, __VA_ARGS__);	\
		break;

/* A workqueue has no cursor, and ws_push() deals with it. */
#define WS_CASES(...) WS_DESIGNS(WS_CASE, __VA_ARGS__) WS_CASE(custom, __VA_ARGS__) default: break;
/* clang-format on */

static __always_inline void ws_context_open(struct ws_task_context *context)
{
	switch (context->design) {
		WS_CASES(, open, context->worker->queue)
	}
}

/* Spill a task. Only the first one in each segment takes the slow path. */
static __always_inline void ws_push_list(struct ws_task_context *context,
					 const struct ws_task *task)
{
	struct ws_worker *worker = context->worker;

	if (likely(worker->overflow.count && worker->overflow.count < worker->overflow.room)) {
		ws_overflow_append(&worker->overflow, task, context->words);
		ws_tick(context, overflow_push, 1);
	} else {
		ws_task_copy(worker->spill.word, task->word, context->words);
		ws_spill(worker);
	}
}

/* The queue alone, without the overflow list or the counters. False if it is full. */
static __always_inline bool ws_push_queue(struct ws_task_context *context,
					  const struct ws_task *task)
{
	bool pushed = false;

	switch (context->design) {
		WS_CASES(pushed =, push, task, context->words)
	}
	return pushed;
}

static __always_inline void ws_push(struct ws_task_context *context, const struct ws_task *task)
{
	if (context->design == WS_DESIGN_workqueue)
		ws_workqueue_push(context->worker, task);
	else if (unlikely(!ws_push_queue(context, task)))
		ws_push_list(context, task);
	context->pushes++;
	if (context->level == WS_LEVEL_SUM)
		context->checksum += ws_task_hash(task, context->words);
}

/* Let others have the tasks pushed so far, in a design that would wait to gather more. */
static __always_inline void ws_flush(struct ws_task_context *context)
{
	const struct ws_design *design = ws_designs[context->design];

	if (context->design != WS_DESIGN_custom && unlikely(design->flush)) {
		design->flush(context->worker->queue);
		ws_context_open(context);
	}
}

/* The queue alone, without the overflow list or the extra work. */
static __always_inline bool ws_pop_queue(struct ws_task_context *context, struct ws_task *task)
{
	enum ws_pop_outcome popped = WS_POP_EMPTY;

	switch (context->design) {
		WS_CASES(popped =, pop, task, context->words, &context->worker->stolen)
	}
	if (unlikely(popped == WS_POP_EMPTY))
		return false;
	if (popped == WS_POP_SLOW)
		ws_tick(context, pop_slow, 1);
	if (popped == WS_POP_STOLEN)
		ws_count_steal(context->worker, task->word[0]);
	else
		context->pops++;
	if (context->level == WS_LEVEL_SUM)
		context->checksum -= ws_task_hash(task, context->words);
	return true;
}

static __always_inline bool ws_pop_list(struct ws_task_context *context, struct ws_task *task)
{
	const bool found = ws_unspill(context->worker);

	ws_context_open(context);
	if (!found)
		return false;
	ws_task_copy(task->word, context->worker->stolen.task.word, context->words);
	return true;
}

/* Take the next task of this worker's own, and do its extra work. */
static __always_inline bool ws_pop(struct ws_task_context *context, struct ws_task *task)
{
	struct ws_worker *worker = context->worker;

	if (unlikely(worker->list_first) || unlikely(!ws_pop_queue(context, task))) {
		if (!ws_pop_list(context, task))
			return false;
	}
	if (unlikely(worker->work) && ws_work(worker))
		context->budget = 1;
	return true;
}

/* The first word of a LIFO ring's newest task, or else 0. A thief may have taken it. */
static __always_inline u64 ws_peek_ring(const struct ws_task_context *context)
{
	const struct ws_cursor *cursor = &context->cursor;

	if (!cursor->slots || cursor->fifo)
		return 0;
	return READ_ONCE(*ws_cursor_slot(cursor, cursor->bottom - 1, context->words));
}

/*
 * Take the next task early, to prefetch for it. If there is one, the running task must run it.
 *
 * That task then runs before the children of the running one. So a task that must wait for them
 * has one of the bits @unless in its first word, and is left where it is if it can be seen there.
 */
static __always_inline bool ws_pop_ahead(struct ws_task_context *context, struct ws_task *task,
					 u64 unless)
{
	const struct ws_worker *worker = context->worker;

	if (context->budget == 1 || worker->work)
		return false;
	if (unlikely(worker->list_first)) {
		const struct ws_overflow *list = &worker->overflow;

		if (!list->count || list->open->word[(list->count - 1) * context->words] & unless ||
		    !ws_pop_list(context, task))
			return false;
	} else if ((unless && ws_peek_ring(context) & unless) || !ws_pop_queue(context, task)) {
		return false;
	}
	context->budget--;
	return true;
}

/*
 * End this batch when the running task returns, and run @rest on this worker
 * before anything else. @rest is the same task to the counters. In between, the
 * worker yields, and may pause for a slice or stop for good.
 */
static __always_inline void ws_suspend(struct ws_task_context *context, const struct ws_task *rest)
{
	ws_task_copy(context->worker->held.word, rest->word, context->words);
	context->worker->holding = true;
	context->budget = 1;
}

/* The running task took as long as @tasks ordinary ones, so shorten the batch by that many. */
static __always_inline void ws_weigh(struct ws_task_context *context, u64 tasks)
{
	context->budget = context->budget > tasks ? context->budget - tasks : 1;
}

static __always_inline void ws_context_init(struct ws_task_context *context,
					    struct ws_worker *worker, enum ws_design_id design,
					    enum ws_level level, u32 words)
{
	*context = (struct ws_task_context){
		.worker = worker,
		.state = worker->state,
		.design = design,
		.level = level,
		.words = words,
		.budget = worker->budget,
	};
	ws_context_open(context);
}

#endif
