/* SPDX-License-Identifier: GPL-2.0 */
/* Keeping a workload's long loops short: those that build, reset and check its data. */
#ifndef WS_POLL_H
#define WS_POLL_H

#include "task/workload.h"

/* About a millisecond, if every step misses the cache. */
#define WS_POLL_STEPS 8192

/* Call this on each @step of a loop. It yields now and then; true means give -EINTR. */
static __always_inline bool ws_job_stopped(struct ws_job *job, u64 step)
{
	return unlikely(!(step % WS_POLL_STEPS)) && ws_limits_poll(job->limits);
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
		if (ws_limits_poll(job->limits))
			return -EINTR;
		memset((u8 *)memory + at, 0, min_t(size_t, bytes - at, BIT(20)));
	}
	return 0;
}

#endif
