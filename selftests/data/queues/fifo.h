/* SPDX-License-Identifier: GPL-2.0 */
/* A FIFO ring like Go's: the owner and the thieves all take from the head, by CAS. */
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef uint32_t position;

struct wsq {
	_Atomic position head, tail;
	wsq_task *slots;
	size_t size;
};

static void wsq_init(struct wsq *q, wsq_task *slots, size_t size)
{
	q->slots = slots;
	q->size = size;
}

static bool wsq_push(struct wsq *q, wsq_task task)
{
	const position head = atomic_load_explicit(&q->head, memory_order_acquire);
	const position tail = atomic_load_explicit(&q->tail, memory_order_relaxed);

	if ((position)(tail - head) >= q->size)
		return false;
	q->slots[tail % q->size] = task;
	atomic_store_explicit(&q->tail, tail + 1, memory_order_release);
	return true;
}

static bool wsq_steal(struct wsq *q, wsq_task *task)
{
	position head = atomic_load_explicit(&q->head, memory_order_acquire);

	do {
		if (head == atomic_load_explicit(&q->tail, memory_order_acquire))
			return false;
		*task = q->slots[head % q->size];
	} while (!atomic_compare_exchange_weak_explicit(&q->head, &head, head + 1,
							memory_order_acq_rel, memory_order_acquire));
	return true;
}

static bool wsq_pop(struct wsq *q, wsq_task *task)
{
	return wsq_steal(q, task);
}

static size_t wsq_size(struct wsq *q)
{
	const position head = q->head;

	return (position)(q->tail - head);
}
