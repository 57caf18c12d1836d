/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Decides when a phase has no work left. One word counts the active threads.
 *
 * A thread offers to stop only when every task that it queued has been taken,
 * and only an active thread takes or queues a task. So when the count reaches
 * zero no task exists and none can appear. It then stays zero: nobody rejoins.
 */
#ifndef WS_TERMINATOR_H
#define WS_TERMINATOR_H

#include "base/atomic.h"

struct ws_terminator {
	u64 active __aligned(WS_ALIGN);
	u64 master __aligned(WS_ALIGN); /* a lock, held by the one idle worker that spins */
	struct ws_signal sleepers;
};

/* While no thread uses it. */
static inline void ws_terminator_reset(struct ws_terminator *terminator, u32 threads)
{
	WRITE_ONCE(terminator->active, threads);
}

/* Stop being active. True for the last thread, which ends the phase. */
static inline bool ws_terminator_offer(struct ws_terminator *terminator)
{
	return !ws_atomic_add(&terminator->active, -1ULL);
}

static inline bool ws_terminator_done(const struct ws_terminator *terminator)
{
	return !READ_ONCE(terminator->active);
}

/* Become active again, before taking anything. False if the phase has ended. */
static inline bool __must_check ws_terminator_rejoin(struct ws_terminator *terminator)
{
	return ws_atomic_add_unless_zero(&terminator->active, 1);
}

#endif
