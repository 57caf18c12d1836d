/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The hot loop, and what a task may do inside it.
 *
 * A workload writes its task once, as an inline function, and ends its file with
 * WS_DEFINE_LOOPS(). That compiles one loop for each design and each level of
 * checking, such as ws_loop_fib_split_count(), with all three inlined. The hand
 * is the loop's state. It must never reach a function that is not inlined, or it
 * falls out of registers and every choice is made at run time.
 *
 * A task must end within about 20 us. One that has more to do calls ws_suspend().
 */
#ifndef WS_LOOP_H
#define WS_LOOP_H

#include "task/worker.h"
#include "queues/designs.h"
#include "task/workload.h"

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

/* Each runs one batch, and returns false if it ran out of tasks. */
struct ws_loops {
	bool (*batch[WS_NR_DESIGNS][WS_NR_LEVELS])(struct ws_worker *worker);
};

struct ws_hand {
	/* For tasks: the job's state, and this batch's share of the answers, from 0. */
	struct ws_worker *worker;
	void *state;
	u64 tally[WS_MAX_ANSWERS];

	/* Constants in each loop. */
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
#define ws_tick(hand, name, n) ws_tick_at(hand, &(hand)->worker->counters.name, n)

static __always_inline void ws_tick_at(struct ws_hand *hand, u64 *counter, u64 n)
{
	if (hand->level != WS_LEVEL_BARE)
		ws_counter_add(counter, n);
}

/* clang-format off */
#define WS_CASE(name, result, call, ...)				\
	case WS_DESIGN_##name:						\
		result ws_##name##_##call(&hand->cursor, __VA_ARGS__);	\
		break;
/* clang-format on */

static __always_inline void ws_hand_open(struct ws_hand *hand)
{
	switch (hand->design) {
		WS_DESIGNS(WS_CASE, , open, hand->worker->queue)
	default:
		break;
	}
}

/* Only the first task in a segment needs the engine. */
static __always_inline void ws_push_list(struct ws_hand *hand, const struct ws_task *task)
{
	struct ws_worker *worker = hand->worker;

	if (likely(worker->overflow.count && worker->overflow.count < worker->overflow.room)) {
		ws_overflow_append(&worker->overflow, task, hand->words);
		ws_tick(hand, overflow_push, 1);
	} else {
		ws_task_copy(worker->spill.word, task->word, hand->words);
		ws_spill(worker);
	}
}

/* The queue alone, without the overflow list or the counters. False if it is full. */
static __always_inline bool ws_push_queue(struct ws_hand *hand, const struct ws_task *task)
{
	bool pushed = false;

	switch (hand->design) {
		WS_DESIGNS(WS_CASE, pushed =, push, task, hand->words)
	default:
		break;
	}
	return pushed;
}

static __always_inline void ws_push(struct ws_hand *hand, const struct ws_task *task)
{
	if (unlikely(!ws_push_queue(hand, task)))
		ws_push_list(hand, task);
	if (hand->level != WS_LEVEL_BARE)
		hand->pushes++;
	if (hand->level == WS_LEVEL_SUM)
		hand->checksum += ws_task_hash(task, hand->words);
}

/* Let others have the tasks pushed so far, in a design that would wait to gather more. */
static __always_inline void ws_flush(struct ws_hand *hand)
{
	const struct ws_design *design = ws_designs[hand->design];

	if (unlikely(design->flush)) {
		design->flush(hand->worker->queue);
		ws_hand_open(hand);
	}
}

/* The queue alone, without the overflow list or the extra work. */
static __always_inline bool ws_pop_queue(struct ws_hand *hand, struct ws_task *task)
{
	enum ws_popped popped = WS_POP_EMPTY;

	switch (hand->design) {
		WS_DESIGNS(WS_CASE, popped =, pop, task, hand->words, &hand->worker->loot)
	default:
		break;
	}
	if (unlikely(popped == WS_POP_EMPTY))
		return false;
	if (popped == WS_POP_SLOW)
		ws_tick(hand, pop_slow, 1);
	if (popped == WS_POP_STOLEN)
		ws_note_steal(hand->worker, task->word[0]);
	else if (hand->level != WS_LEVEL_BARE)
		hand->pops++;
	if (hand->level == WS_LEVEL_SUM)
		hand->checksum -= ws_task_hash(task, hand->words);
	return true;
}

static __always_inline bool ws_pop_list(struct ws_hand *hand, struct ws_task *task)
{
	const bool found = ws_unspill(hand->worker);

	ws_hand_open(hand);
	if (!found)
		return false;
	ws_task_copy(task->word, hand->worker->loot.task.word, hand->words);
	return true;
}

/* Take the next task of this worker's own, and do its extra work. */
static __always_inline bool ws_pop(struct ws_hand *hand, struct ws_task *task)
{
	struct ws_worker *worker = hand->worker;

	if (unlikely(worker->list_first) || unlikely(!ws_pop_queue(hand, task))) {
		if (!ws_pop_list(hand, task))
			return false;
	}
	if (unlikely(worker->work) && ws_work(worker))
		hand->budget = 1;
	return true;
}

/* The first word of the ring's newest task, or 0 without a ring. A thief may have taken it. */
static __always_inline u64 ws_peek_ring(const struct ws_hand *hand)
{
	const struct ws_cursor *cursor = &hand->cursor;

	if (!cursor->slots)
		return 0;
	return READ_ONCE(*ws_cursor_slot(cursor, cursor->bottom - 1, hand->words));
}

/*
 * Take the next task early, to prefetch for it. If there is one, the running task must run it.
 *
 * That task then runs before the children of the running one. So a task that must wait for them
 * has one of the bits @unless in its first word, and is left where it is if it can be seen there.
 */
static __always_inline bool ws_pop_ahead(struct ws_hand *hand, struct ws_task *task, u64 unless)
{
	const struct ws_worker *worker = hand->worker;

	if (hand->budget == 1 || worker->work)
		return false;
	if (unlikely(worker->list_first)) {
		const struct ws_overflow *list = &worker->overflow;

		if (!list->count || list->open->word[(list->count - 1) * hand->words] & unless ||
		    !ws_pop_list(hand, task))
			return false;
	} else if ((unless && ws_peek_ring(hand) & unless) || !ws_pop_queue(hand, task)) {
		return false;
	}
	hand->budget--;
	return true;
}

/*
 * End this batch when the running task returns, and run @rest on this worker
 * before anything else. @rest is the same task to the counters. In between, the
 * worker yields, and may pause for a slice or stop for good.
 */
static __always_inline void ws_suspend(struct ws_hand *hand, const struct ws_task *rest)
{
	ws_task_copy(hand->worker->held.word, rest->word, hand->words);
	hand->worker->holding = true;
	hand->budget = 1;
}

/* Count the running task as @tasks more towards the batch's length, if it was that much longer. */
static __always_inline void ws_weigh(struct ws_hand *hand, u64 tasks)
{
	hand->budget = hand->budget > tasks ? hand->budget - tasks : 1;
}

static __always_inline void ws_hand_take(struct ws_hand *hand, struct ws_worker *worker,
					 enum ws_design_id design, enum ws_level level, u32 words)
{
	*hand = (struct ws_hand){
		.worker = worker,
		.state = worker->state,
		.design = design,
		.level = level,
		.words = words,
		.budget = worker->budget,
	};
	ws_hand_open(hand);
}

static __always_inline bool ws_hand_first(struct ws_hand *hand, struct ws_task *task)
{
	if (!hand->worker->holding)
		return false;
	hand->worker->holding = false;
	ws_task_copy(task->word, hand->worker->held.word, hand->words);
	return true;
}

static __always_inline bool ws_hand_return(struct ws_hand *hand)
{
	ws_tick(hand, push, hand->pushes);
	ws_tick(hand, pop, hand->pops);
	hand->worker->checksum += hand->checksum;
	ws_tally(hand->worker, hand->tally[0], hand->tally[1], hand->tally[2], hand->tally[3]);
	return !hand->budget;
}

/* clang-format off */
#define WS_DEFINE_LOOP(name, words, run, design, level)				\
	static noinline bool ws_loop_##name(struct ws_worker *worker)		\
	{									\
		struct ws_task task = {};					\
		struct ws_hand hand;						\
										\
		ws_hand_take(&hand, worker, design, level, words);		\
		if (ws_hand_first(&hand, &task) || ws_pop(&hand, &task)) {	\
			do {							\
				run(&hand, &task);				\
			} while (likely(--hand.budget) && ws_pop(&hand, &task));	\
		}								\
		return ws_hand_return(&hand);					\
	}

/*
 * WS_DEFINE_LOOPS(name, words, run) defines ws_NAME_loops, for tasks of @words words and
 *
 *   static __always_inline void run(struct ws_hand *hand, const struct ws_task *task)
 *
 * A sanitizer keeps the hand in memory, so nothing folds, and each copy of the loop
 * would hold every design. Such builds get one copy that chooses as it goes.
 */
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__) || defined(WS_ONE_LOOP)

#define WS_LOOP_ROW(design, name) { ws_loop_##name, ws_loop_##name, ws_loop_##name },

#define WS_DEFINE_LOOPS(name, words, run)						\
	WS_DEFINE_LOOP(name, words, run, worker->job->config->deque,			\
		       ws_worker_level(worker))						\
	static const struct ws_loops ws_##name##_loops = { { WS_DESIGNS(WS_LOOP_ROW, name) } }

#else

#define WS_DEFINE_LEVEL(design, name, words, run, suffix, level)			\
	WS_DEFINE_LOOP(name##_##design##_##suffix, words, run, WS_DESIGN_##design, level)

#define WS_LOOP_ROW(design, name)							\
	{ ws_loop_##name##_##design##_bare, ws_loop_##name##_##design##_count,		\
	  ws_loop_##name##_##design##_sum },

#define WS_DEFINE_LOOPS(name, words, run)						\
	WS_DESIGNS(WS_DEFINE_LEVEL, name, words, run, bare, WS_LEVEL_BARE)		\
	WS_DESIGNS(WS_DEFINE_LEVEL, name, words, run, count, WS_LEVEL_COUNT)		\
	WS_DESIGNS(WS_DEFINE_LEVEL, name, words, run, sum, WS_LEVEL_SUM)		\
	static const struct ws_loops ws_##name##_loops = { { WS_DESIGNS(WS_LOOP_ROW, name) } }

#endif
/* clang-format on */

#endif
