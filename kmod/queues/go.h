/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The run queue of Go's scheduler, by Dmitry Vyukov and the Go authors. All but the global queue
 * is lock-free.
 *
 *    head               tail
 *     v                   v
 *     [ oldest ... newer ]   runnext: [ newest ]     all take at head; the owner adds at tail
 *
 * 1. A push goes to runnext, and moves the task that was there to the ring. A pop tries runnext,
 *    then the ring, then the global queue.
 * 2. Only the owner writes tail. head only rises, and only by CAS. A thief copies half the ring
 *    and then claims it, so a stale copy is thrown away.
 * 3. A full ring sheds its older half to the global queue. Every 61st task comes from there, not
 *    counting those from runnext.
 * 4. A task may be wider than a CAS. So runnext has two places, and a word that counts the pushes
 *    and says whether the latest is still there. The count chooses the place.
 * 5. A thief takes runnext only if the ring is empty and the task has lain there for 3 us.
 */
#ifndef WS_GO_H
#define WS_GO_H

#include "queues/global.h"

enum {
	WS_GO_TAIL,
	WS_GO_SCHEDULE,
	WS_GO_RUNNEXT,
	WS_GO_PLACES,
	WS_GO_HEAD,
	WS_GO_WATCH
};

#define WS_GO_FULL 1ULL
#define WS_GO_PUSH 2ULL

#define WS_GO_FAIRNESS_TICKS 61

/* The owner's alone. */
struct ws_go_schedule {
	u64 tick;	/* tasks that it has taken from anywhere but runnext */
	u64 slice_tick; /* the tick at which the time slice began */
	u64 slice_ns;	/* how long that has lasted */
};

extern const struct ws_design ws_go_design;

/* Owner: the ring looked full from @head on. False if a thief has made room since. */
bool ws_go_shed(const struct ws_queue *queue, u64 head, const struct ws_task *task);

/* Owner: take up to @most tasks from the global queue. The ring has room for all but @task. */
bool ws_go_refill(const struct ws_queue *queue, struct ws_task *task, u32 most);

static __always_inline struct ws_go_schedule *ws_go_schedule(const struct ws_queue *queue)
{
	return (struct ws_go_schedule *)queue->field[WS_GO_SCHEDULE];
}

static __always_inline u64 *ws_go_place(const struct ws_queue *queue, u64 runnext, u32 words)
{
	return queue->field[WS_GO_PLACES] + runnext / WS_GO_PUSH % 2 * words;
}

static __always_inline void ws_go_publish(u64 *tail_at, u64 tail)
{
	/* Publish the slots before the index. Pairs with the acquire of tail in the steal. */
	smp_store_release(tail_at, tail);
}

static __always_inline void ws_go_loop_open(struct ws_cursor *cursor, const struct ws_queue *queue)
{
	ws_cursor_open(cursor, queue, queue->field[WS_GO_TAIL], queue->field[WS_GO_HEAD]);
	cursor->fifo = true;
}

static __always_inline void ws_go_enqueue(struct ws_cursor *cursor, const u64 *place, u32 words)
{
	/*
	 * A thief has read a slot before it is reused. Pairs with the CAS in the steal.
	 * The checker cannot see this: in its model no load reads from a later store.
	 */
	const u64 head = smp_load_acquire(cursor->peer_at);
	u64 task[WS_MAX_WORDS] = {};

	ws_slot_read(task, place, words);
	if (unlikely(cursor->bottom - head > cursor->mask)) {
		struct ws_task shed = {};

		ws_task_copy(shed.word, task, words);
		if (ws_go_shed(cursor->queue, head, &shed))
			return;
	}
	ws_slot_write(ws_cursor_slot(cursor, cursor->bottom, words), task, words);
	ws_go_publish(cursor->bottom_at, ++cursor->bottom);
}

static __always_inline bool ws_go_loop_push(struct ws_cursor *cursor, const struct ws_task *task,
					    u32 words)
{
	u64 *runnext = cursor->queue->field[WS_GO_RUNNEXT];
	u64 old = READ_ONCE(*runnext), seen;
	const u64 filled = (old | WS_GO_FULL) + WS_GO_PUSH;

	ws_slot_write(ws_go_place(cursor->queue, filled, words), task->word, words);
	while (unlikely((seen = cmpxchg(runnext, old, filled)) != old))
		old = seen;
	if (old & WS_GO_FULL)
		ws_go_enqueue(cursor, ws_go_place(cursor->queue, old, words), words);
	return true;
}

static __always_inline bool ws_go_pop_runnext(const struct ws_queue *queue, struct ws_task *task,
					      u32 words)
{
	u64 *runnext = queue->field[WS_GO_RUNNEXT];
	const u64 old = READ_ONCE(*runnext);

	if (!(old & WS_GO_FULL) || cmpxchg(runnext, old, old - WS_GO_FULL) != old)
		return false;
	ws_slot_read(task->word, ws_go_place(queue, old, words), words);
	return true;
}

static __always_inline bool ws_go_dequeue(struct ws_cursor *cursor, struct ws_task *task, u32 words)
{
	u64 head = READ_ONCE(*cursor->peer_at), seen;

	for (; head != cursor->bottom; head = seen) {
		seen = cmpxchg(cursor->peer_at, head, head + 1);
		if (likely(seen == head)) {
			ws_slot_read(task->word, ws_cursor_slot(cursor, head, words), words);
			return true;
		}
	}
	return false;
}

static __always_inline enum ws_pop_outcome ws_go_loop_pop(struct ws_cursor *cursor,
							  struct ws_task *task, u32 words,
							  struct ws_steal_result *stolen)
{
	const struct ws_queue *queue = cursor->queue;
	struct ws_go_schedule *schedule = ws_go_schedule(queue);

	if (likely(schedule->tick % WS_GO_FAIRNESS_TICKS) || !ws_global_length(queue->set) ||
	    !ws_go_refill(queue, &stolen->task, 1)) {
		if (ws_go_pop_runnext(queue, task, words))
			return WS_POP_FAST;
		if (likely(ws_go_dequeue(cursor, task, words))) {
			schedule->tick++;
			return WS_POP_FAST;
		}
		if (!ws_go_refill(queue, &stolen->task, ws_global_batch(queue)))
			return WS_POP_EMPTY;
		ws_go_loop_open(cursor, queue);
	}
	ws_task_copy(task->word, stolen->task.word, words);
	return WS_POP_FAST;
}

#endif
