/* SPDX-License-Identifier: GPL-2.0 */
/* Helpers that let the long loops which build, reset and check a workload's data yield and stop. */
#ifndef WS_POLL_H
#define WS_POLL_H

#include "base/random.h"
#include "task/workload.h"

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

#endif
