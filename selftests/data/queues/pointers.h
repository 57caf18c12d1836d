/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A ring of atomic pointers, in which null means empty. Whoever exchanges a pointer for null has
 * the task. Each thread starts its search where it last found one.
 */
#include <stdatomic.h>
#include <stdlib.h>

#define SLOTS 4

struct wsq {
	wsq_task *_Atomic slots[SLOTS];
};

static _Thread_local unsigned int last_found;

static void wsq_init(struct wsq *q, wsq_task *slots, size_t size)
{
}

static bool wsq_push(struct wsq *q, wsq_task task)
{
	for (int i = 0; i < SLOTS; i++) {
		wsq_task *box;

		if (q->slots[i])
			continue;
		box = sizeof(task) == sizeof(box) ? (void *)task.word[0] : malloc(sizeof(task));
		if (sizeof(task) > sizeof(box))
			*box = task;
		atomic_store_explicit(&q->slots[i], box, memory_order_release);
		return true;
	}
	return false;
}

static bool wsq_steal(struct wsq *q, wsq_task *task)
{
	for (int i = 0; i < SLOTS; i++, last_found++) {
		wsq_task *box = atomic_exchange(&q->slots[last_found % SLOTS], NULL);

		if (box && sizeof(*task) == sizeof(box)) {
			task->word[0] = (size_t)box;
		} else if (box) {
			*task = *box; free(box);
		}
		if (box)
			return true;
	}
	return false;
}

static bool wsq_pop(struct wsq *q, wsq_task *task)
{
	return wsq_steal(q, task);
}

static size_t wsq_size(struct wsq *q)
{
	size_t count = 0;

	for (int i = 0; i < SLOTS; i++)
		count += !!q->slots[i];
	return count;
}
