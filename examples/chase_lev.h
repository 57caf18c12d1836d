/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * A queue of your own, to start from: Chase and Lev's deque in plain C11, with the orderings of Le,
 * Pop, Cohen and Zappa Nardelli. wsbench defines wsq_task before it includes this file.
 *
 *   wsbench check --queue chase_lev.h
 *   wsbench run --queue chase_lev.h -L deque=chase_lev,split
 */
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct wsq {
	_Alignas(128) _Atomic int64_t top;
	_Alignas(128) _Atomic int64_t bottom;
	_Alignas(128) wsq_task *slots;
	int64_t mask;
};

static inline void wsq_init(struct wsq *q, wsq_task *slots, size_t size)
{
	q->slots = slots;
	q->mask = (int64_t)size - 1;
}

static inline bool wsq_push(struct wsq *q, wsq_task task)
{
	const int64_t bottom = atomic_load_explicit(&q->bottom, memory_order_relaxed);
	const int64_t top = atomic_load_explicit(&q->top, memory_order_acquire);

	if (bottom - top > q->mask)
		return false;
	q->slots[bottom & q->mask] = task;
	atomic_store_explicit(&q->bottom, bottom + 1, memory_order_release);
	return true;
}

static inline bool wsq_pop(struct wsq *q, wsq_task *task)
{
	const int64_t last = atomic_load_explicit(&q->bottom, memory_order_relaxed) - 1;
	int64_t top;
	bool won;

	atomic_store_explicit(&q->bottom, last, memory_order_relaxed);
	atomic_thread_fence(memory_order_seq_cst); /* pairs with the thief's */
	top = atomic_load_explicit(&q->top, memory_order_relaxed);
	*task = q->slots[last & q->mask];
	if (top < last)
		return true;

	won = top == last && atomic_compare_exchange_strong(&q->top, &top, top + 1);
	atomic_store_explicit(&q->bottom, last + 1, memory_order_relaxed);
	return won;
}

static inline bool wsq_steal(struct wsq *q, wsq_task *task)
{
	int64_t top = atomic_load_explicit(&q->top, memory_order_acquire);

	atomic_thread_fence(memory_order_seq_cst); /* pairs with the owner's */
	if (top >= atomic_load_explicit(&q->bottom, memory_order_acquire))
		return false;
	*task = q->slots[top & q->mask];
	return atomic_compare_exchange_strong(&q->top, &top, top + 1);
}

static inline size_t wsq_size(struct wsq *q)
{
	const int64_t top = atomic_load_explicit(&q->top, memory_order_relaxed);
	const int64_t length = atomic_load_explicit(&q->bottom, memory_order_relaxed) - top;

	return length > 0 ? (size_t)length : 0;
}
