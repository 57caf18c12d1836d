/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Scanning an array of references, and chunking a long one as HotSpot's
 * Parallel scavenge did in 2010.
 *
 * An array of more than 3/2 chunks is queued as one array task. That task cuts
 * a chunk off the tail, queues the remainder first so that a thief can have it,
 * and then scans the chunk. The last one scans all that remains.
 *
 * Tasks are one word. If neither of the two bits below is set, the workload defines the task.
 */
#ifndef WS_SCAN_H
#define WS_SCAN_H

#include "task/loop.h"

#define WS_SCAN_CHUNK BIT_ULL(63) /* an array task: HotSpot's masked task */
#define WS_SCAN_REST BIT_ULL(62)  /* the rest of a scan that was suspended */
#define WS_SCAN_BITS 31		  /* in each end of a range */

/* References @from to @to - 1. */
struct ws_range {
	u32 from;
	u32 to;
};

/* Return the chunk length, or 0 for no chunking. HotSpot's breadth-first order never chunks. */
static inline u64 ws_chunk_length(const struct ws_job_params *params)
{
	return params->order == WS_ORDER_BREADTH ? 0 : params->chunk;
}

static inline bool ws_chunk_splits(u64 length, u64 chunk)
{
	return length > chunk + chunk / 2 && chunk;
}

/* Count the array tasks that an array of @length needs. */
static inline u64 ws_chunk_count(u64 length, u64 chunk)
{
	if (!ws_chunk_splits(length, chunk))
		return 0;
	return 1 + DIV_ROUND_UP(length - (chunk + chunk / 2), chunk);
}

static __always_inline struct ws_task ws_scan_task(u64 kind, u32 from, u32 to)
{
	return (struct ws_task){ { kind | (u64)from << WS_SCAN_BITS | to } };
}

static __always_inline void ws_scan_queue(struct ws_task_context *context, u32 from, u32 to)
{
	struct ws_task task = ws_scan_task(WS_SCAN_CHUNK, from, to);

	ws_tick(context, chunk_push, 1);
	ws_push(context, &task);
}

/*
 * Begin on a newly found @array. Return true if the caller should scan it now, or false if it
 * was long enough to be queued as an array task.
 */
static __always_inline bool ws_scan_start(struct ws_task_context *context, struct ws_range array,
					  u64 chunk)
{
	if (likely(!ws_chunk_splits(array.to - array.from, chunk)))
		return true;
	ws_tick(context, arrays_chunked, 1);
	ws_scan_queue(context, array.from, array.to);
	return false;
}

static __always_inline bool ws_is_scan(const struct ws_task *task)
{
	return task->word[0] & (WS_SCAN_CHUNK | WS_SCAN_REST);
}

/* Return the range that @task must scan. ws_is_scan() must be true of @task. */
static __always_inline struct ws_range ws_scan_resume(struct ws_task_context *context,
						      const struct ws_task *task, u64 chunk)
{
	const u32 mask = BIT(WS_SCAN_BITS) - 1;
	struct ws_range range = { task->word[0] >> WS_SCAN_BITS & mask, task->word[0] & mask };

	if (task->word[0] & WS_SCAN_REST)
		return range;
	ws_tick(context, array_chunks, 1);
	if (ws_chunk_splits(range.to - range.from, chunk)) {
		ws_scan_queue(context, range.from, range.to - chunk);
		ws_flush(context);
		range.from = range.to - chunk;
	}
	return range;
}

/* Cut @range to the @most references that one task may scan, and suspend the rest. */
static __always_inline void ws_scan_bound(struct ws_task_context *context, struct ws_range *range,
					  u32 most)
{
	if (unlikely(range->to - range->from > most)) {
		struct ws_task rest = ws_scan_task(WS_SCAN_REST, range->from + most, range->to);

		ws_suspend(context, &rest);
		range->to = range->from + most;
	}
	ws_weigh(context, range->to - range->from);
}

#endif
