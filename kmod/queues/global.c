// SPDX-License-Identifier: GPL-2.0
/* The locked queue that all workers share. global.h describes it. */
#include "queues/global.h"

#include "base/atomic.h"
#include "queues/inbox.h"
#include "queues/overflow.h"

/* Finding a segment may mean waiting for memory, so have one ready before taking the lock. */
static void ws_global_prepare(struct ws_segment_cache *cache)
{
	if (!cache->spare)
		cache->spare = ws_segment_cache_get(cache);
}

static void ws_global_lock(struct ws_global_queue *global, struct ws_counters *counters)
{
	ws_count(counters, global_lock, 1);
	if (ws_trylock(&global->lock))
		return;
	ws_count(counters, global_contended, 1);
	ws_lock(&global->lock);
}

/* With the lock held. Return false if memory ran out, which has stopped the run. */
static bool ws_global_append(struct ws_global_queue *global, struct ws_segment_cache *cache,
			     const u64 *task, u32 words)
{
	if (!global->tail || global->added == cache->pool->capacity) {
		struct ws_segment *segment = ws_segment_cache_get(cache);

		if (!segment) {
			global->dropped++;
			return false;
		}
		if (global->tail)
			global->tail->note = segment->id;
		else
			global->head = segment;
		global->tail = segment;
		global->added = 0;
	}
	ws_slot_read(&global->tail->word[global->added++ * words], task, words);
	return true;
}

/* With the lock held, and a task in the queue. Return where the oldest lies, and pass over it. */
static const u64 *ws_global_next(struct ws_global_queue *global, struct ws_segment_cache *cache,
				 u32 words)
{
	if (global->taken == cache->pool->capacity) {
		struct ws_segment *spent = global->head;

		global->head = ws_segment_of(cache->pool, spent->note);
		global->taken = 0;
		ws_segment_cache_put(cache, spent);
	}
	return &global->head->word[global->taken++ * words];
}

static void ws_global_put(const struct ws_queue *ring, struct ws_segment_cache *cache, u64 index,
			  u32 count, const struct ws_task *task)
{
	struct ws_global_queue *global = ring->set->global;
	u64 length;

	ws_global_prepare(cache);
	ws_global_lock(global, cache->counters);
	length = READ_ONCE(global->length);
	for (u32 i = 0; i < count; i++)
		length += ws_global_append(global, cache, ws_queue_slot(ring, index + i),
					   ring->words);
	length += ws_global_append(global, cache, task->word, ring->words);
	WRITE_ONCE(global->length, length);
	ws_unlock(&global->lock);

	ws_count(cache->counters, global_push, count + 1);
	ws_counter_raise(&cache->counters->global_max, length);
}

void ws_global_spill(const struct ws_queue *queue, u64 index, u32 count, const struct ws_task *task)
{
	ws_global_put(queue, &queue->overflow->cache, index, count, task);
}

bool ws_global_submit(struct ws_producer *producer, const struct ws_task *task)
{
	const struct ws_queue_set *set = producer->home->set;

	if (ws_global_length(set) >= (u64)WS_INBOX_SLOTS * set->nr_producers)
		return false;
	ws_global_put(producer->home, producer->cache, 0, 0, task);
	ws_count(producer->counters, ext_attempt, 1);
	ws_count(producer->counters, ext_success, 1);
	return true;
}

u32 ws_global_take(const struct ws_queue *queue, struct ws_task *task, u64 index, u32 most)
{
	struct ws_segment_cache *cache = &queue->overflow->cache;
	struct ws_global_queue *global = queue->set->global;
	const u32 words = queue->words;
	u64 length, count;

	if (!ws_global_length(queue->set))
		return 0;
	ws_global_lock(global, queue->counters);
	length = READ_ONCE(global->length);
	count = min_t(u64, length / queue->set->nr_queues + 1, most);
	count = min_t(u64, count, length);
	if (count)
		ws_task_copy(task->word, ws_global_next(global, cache, words), words);
	for (u32 i = 1; i < count; i++)
		ws_slot_write(ws_queue_slot(queue, index + i - 1),
			      ws_global_next(global, cache, words), words);
	WRITE_ONCE(global->length, length - count);
	ws_unlock(&global->lock);

	ws_count(queue->counters, global_take, count);
	return count;
}
