/* SPDX-License-Identifier: GPL-2.0 */
/* The standard library's deque behind its mutex. A batch goes by way of a thread-local vector. */
#include <atomic>
#include <deque>
#include <iostream>
#include <mutex>
#include <vector>

static std::atomic<long> pushes;
static thread_local std::vector<wsq_task> loot;

struct wsq {
	std::mutex lock;
	std::deque<wsq_task> tasks;
};

static void wsq_init(wsq *, wsq_task *, size_t)
{
}

static bool wsq_push(wsq *q, wsq_task task)
{
	std::lock_guard<std::mutex> guard(q->lock);

	pushes.fetch_add(1, std::memory_order_relaxed);
	q->tasks.push_back(task);
	return true;
}

static bool wsq_pop(wsq *q, wsq_task *task)
{
	std::lock_guard<std::mutex> guard(q->lock); /* the owner's */

	if (q->tasks.empty())
		return false;
	*task = q->tasks.back();
	q->tasks.pop_back();
	return true;
}

static size_t take(wsq *q, bool half, wsq_task *task)
{
	std::lock_guard<std::mutex> guard(q->lock);
	const size_t count = half ? (q->tasks.size() + 1) / 2 : !q->tasks.empty();

	loot.assign(q->tasks.begin(), q->tasks.begin() + count);
	q->tasks.erase(q->tasks.begin(), q->tasks.begin() + count);
	if (count)
		*task = loot[0];
	return count;
}

static bool wsq_steal(wsq *q, wsq_task *task)
{
	return take(q, false, task);
}

static size_t wsq_steal_batch(wsq *victim, wsq *own, wsq_task *task)
{
	const size_t count = take(victim, true, task);

	for (size_t i = 1; i < count; i++)
		wsq_push(own, loot[i]);
	return count; /* in all */
}

static size_t wsq_size(wsq *q)
{
	std::lock_guard<std::mutex> guard(q->lock);

	return q->tasks.size();
}
