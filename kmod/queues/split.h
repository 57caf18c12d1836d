/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The split queue as a design. The algorithm is in <wsbench/split.h>. This gives it the platform's
 * atomics, and the words that layout.c has placed.
 */
#ifndef WS_SPLIT_H
#define WS_SPLIT_H

#include "queues/queue.h"

/* The layout always puts limit straight after floor. */
enum {
	WS_SPLIT_bottom,
	WS_SPLIT_credit,
	WS_SPLIT_floor,
	WS_SPLIT_limit,
	WS_SPLIT_state,
	WS_SPLIT_asked,
};

#define WS_SPLIT_PORT
#define WS_SPLIT_QUEUE const struct ws_queue
#define WS_SPLIT_CURSOR struct ws_cursor
#define WS_SPLIT_THEFT struct ws_steal_result
#define ws_split_at(queue, name) ((queue)->field[WS_SPLIT_##name])
#define ws_split_bounds(queue) ws_split_at(queue, floor)
#define ws_split_setting(queue, name) ((*(queue)->set).name)
#define ws_split_last_rescue(queue) ((queue)->set->rescued_ns)
#define ws_split_now(theft) ((theft)->now)
#define ws_split_clock() ws_now_ns()

#define ws_split_load(at) READ_ONCE(*(at))
#define ws_split_store(at, value) WRITE_ONCE(*(at), value)
#define ws_split_acquire smp_load_acquire
#define ws_split_release smp_store_release
#define ws_split_cas cmpxchg
#define ws_split_light_barrier ws_light_barrier
#define ws_split_heavy_barrier(queue) (ws_heavy_barrier((queue)->owner), true)
#define ws_split_relax cpu_relax
#define ws_split_prefetch_to_write ws_prefetch_to_write

static inline void ws_split_count_slow_pop(const struct ws_queue *queue)
{
	if (queue->set->counting)
		ws_count(queue->counters, pop_slow, 1);
}

#include <wsbench/split.h>

extern const struct ws_design ws_split_design;

static __always_inline void ws_split_loop_open(struct ws_cursor *cursor,
					       const struct ws_queue *queue)
{
	ws_split_open(cursor, queue);
}

static __always_inline bool ws_split_loop_push(struct ws_cursor *cursor, const struct ws_task *task,
					       u32 words)
{
	return ws_split_cursor_push(cursor, task->word, words * sizeof(u64));
}

static __always_inline enum ws_pop_outcome ws_split_loop_pop(struct ws_cursor *cursor,
							     struct ws_task *task, u32 words,
							     struct ws_steal_result *stolen)
{
	return ws_split_cursor_pop(cursor, task->word, words * sizeof(u64)) ? WS_POP_FAST :
									      WS_POP_EMPTY;
}

#endif
