// SPDX-License-Identifier: GPL-2.0
/* The pool of segments and the lock-free stack. pool.h describes them. */
#include "queues/pool.h"

#include "base/atomic.h"

int ws_pool_init(struct ws_pool *pool, struct ws_limits *limits, u32 words)
{
	pool->limits = limits;
	pool->capacity = WS_SEGMENT_WORDS / words;
	pool->max_chunks = min_t(u64, limits->limit_bytes / WS_CHUNK_BYTES + 1,
				 U32_MAX / WS_CHUNK_SEGMENTS);
	pool->chunks = ws_limits_alloc(limits, pool->max_chunks * sizeof(void *), WS_ANY_NODE);
	return pool->chunks ? 0 : -ENOMEM;
}

void ws_pool_release(struct ws_pool *pool)
{
	for (u64 i = 0; i < min_t(u64, pool->nr_chunks, pool->max_chunks); i++) {
		ws_free(pool->chunks[i], WS_CHUNK_BYTES);
		if (ws_should_yield())
			ws_yield();
	}
	ws_free(pool->chunks, pool->max_chunks * sizeof(void *));
	pool->chunks = NULL;
	pool->nr_chunks = 0;
}

struct ws_segment *ws_segment_of(const struct ws_pool *pool, u32 id)
{
	if (!id--)
		return NULL;
	return pool->chunks[id / WS_CHUNK_SEGMENTS] + id % WS_CHUNK_SEGMENTS;
}

static bool ws_segment_cache_grow(struct ws_segment_cache *cache)
{
	struct ws_pool *pool = cache->pool;
	struct ws_segment *chunk = ws_limits_alloc(pool->limits, WS_CHUNK_BYTES, cache->node);
	u64 index;

	if (!chunk)
		return false;
	index = ws_atomic_add(&pool->nr_chunks, 1) - 1;
	if (index >= pool->max_chunks) {
		ws_free(chunk, WS_CHUNK_BYTES);
		ws_limits_stop(pool->limits, "memory: no segment ids are left");
		return false;
	}
	ws_name_block(chunk, WS_CHUNK_BYTES, "pool: segments", -1);
	pool->chunks[index] = chunk;
	cache->fresh = index * WS_CHUNK_SEGMENTS + 1;
	cache->nr_fresh = WS_CHUNK_SEGMENTS;
	ws_count(cache->counters, peak_bytes, WS_CHUNK_BYTES);
	return true;
}

struct ws_segment *ws_segment_cache_get(struct ws_segment_cache *cache)
{
	struct ws_segment *segment = cache->spare;

	cache->spare = NULL;
	if (!segment)
		segment = ws_stack_pop(cache->pool, &cache->pool->free);
	if (segment)
		return segment;

	if (!cache->nr_fresh && !ws_segment_cache_grow(cache))
		return NULL;
	segment = ws_segment_of(cache->pool, cache->fresh);
	segment->id = cache->fresh++;
	cache->nr_fresh--;
	return segment;
}

void ws_segment_cache_put(struct ws_segment_cache *cache, struct ws_segment *segment)
{
	if (cache->spare)
		ws_stack_push(cache->pool, &cache->pool->free, cache->spare);
	cache->spare = segment;
}

/*
 * Heads and links both keep a count (a tag or a depth) in the high half, and an id in the low.
 * Return the count of @word plus one, with the id of @source.
 */
static u64 ws_stack_next(u64 word, u64 source)
{
	return ((word >> 32) + 1) << 32 | (u32)source;
}

/* Return the head, and set @link to the link of the top segment, or to 0 if there is none. */
static u64 ws_stack_peek(const struct ws_pool *pool, const u64 *head_at, u64 *link)
{
	/* See the top segment, its chunk and its tasks. Pairs with the CAS in ws_stack_push(). */
	const u64 head = smp_load_acquire(head_at);
	const struct ws_segment *segment = ws_segment_of(pool, head);

	*link = segment ? READ_ONCE(segment->link) : 0;
	return head;
}

u32 ws_stack_push(const struct ws_pool *pool, u64 *head_at, struct ws_segment *segment)
{
	u64 head, link;

	do {
		head = ws_stack_peek(pool, head_at, &link);
		link = ws_stack_next(link, head);
		WRITE_ONCE(segment->link, link);
	} while (cmpxchg(head_at, head, ws_stack_next(head, segment->id)) != head);
	return link >> 32;
}

enum ws_steal_outcome ws_stack_try_pop(const struct ws_pool *pool, u64 *head_at,
				       struct ws_segment **segment)
{
	u64 link, head = ws_stack_peek(pool, head_at, &link);

	if (!(u32)head)
		return WS_STEAL_EMPTY;
	if (cmpxchg(head_at, head, ws_stack_next(head, link)) != head)
		return WS_STEAL_CONTENDED;
	*segment = ws_segment_of(pool, head);
	return WS_STEAL_SUCCESS;
}

struct ws_segment *ws_stack_pop(const struct ws_pool *pool, u64 *head_at)
{
	struct ws_segment *segment = NULL;

	while (ws_stack_try_pop(pool, head_at, &segment) == WS_STEAL_CONTENDED)
		;
	return segment;
}

u32 ws_stack_depth(const struct ws_pool *pool, const u64 *head_at)
{
	u64 link, head = ws_stack_peek(pool, head_at, &link);

	return (u32)head ? max_t(u32, link >> 32, 1) : 0;
}
