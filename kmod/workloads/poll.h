/* SPDX-License-Identifier: GPL-2.0 */
/* Keeping a workload's long loops short: those that build, reset and check its data. */
#ifndef WS_POLL_H
#define WS_POLL_H

#include "workloads/workload.h"

/* About a millisecond, if every step misses the cache. */
#define WS_POLL_STEPS 8192

/* Call this on each @step of a loop. It yields now and then; true means give -EINTR. */
static __always_inline bool ws_job_stopped(struct ws_job *job, u64 step)
{
	return unlikely(!(step % WS_POLL_STEPS)) && ws_guard_poll(job->guard);
}

#endif
