/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Segments of tasks, the pool that they come from, and a lock-free stack of them.
 *
 *   head = tag:id  ->  segment.link = depth:id  ->  ...  ->  id 0
 *
 * A segment is named by its id, which leaves half of a head for a tag. Every
 * change to a head raises the tag, so a stale CAS fails though the same segment
 * is back on top. Segments are not freed before the run ends, so it is harmless
 * to read the link of one that another thread has just taken.
 */
#ifndef WS_POOL_H
#define WS_POOL_H

#include "base/limits.h"
#include "queues/queue.h"

#define WS_SEGMENT_WORDS 510
#define WS_CHUNK_SEGMENTS 64

/* All but @link belongs to whoever holds the segment. */
struct ws_segment {
	u64 link;
	u32 id;
	u32 note; /* for the design that holds it */
	u64 word[WS_SEGMENT_WORDS];
};

#define WS_CHUNK_BYTES (WS_CHUNK_SEGMENTS * sizeof(struct ws_segment))

struct ws_pool {
	struct ws_segment **chunks;
	u64 max_chunks;
	struct ws_limits *limits;
	u32 capacity; /* tasks in a full segment */

	u64 free __aligned(WS_ALIGN); /* the head of a stack */
	u64 nr_chunks;
};

/* One thread's supply: a spare segment, and the ids of its newest chunk that it has not used. */
struct ws_segment_cache {
	struct ws_pool *pool;
	struct ws_counters *counters;
	struct ws_segment *spare;
	u32 fresh;
	u32 nr_fresh;
	int node;
};

/* A pool for tasks of @words words, which grows until @limits says no. */
int __must_check ws_pool_init(struct ws_pool *pool, struct ws_limits *limits, u32 words);
void ws_pool_release(struct ws_pool *pool);

/* NULL means that memory ran out or the run was stopped. It may sleep. */
struct ws_segment *__must_check ws_segment_cache_get(struct ws_segment_cache *cache);
void ws_segment_cache_put(struct ws_segment_cache *cache, struct ws_segment *segment);

/* NULL for id 0. */
struct ws_segment *ws_segment_of(const struct ws_pool *pool, u32 id);

/* Push gives the stack's new depth. */
u32 ws_stack_push(const struct ws_pool *pool, u64 *head_at, struct ws_segment *segment);

/* One try. */
enum ws_steal_outcome ws_stack_try_pop(const struct ws_pool *pool, u64 *head_at,
				       struct ws_segment **segment);

/* NULL only if the stack was empty. */
struct ws_segment *ws_stack_pop(const struct ws_pool *pool, u64 *head_at);

/* 0 only if the stack was empty; otherwise exact only at rest. */
u32 ws_stack_depth(const struct ws_pool *pool, const u64 *head_at);

#endif
