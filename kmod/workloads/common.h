/* SPDX-License-Identifier: GPL-2.0 */
/* What several workloads share. */
#ifndef WS_WORKLOADS_COMMON_H
#define WS_WORKLOADS_COMMON_H

#include "base/random.h"
#include "task/workload.h"

/* Helpers that let the long loops which build, reset and check a workload's data yield and stop. */

/* This many steps take about a millisecond, if each one misses the cache. */
#define WS_POLL_STEPS 8192

/*
 * Call this before each @step of a loop, counting from 0. It yields now and then. Once it has been
 * true, every later loop ends before its first step, so none of them sees half-built data.
 */
static __always_inline bool ws_job_stopped(struct ws_job *job, u64 step)
{
	return unlikely(!(step % WS_POLL_STEPS)) && ws_limits_poll(job->limits);
}

/* ws_job_stopped() for steps that take a microsecond or two: a card, a string, an object. */
static inline bool __must_check ws_job_poll_at(struct ws_job *job, u64 step)
{
	return ws_job_stopped(job, 16 * step);
}

/* What a hook returns after such loops. */
static inline int __must_check ws_job_status(const struct ws_job *job)
{
	return ws_limits_stopped(job->limits) ? -EINTR : 0;
}

/* Zero @memory, unless the run stops. */
static inline void ws_job_clear(const struct ws_job *job, void *memory, size_t bytes)
{
	for (size_t at = 0; at < bytes && !ws_limits_poll(job->limits); at += BIT(20))
		memset((u8 *)memory + at, 0, min_t(size_t, bytes - at, BIT(20)));
}

/* Set @items from @first up to @end to those numbers, by Fisher and Yates's inside-out shuffle. */
static inline void ws_job_shuffle(struct ws_job *job, u32 *items, u32 first, u32 end)
{
	u64 random = job->params.seed;

	for (u32 i = first; i < end && !ws_job_stopped(job, i - first); i++) {
		const u32 other = first + ws_random_below(&random, i - first + 1);

		items[i] = items[other];
		items[other] = i;
	}
}

/* What refine, dedup and collect share: chances, ranges of work, and expected answers. */

/* Return true with the probability @share, which is in units of 1 / WS_FRACTION_ONE. */
static inline bool ws_chance(u64 *random, u64 share)
{
	return ws_random_below(random, WS_FRACTION_ONE) < share;
}

/* Pack the range of items from @first up to @end into one word of a task. */
static inline u64 ws_range_word(u32 first, u32 end)
{
	return (u64)end << 32 | first;
}

/* Find the expected answers by running the sequential version. This is the last step of setup(). */
static inline int __must_check ws_job_expect_sequential(struct ws_job *job)
{
	return job->workload->reset(job) ?: job->workload->sequential(job, job->expected);
}

/* What mark and collect share: a bitmap of marks, and the stack of their sequential versions. */

/* Marking changes no object, so reading a mark needs no ordering. */
static __always_inline bool ws_is_marked(const u64 *marks, u32 item)
{
	return READ_ONCE(marks[item / 64]) & BIT_ULL(item % 64);
}

/*
 * Mark @item, and return true for exactly one caller. It uses a CAS only if the bitmap is
 * @shared with other threads. Reading first avoids a write if @item is marked already.
 */
static __always_inline bool ws_claim(u64 *marks, u32 item, bool shared)
{
	u64 *word = &marks[item / 64];
	u64 bit = BIT_ULL(item % 64), seen = shared ? READ_ONCE(*word) : *word;

	while (!(seen & bit)) {
		u64 found = seen;

		if (shared)
			found = cmpxchg(word, seen, seen | bit);
		else
			*word = seen | bit;
		if (likely(found == seen))
			return true;
		seen = found;
	}
	return false;
}

/*
 * A stack that pops one item ahead, as workers do with ws_pop_ahead(). The children of an
 * item then wait one turn, which gives their prefetches time to finish.
 */
struct ws_mark_stack {
	u32 *base;
	u32 *top;
	u32 next; /* the item that was popped ahead, if @ahead */
	bool ahead;
};

static __always_inline struct ws_mark_stack ws_mark_stack_in(u32 *memory)
{
	return (struct ws_mark_stack){ .base = memory, .top = memory };
}

static __always_inline void ws_mark_stack_push(struct ws_mark_stack *stack, u32 item)
{
	*stack->top++ = item;
}

/* Return false if the stack is empty. */
static __always_inline bool ws_mark_stack_pop(struct ws_mark_stack *stack, u32 *item)
{
	if (!stack->ahead && stack->top == stack->base)
		return false;
	*item = stack->ahead ? stack->next : *--stack->top;
	stack->ahead = stack->top > stack->base;
	if (stack->ahead)
		stack->next = *--stack->top;
	return true;
}

/*
 * chunking.c: HotSpot's two ways to split a long array of references into tasks.
 *
 * tail is the Parallel scavenge of 2010. An array of more than 3/2 chunks is queued as one array
 * task. That task cuts a chunk off the tail, queues the remainder so that a thief can have it, and
 * scans the chunk. The last one scans all that remains. So an array is a serial chain.
 *
 * fanout is today's. Whoever finds an array scans the odd references at its head, and queues one
 * array task for the whole chunks. An array task claims the next chunk from a shared index, and
 * queues several more tasks, until there is one for each worker. Each chunk gets exactly one task.
 */

/* An array task has this many bits for each end of its range of references. */
#define WS_SCAN_BITS 31

struct ws_chunking {
	u64 length;	/* of a chunk */
	u64 shortest;	/* the shortest array that is split */
	u64 *indexes;	/* fanout: a shared index for each stretch of @length references */
	u32 fan_out;	/* fanout: the most tasks that one queues; 0 means tail */
	u32 most_tasks; /* fanout: how many may be pending for one array */
};

/* The bytes that ws_chunking_setup() allocates, with the same arguments. */
u64 ws_chunking_bytes(const struct ws_job_params *params, u64 references, u64 longest);

/*
 * Set up for disjoint arrays, of at most @longest references each, that lie within a range of this
 * many @references.
 */
int __must_check ws_chunking_setup(struct ws_chunking *chunking, struct ws_job *job, u64 references,
				   u64 longest);

/* Whether @params split an array of @length. */
bool ws_chunking_splits(const struct ws_job_params *params, u64 length);

/* Count the array tasks that an array of @length needs. */
u64 ws_chunk_count(const struct ws_chunking *chunking, u64 length);

/* fanout: how many tasks to queue after a claim, with @done chunks before it and @left from it. */
static inline u64 ws_fan_out(const struct ws_chunking *chunking, u64 done, u64 left)
{
	const u64 pending = min_t(u64, (chunking->fan_out - 1) * done + 1,
				  min_t(u64, left, chunking->most_tasks));

	return min_t(u64, chunking->fan_out, min_t(u64, left, chunking->most_tasks + 1) - pending);
}

#endif
