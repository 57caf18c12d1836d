/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * An adapter for a queue of pointers: that of Taskflow 3.9, unchanged. Debian has it in the package
 * libtaskflow-cpp-dev. If it lies elsewhere, add --queue-flags '-I DIR'.
 *
 *   wsbench check --queue taskflow.hpp
 *   wsbench run --queue taskflow.hpp -L deque=taskflow,split
 */
#include <taskflow/core/tsq.hpp>

struct wsq {
	tf::UnboundedTaskQueue<wsq_task *> queue;
};

/* A task of one word is never 0, so it can pass for a pointer. A wider one goes on the heap. */
constexpr bool fits_in_pointer = sizeof(wsq_task) == sizeof(wsq_task *);

static wsq_task *to_pointer(wsq_task task)
{
	return fits_in_pointer ? reinterpret_cast<wsq_task *>(task.word[0]) : new wsq_task(task);
}

static bool from_pointer(wsq_task *pointer, wsq_task *task)
{
	if (!pointer)
		return false;
	if (fits_in_pointer) {
		task->word[0] = reinterpret_cast<uintptr_t>(pointer);
	} else {
		*task = *pointer;
		delete pointer;
	}
	return true;
}

/* wsbench has run the queue's constructor. It has its own storage, and grows. */
static void wsq_init(wsq *, wsq_task *, size_t)
{
}

static bool wsq_push(wsq *q, wsq_task task)
{
	q->queue.push(to_pointer(task));
	return true;
}

static bool wsq_pop(wsq *q, wsq_task *task)
{
	return from_pointer(q->queue.pop(), task);
}

static bool wsq_steal(wsq *q, wsq_task *task)
{
	return from_pointer(q->queue.steal(), task);
}

static size_t wsq_size(wsq *q)
{
	return q->queue.size();
}
