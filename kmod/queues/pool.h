/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Segments of tasks, the pool that they come from, and a lock-free stack of them.
 *
 *   head = tag:id  ->  segment.link = depth:id  ->  ...  ->  id 0
 *
 * 1. A segment is named by a 32-bit id, which leaves half of the head for a tag.
 * 2. Every change to the head raises the tag. So a stale CAS fails even if the same segment is
 *    back on top.
 * 3. No segment is freed before the run ends. So it is harmless to read the link of a segment
 *    that another thread has just taken.
 */
#ifndef WS_POOL_H
#define WS_POOL_H

#include "base/limits.h"
#include "queues/queue.h"

#define WS_SEGMENT_WORDS 510
#define WS_CHUNK_SEGMENTS 64

/* Any thread may read @link. Only the thread that holds the segment may touch the rest. */
struct ws_segment {
	u64 link;
	u32 id;
	u32 note; /* for the design that holds it */
	u64 word[WS_SEGMENT_WORDS];
};

#define WS_CHUNK_BYTES (WS_CHUNK_SEGMENTS * sizeof(struct ws_segment))

/* Nodes whose numbers differ by a multiple of this share their stacks. */
#define WS_POOL_NODES 16

/* The heads of two stacks of segments that lie on one node. */
struct ws_pool_node {
	u64 free __aligned(WS_ALIGN); /* those that have been used */
	u64 reserve;		      /* the first of each chunk that no thread has had yet */
};

struct ws_chunk {
	struct ws_segment *segments;
	u32 home; /* its place in the pool's nodes */
};

struct ws_pool {
	struct ws_chunk *chunks;
	u64 max_chunks;
	struct ws_limits *limits;
	u32 capacity; /* tasks in a full segment */
	u32 nr_nodes; /* those of @nodes that threads use come first */

	u64 nr_chunks __aligned(WS_ALIGN);
	struct ws_pool_node nodes[WS_POOL_NODES];
};

/*
 * One thread's cache of free segments. It has at most one @spare that was used before, and
 * @nr_fresh unused ones from the thread's newest chunk, whose ids start at @fresh.
 */
struct ws_segment_cache {
	struct ws_pool *pool;
	struct ws_counters *counters;
	struct ws_segment *spare;
	struct ws_segment *batches; /* the one that it is filling for the global queue */
	u32 fresh;
	u32 nr_fresh;
	int node;
};

/*
 * Set up a pool for tasks of @words words, and threads on the nodes below @nr_nodes. It grows on
 * demand, as far as @limits allows.
 */
int __must_check ws_pool_init(struct ws_pool *pool, struct ws_limits *limits, u32 words,
			      u32 nr_nodes);
void ws_pool_release(struct ws_pool *pool);

/* Before a run: add a chunk on @node to the reserve. False if there is no memory to spare. */
bool __must_check ws_pool_reserve(struct ws_pool *pool, int node);

/*
 * Get a free segment, from the thread's own node if that has one. This may sleep. Return NULL if
 * memory ran out or the run was stopped.
 */
struct ws_segment *__must_check ws_segment_cache_get(struct ws_segment_cache *cache);
void ws_segment_cache_put(struct ws_segment_cache *cache, struct ws_segment *segment);

/* Return the segment that has this @id, or NULL if @id is 0. */
struct ws_segment *ws_segment_of(const struct ws_pool *pool, u32 id);

/* Push @segment, and return the new depth of the stack. */
u32 ws_stack_push(const struct ws_pool *pool, u64 *head_at, struct ws_segment *segment);

/* Try once to pop a segment. The try is contended if another thread changed the stack first. */
enum ws_steal_outcome ws_stack_try_pop(const struct ws_pool *pool, u64 *head_at,
				       struct ws_segment **segment);

/* Pop a segment, and try again on contention. Return NULL only if the stack was empty. */
struct ws_segment *ws_stack_pop(const struct ws_pool *pool, u64 *head_at);

/* Count the segments. 0 means that the stack was empty; any other count may be out of date. */
u32 ws_stack_depth(const struct ws_pool *pool, const u64 *head_at);

#endif
