/* SPDX-License-Identifier: GPL-2.0 */
/* Chase and Lev's deque with its own array, which doubles. Old arrays are kept until the end. */
#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>

#ifndef FIRST_SIZE
#define FIRST_SIZE size
#endif

struct array {
	struct array *older;
	int64_t mask;
	wsq_task slots[];
};

struct wsq {
	struct {
		_Atomic int64_t top, bottom;
	} ends;
	struct array *_Atomic array;
};

static struct array *make_array(int64_t size, struct array *older)
{
	struct array *array = malloc(sizeof(*array) + size * sizeof(wsq_task));

	array->older = older;
	array->mask = size - 1;
	return array;
}

static void wsq_init(struct wsq *q, wsq_task *slots, size_t size)
{
	q->array = make_array(FIRST_SIZE, NULL);
}

static void wsq_destroy(struct wsq *q)
{
	for (struct array *array = q->array, *older; array; array = older) {
		older = array->older;
		free(array);
	}
}

static bool wsq_push(struct wsq *q, wsq_task task)
{
	const int64_t bottom = atomic_load_explicit(&q->ends.bottom, memory_order_relaxed);
	const int64_t top = atomic_load_explicit(&q->ends.top, memory_order_acquire);
	struct array *array = atomic_load_explicit(&q->array, memory_order_relaxed), *old = array;

	if (bottom - top > array->mask) {
		array = make_array(2 * (old->mask + 1), old);
		for (int64_t i = top; i < bottom; i++)
			array->slots[i & array->mask] = old->slots[i & old->mask];
		atomic_store_explicit(&q->array, array, memory_order_release); /* has grown */
	}
	array->slots[bottom & array->mask] = task;
	atomic_store_explicit(&q->ends.bottom, bottom + 1, memory_order_release);
	return true;
}

static bool wsq_pop(struct wsq *q, wsq_task *task)
{
	const int64_t last = --q->ends.bottom;
	const struct array *array = q->array;
	int64_t top = q->ends.top;
	bool won;

	*task = array->slots[last & array->mask];
	if (top < last)
		return true;
	won = top == last && atomic_compare_exchange_strong(&q->ends.top, &top, top + 1);
	q->ends.bottom = last + 1;
	return won;
}

static bool wsq_steal(struct wsq *q, wsq_task *task)
{
	int64_t top = q->ends.top;
	const struct array *array;

	if (top >= q->ends.bottom)
		return false;
	array = atomic_load_explicit(&q->array, memory_order_acquire);
	*task = array->slots[top & array->mask];
	return atomic_compare_exchange_strong(&q->ends.top, &top, top + 1);
}

static size_t wsq_size(struct wsq *q)
{
	const int64_t length = q->ends.bottom - q->ends.top;

	return length > 0 ? (size_t)length : 0;
}
