/* SPDX-License-Identifier: GPL-2.0 */
/* What refine, dedup and collect share: shares, ranges of work, and polling during set-up. */
#ifndef WS_COLLECTOR_H
#define WS_COLLECTOR_H

#include "engine/random.h"
#include "workloads/poll.h"

/* clang-format off */
#define WS_COUNT_KEY(label, least, most, usual, text)					\
	{ .name = (label), .kind = WS_VALUE_COUNT, .min = (least), .max = (most),	\
	  .fallback = (usual), .meaning = (text) }

#define WS_SHARE_KEY(label, percent, text)					\
	{ .name = (label), .kind = WS_VALUE_FRACTION, .max = WS_FRACTION_ONE,	\
	  .fallback = WS_FRACTION_ONE / 100 * (percent), .meaning = (text) }
/* clang-format on */

/* The random numbers of item @index, which are the same whoever draws them, and whenever. */
static inline u64 ws_random_of(u64 seed, u64 index)
{
	return ws_mix(ws_mix(seed) + index);
}

/* True with the probability @share, a fraction. */
static inline bool ws_chance(u64 *random, u64 share)
{
	return ws_random_below(random, WS_FRACTION_ONE) < share;
}

/* The items from @first up to @end, as a task's word. */
static inline u64 ws_span_word(u32 first, u32 end)
{
	return (u64)end << 32 | first;
}

/* ws_job_stopped() for steps that take a microsecond or two: a card, a string, an object. */
static inline bool __must_check ws_job_poll_at(struct ws_job *job, u64 step)
{
	return ws_job_stopped(job, 16 * step);
}

/* memset() to zero, which polls. */
static inline int __must_check ws_job_clear(const struct ws_job *job, void *memory, size_t bytes)
{
	for (size_t at = 0; at < bytes; at += BIT(20)) {
		if (ws_guard_poll(job->guard))
			return -EINTR;
		memset((u8 *)memory + at, 0, min_t(size_t, bytes - at, BIT(20)));
	}
	return 0;
}

/* The end of setup(): expect what a sequential run finds. */
static inline int __must_check ws_job_rehearse(struct ws_job *job)
{
	int err = job->workload->reset(job);

	return err ? err : job->workload->sequential(job, job->expected);
}

#endif
