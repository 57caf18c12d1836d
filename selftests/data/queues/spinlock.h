/* SPDX-License-Identifier: GPL-2.0 */
/* A ring behind a spin lock. Its helpers have names that the kernel and the tool use too. */
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define likely(x) (x)
#define ARRAY_SIZE 1
typedef uint64_t u64;

struct wsq {
	atomic_flag lock;
	struct {
		u64 head, tail;
	};
	unsigned int spare : 3;
	void (*unused)(void);
	wsq_task *ring __attribute__((aligned(64)));
	size_t size;
};

static __attribute__((noinline)) void cpu_relax(void)
{
}

static void spin_lock(struct wsq *q)
{
	while (atomic_flag_test_and_set_explicit(&q->lock, memory_order_acquire))
		cpu_relax();
}

static void spin_unlock(struct wsq *q)
{
	atomic_flag_clear_explicit(&q->lock, memory_order_release);
}

static void wsq_init(struct wsq *q, wsq_task *slots, size_t size)
{
	q->ring = slots;
	q->size = size;
}

static bool wsq_push(struct wsq *q, wsq_task task)
{
	bool room;

	spin_lock(q);
	room = q->tail - q->head < q->size;
	if (likely(room))
		q->ring[q->tail++ % q->size] = task;
	spin_unlock(q); /* after a push */
	return room;
}

static bool wsq_pop(struct wsq *q, wsq_task *task)
{
	bool found;

	spin_lock(q);
	found = q->tail != q->head;
	if (found)
		*task = q->ring[--q->tail % q->size];
	spin_unlock(q);
	return found;
}

static bool wsq_steal(struct wsq *q, wsq_task *task)
{
	const wsq_task *slot;

	spin_lock(q);
	if (q->tail == q->head) {
		spin_unlock(q); /* after finding nothing */
		return false;
	}
	slot = &q->ring[q->head++ % q->size];
	*task = *slot; spin_unlock(q);
	return true;
}

static size_t wsq_size(struct wsq *q)
{
	return *(volatile u64 *)&q->tail - *(volatile u64 *)&q->head;
}
