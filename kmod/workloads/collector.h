/* SPDX-License-Identifier: GPL-2.0 */
/* What refine, dedup and collect share: chances, ranges of work, and expected answers. */
#ifndef WS_COLLECTOR_H
#define WS_COLLECTOR_H

#include "workloads/poll.h"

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

#endif
