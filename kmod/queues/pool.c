// SPDX-License-Identifier: GPL-2.0
/* The pool of segments and the lock-free stack. pool.h describes them. */
#include "queues/pool.h"

#include "base/atomic.h"

int ws_pool_init(struct ws_pool *pool, struct ws_limits *limits, u32 words, u32 nr_nodes)
{
	pool->limits = limits;
	pool->nr_nodes = min_t(u32, nr_nodes, WS_POOL_NODES);
	pool->capacity = WS_SEGMENT_WORDS / words;
	pool->max_chunks = min_t(u64, limits->limit_bytes / WS_CHUNK_BYTES + 1,
				 U32_MAX / WS_CHUNK_SEGMENTS);
	pool->chunks = ws_limits_alloc(limits, pool->max_chunks * sizeof(*pool->chunks),
				       WS_ANY_NODE);
	return pool->chunks ? 0 : -ENOMEM;
}

void ws_pool_release(struct ws_pool *pool)
{
	for (u64 i = 0; i < min_t(u64, pool->nr_chunks, pool->max_chunks); i++) {
		ws_free(pool->chunks[i].segments, WS_CHUNK_BYTES);
		if (ws_should_yield())
			ws_yield();
	}
	ws_free(pool->chunks, pool->max_chunks * sizeof(*pool->chunks));
	pool->chunks = NULL;
	pool->nr_chunks = 0;
}

struct ws_segment *ws_segment_of(const struct ws_pool *pool, u32 id)
{
	if (!id--)
		return NULL;
	return pool->chunks[id / WS_CHUNK_SEGMENTS].segments + id % WS_CHUNK_SEGMENTS;
}

/* Give ids to a new chunk on @node, which may be NULL. Return its first segment, or NULL. */
static struct ws_segment *ws_pool_adopt(struct ws_pool *pool, struct ws_segment *segments, int node)
{
	u64 index;

	if (!segments)
		return NULL;
	index = ws_atomic_add(&pool->nr_chunks, 1) - 1;
	if (index >= pool->max_chunks) {
		ws_free(segments, WS_CHUNK_BYTES);
		ws_limits_stop(pool->limits, "memory: no segment ids are left");
		return NULL;
	}
	ws_name_block(segments, WS_CHUNK_BYTES, "pool: segments", -1);
	pool->chunks[index] = (struct ws_chunk){ segments, node % pool->nr_nodes };
	segments->id = index * WS_CHUNK_SEGMENTS + 1;
	return segments;
}

static struct ws_pool_node *ws_home_of(struct ws_pool *pool, const struct ws_segment *segment)
{
	return &pool->nodes[pool->chunks[(segment->id - 1) / WS_CHUNK_SEGMENTS].home];
}

bool ws_pool_reserve(struct ws_pool *pool, int node)
{
	struct ws_segment *first =
		ws_pool_adopt(pool, ws_limits_alloc_spare(pool->limits, WS_CHUNK_BYTES, node),
			      node);

	if (first)
		ws_stack_push(pool, &ws_home_of(pool, first)->reserve, first);
	return first;
}

/* Make the chunk that starts at @first, which may be NULL, the thread's own. Return @first. */
static struct ws_segment *ws_segment_cache_open(struct ws_segment_cache *cache,
						struct ws_segment *first)
{
	if (!first)
		return NULL;
	cache->fresh = first->id + 1;
	cache->nr_fresh = WS_CHUNK_SEGMENTS - 1;
	ws_count(cache->counters, peak_bytes, WS_CHUNK_BYTES);
	return first;
}

static struct ws_segment *ws_segment_cache_fresh(struct ws_segment_cache *cache)
{
	struct ws_segment *segment;

	if (!cache->nr_fresh)
		return NULL;
	segment = ws_segment_of(cache->pool, cache->fresh);
	segment->id = cache->fresh++;
	cache->nr_fresh--;
	return segment;
}

/* Another node's memory is slower, but not as slow as allocating inside the window. */
struct ws_segment *ws_segment_cache_get(struct ws_segment_cache *cache)
{
	struct ws_pool *pool = cache->pool;
	struct ws_segment *segment = cache->spare;

	cache->spare = NULL;
	for (u32 step = 0; !segment && step < pool->nr_nodes; step++) {
		struct ws_pool_node *node = &pool->nodes[(cache->node + step) % pool->nr_nodes];

		segment = ws_stack_pop(pool, &node->free) ?: ws_segment_cache_fresh(cache);
		if (!segment)
			segment = ws_segment_cache_open(cache, ws_stack_pop(pool, &node->reserve));
	}
	if (segment)
		return segment;
	segment = ws_limits_alloc(pool->limits, WS_CHUNK_BYTES, cache->node);
	return ws_segment_cache_open(cache, ws_pool_adopt(pool, segment, cache->node));
}

void ws_segment_cache_put(struct ws_segment_cache *cache, struct ws_segment *segment)
{
	if (cache->spare)
		ws_stack_push(cache->pool, &ws_home_of(cache->pool, cache->spare)->free,
			      cache->spare);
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
