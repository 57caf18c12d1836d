/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Scanning an array of references, in chunks if it is long.
 *
 * Tasks are one word. If neither of the two bits below is set, the workload defines the task.
 */
#ifndef WS_SCAN_H
#define WS_SCAN_H

#include "task/loop.h"
#include "workloads/common.h"

#define WS_SCAN_CHUNK BIT_ULL(63) /* an array task: HotSpot's masked task */
#define WS_SCAN_REST BIT_ULL(62)  /* the rest of a scan that was suspended */

/* References @from to @to - 1. */
struct ws_range {
	u32 from;
	u32 to;
};

static __always_inline struct ws_task ws_scan_task(u64 kind, u32 from, u32 to)
{
	return (struct ws_task){ { kind | (u64)from << WS_SCAN_BITS | to } };
}

static __always_inline void ws_scan_queue(struct ws_task_context *context, struct ws_range rest)
{
	struct ws_task task = ws_scan_task(WS_SCAN_CHUNK, rest.from, rest.to);

	ws_tick(context, chunk_push, 1);
	ws_push(context, &task);
}

/* Arrays do not overlap, so no two have their first whole chunk in the same stretch. */
static inline u64 *ws_scan_index(const struct ws_chunking *chunking, struct ws_range chunks)
{
	return &chunking->indexes[chunks.from / chunking->length];
}

/* Begin on a newly found @array. Return the part to scan now; any other is now queued. */
static __always_inline struct ws_range ws_scan_start(struct ws_task_context *context,
						     struct ws_range array,
						     const struct ws_chunking *chunking)
{
	struct ws_range rest = array;

	if (likely(array.to - array.from < chunking->shortest))
		return array;
	if (chunking->fan_out) {
		rest.from += (array.to - array.from) % chunking->length;
		WRITE_ONCE(*ws_scan_index(chunking, rest), 0);
	}
	ws_tick(context, arrays_chunked, 1);
	ws_scan_queue(context, rest);
	return (struct ws_range){ array.from, rest.from };
}

static __always_inline bool ws_is_scan(const struct ws_task *task)
{
	return task->word[0] & (WS_SCAN_CHUNK | WS_SCAN_REST);
}

/* Return the range that @task must scan. ws_is_scan() must be true of @task. */
static __always_inline struct ws_range ws_scan_resume(struct ws_task_context *context,
						      const struct ws_task *task,
						      const struct ws_chunking *chunking)
{
	const u32 mask = BIT(WS_SCAN_BITS) - 1;
	struct ws_range rest = { task->word[0] >> WS_SCAN_BITS & mask, task->word[0] & mask };
	struct ws_range range = rest;
	u64 further;

	if (task->word[0] & WS_SCAN_REST)
		return range;
	ws_tick(context, array_chunks, 1);
	if (chunking->fan_out) {
		const u64 done = ws_atomic_add(ws_scan_index(chunking, rest), 1) - 1;

		range.from += done * chunking->length;
		range.to = range.from + chunking->length;
		further = ws_fan_out(chunking, done, (rest.to - range.from) / chunking->length);
	} else {
		further = rest.to - rest.from >= chunking->shortest;
		if (further) {
			rest.to -= chunking->length;
			range.from = rest.to;
		}
	}
	for (; further; further--) {
		ws_scan_queue(context, rest);
		ws_flush(context);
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
