// SPDX-License-Identifier: GPL-2.0
/* The overflow list's moves of whole segments. overflow.h describes it. */
#include "queues/overflow.h"

/* Replace the open segment, which must be empty, by the full @segment. */
static void ws_overflow_adopt(const struct ws_queue *queue, struct ws_segment *segment)
{
	struct ws_overflow *list = queue->overflow;

	if (list->open)
		ws_segment_cache_put(&list->cache, list->open);
	list->open = segment;
	list->room = queue->set->pool->capacity;
	WRITE_ONCE(list->count, list->room);
}

bool ws_overflow_extend(const struct ws_queue *queue)
{
	const struct ws_pool *pool = queue->set->pool;
	struct ws_overflow *list = queue->overflow;

	/* Publish the full segment first, so thieves can take it while we wait for memory. */
	if (list->open)
		list->below = (u64)ws_stack_push(pool, queue->sealed, list->open) * pool->capacity;
	WRITE_ONCE(list->count, 0);
	list->open = ws_segment_cache_get(&list->cache);
	list->room = list->open ? pool->capacity : 0;
	return list->open;
}

/* If the open segment is empty, reopen a sealed one. Return false if the list is empty. */
static bool ws_overflow_reach(const struct ws_queue *queue)
{
	struct ws_overflow *list = queue->overflow;
	struct ws_segment *segment;

	if (list->count)
		return true;
	if (!list->below)
		return false;

	segment = ws_stack_pop(queue->set->pool, queue->sealed);
	list->below = ws_overflow_sealed(queue);
	if (segment)
		ws_overflow_adopt(queue, segment);
	return segment;
}

bool ws_overflow_pop(const struct ws_queue *queue, struct ws_task *task)
{
	struct ws_overflow *list = queue->overflow;

	if (!ws_overflow_reach(queue))
		return false;
	WRITE_ONCE(list->count, list->count - 1);
	ws_task_copy(task->word, &list->open->word[list->count * queue->words], queue->words);
	return true;
}

u32 ws_overflow_pour(const struct ws_queue *queue, const struct ws_design *design)
{
	struct ws_overflow *list = queue->overflow;
	const u32 poured = list->count ? design->fill(queue, list->open->word, list->count) : 0;

	WRITE_ONCE(list->count, list->count - poured);
	return poured;
}

enum ws_steal_outcome ws_overflow_steal(const struct ws_queue *victim, const struct ws_queue *own)
{
	struct ws_segment *segment;
	const enum ws_steal_outcome outcome = ws_stack_try_pop(own->set->pool, victim->sealed,
							       &segment);

	if (outcome == WS_STEAL_SUCCESS)
		ws_overflow_adopt(own, segment);
	return outcome;
}

u64 ws_overflow_sealed(const struct ws_queue *queue)
{
	const struct ws_pool *pool = queue->set->pool;

	return (u64)ws_stack_depth(pool, queue->sealed) * pool->capacity;
}
