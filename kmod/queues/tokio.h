/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The run queue of Tokio's multi-threaded scheduler, by Carl Lerche and the Tokio contributors.
 * The owner never waits for a thief, but the global ("injection") queue has a lock.
 *
 *    steal      real             tail
 *     v          v                 v
 *     [ claimed  | oldest ... newer ]   lifo: [ newest ]       head packs steal and real
 *
 * 1. A push goes to the LIFO slot, and moves the task that was there to the ring. No thief can
 *    reach that slot. After three pops from it in a row, pushes go straight to the ring.
 * 2. A thief claims half the ring by raising real, copies it, and then raises steal to match.
 *    While the two differ, other thieves give up, and the owner leaves those slots alone.
 * 3. The owner pops at real, by CAS. Only it writes tail. Indices have 32 bits.
 * 4. A full ring sheds its newer half to the global queue. The owner takes one task from there
 *    about every 200 us, and a batch when it has nothing else.
 */
#ifndef WS_TOKIO_H
#define WS_TOKIO_H

#include "queues/global.h"

enum {
	WS_TOKIO_LIFO,
	WS_TOKIO_TAIL,
	WS_TOKIO_HEAD
};

#define WS_TOKIO_LIFO_POLLS 3

/* The owner's alone, except that others read @full. */
struct ws_tokio_core {
	u64 full;
	struct ws_task lifo;
	u32 lifo_polls; /* pops from the LIFO slot in a row */
	u32 tick;	/* other pops */
	u32 interval;	/* ticks between two looks at the global queue */
	u32 timed_tick; /* the last that @task_ns takes into account */
	u64 untimed_ns; /* the time since then */
	u64 task_ns;	/* a moving average of the time for each tick */
};

extern const struct ws_design ws_tokio_design;

/* Owner: the ring looked full at @head. False if a thief has come since, so look again. */
bool ws_tokio_shed(const struct ws_queue *queue, u64 head, const struct ws_task *task);

/* Owner: take a batch from the global queue, into @task and the ring. */
bool ws_tokio_refill(const struct ws_queue *queue, struct ws_task *task);

static __always_inline struct ws_tokio_core *ws_tokio_core(const struct ws_queue *queue)
{
	return (struct ws_tokio_core *)queue->field[WS_TOKIO_LIFO];
}

static __always_inline u64 ws_tokio_pack(u32 steal, u32 real)
{
	return (u64)steal << 32 | real;
}

static __always_inline u32 ws_tokio_steal_index(u64 head)
{
	return head >> 32;
}

static __always_inline bool ws_tokio_has_thief(u64 head)
{
	return ws_tokio_steal_index(head) != (u32)head;
}

/* Read head, in order to learn which slots the owner may write. */
static __always_inline u64 ws_tokio_read_head(const u64 *head_at)
{
	/*
	 * A thief has read a slot before it is reused. Pairs with the last CAS in the steal.
	 * The checker cannot see this: in its model no load reads from a later store.
	 */
	return smp_load_acquire(head_at);
}

static __always_inline void ws_tokio_publish(u64 *tail_at, u64 tail)
{
	/* Publish the slots before the index. Pairs with the acquire of tail in the steal. */
	smp_store_release(tail_at, tail);
}

static __always_inline void ws_tokio_loop_open(struct ws_cursor *cursor,
					       const struct ws_queue *queue)
{
	ws_cursor_open(cursor, queue, queue->field[WS_TOKIO_TAIL], queue->field[WS_TOKIO_HEAD]);
	cursor->fifo = true;
}

static __always_inline void ws_tokio_enqueue(struct ws_cursor *cursor, const u64 *task, u32 words)
{
	for (;;) {
		const u64 head = ws_tokio_read_head(cursor->peer_at);
		struct ws_task shed;

		if (likely((u32)(cursor->bottom - ws_tokio_steal_index(head)) <= cursor->mask))
			break;
		shed = (struct ws_task){};
		ws_task_copy(shed.word, task, words);
		if (ws_tokio_shed(cursor->queue, head, &shed)) {
			cursor->bottom = READ_ONCE(*cursor->bottom_at);
			return;
		}
	}
	ws_slot_write(ws_cursor_slot(cursor, cursor->bottom, words), task, words);
	ws_tokio_publish(cursor->bottom_at, ++cursor->bottom);
}

static __always_inline bool ws_tokio_loop_push(struct ws_cursor *cursor, const struct ws_task *task,
					       u32 words)
{
	struct ws_tokio_core *core = ws_tokio_core(cursor->queue);
	u64 displaced[WS_MAX_WORDS] = {};

	if (core->lifo_polls < WS_TOKIO_LIFO_POLLS) {
		ws_task_copy(displaced, core->lifo.word, words);
		ws_task_copy(core->lifo.word, task->word, words);
		if (!READ_ONCE(core->full)) {
			WRITE_ONCE(core->full, true);
			return true;
		}
	} else {
		ws_task_copy(displaced, task->word, words);
	}
	ws_tokio_enqueue(cursor, displaced, words);
	return true;
}

static __always_inline bool ws_tokio_dequeue(struct ws_cursor *cursor, struct ws_task *task,
					     u32 words)
{
	u64 head = READ_ONCE(*cursor->peer_at), seen;

	for (; (u32)head != (u32)cursor->bottom; head = seen) {
		const u32 real = head + 1;
		const u32 steal = ws_tokio_has_thief(head) ? ws_tokio_steal_index(head) : real;

		seen = cmpxchg(cursor->peer_at, head, ws_tokio_pack(steal, real));
		if (likely(seen == head)) {
			ws_slot_read(task->word, ws_cursor_slot(cursor, head, words), words);
			return true;
		}
	}
	return false;
}

static __always_inline enum ws_pop_outcome ws_tokio_loop_pop(struct ws_cursor *cursor,
							     struct ws_task *task, u32 words,
							     struct ws_steal_result *stolen)
{
	const struct ws_queue *queue = cursor->queue;
	struct ws_tokio_core *core = ws_tokio_core(queue);

	if (READ_ONCE(core->full)) {
		WRITE_ONCE(core->full, false);
		core->lifo_polls++;
		ws_task_copy(task->word, core->lifo.word, words);
		return WS_POP_FAST;
	}
	core->lifo_polls = 0;
	if (likely(++core->tick % core->interval) || !ws_global_take(queue, &stolen->task, 0, 1)) {
		if (likely(ws_tokio_dequeue(cursor, task, words)))
			return WS_POP_FAST;
		if (!ws_tokio_refill(queue, &stolen->task))
			return WS_POP_EMPTY;
		ws_tokio_loop_open(cursor, queue);
	}
	ws_task_copy(task->word, stolen->task.word, words);
	return WS_POP_FAST;
}

#endif
