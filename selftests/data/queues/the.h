/* SPDX-License-Identifier: GPL-2.0 */
/* Cilk's THE protocol on a ring, with sequentially consistent atomics and no fence. */
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct wsq {
	_Atomic int64_t head, tail;
	atomic_int lock;
	wsq_task *slots;
	int64_t size;
};

static void lock(struct wsq *q)
{
	while (atomic_exchange_explicit(&q->lock, 1, memory_order_acquire))
		while (atomic_load_explicit(&q->lock, memory_order_relaxed))
			;
}

static void unlock(struct wsq *q)
{
	atomic_store_explicit(&q->lock, 0, memory_order_release);
}

static void wsq_init(struct wsq *q, wsq_task *slots, size_t size)
{
	q->slots = slots;
	q->size = (int64_t)size;
}

/* One slot stays free, because a thief moves head before it reads the task. */
static bool wsq_push(struct wsq *q, wsq_task task)
{
	const int64_t tail = q->tail;

	if (tail - q->head >= q->size - 1)
		return false;
	q->slots[tail % q->size] = task;
	q->tail = tail + 1;
	return true;
}

static bool wsq_pop(struct wsq *q, wsq_task *task)
{
	const int64_t last = q->tail - 1;
	bool found = true;

	q->tail = last;
	if (q->head > last) {
		lock(q);
		found = q->head <= last;
		if (!found)
			q->tail = last + 1;
		unlock(q);
	}
	if (found)
		*task = q->slots[last % q->size];
	return found;
}

static bool wsq_steal(struct wsq *q, wsq_task *task)
{
	int64_t first;
	bool found;

	lock(q);
	first = q->head;
	q->head = first + 1;
	found = first < q->tail;
	if (found)
		*task = q->slots[first % q->size];
	else
		q->head = first;
	unlock(q);
	return found;
}

static size_t wsq_size(struct wsq *q)
{
	const int64_t length = q->tail - q->head;

	return length > 0 ? (size_t)length : 0;
}
