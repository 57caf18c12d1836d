/* SPDX-License-Identifier: GPL-2.0 */
/* What all the ways of waiting for work have in common. */
#ifndef WS_IDLE_H
#define WS_IDLE_H

#include "search/state.h"

enum ws_idle_outcome {
	WS_SAW_NOTHING,
	WS_SAW_WORK,
	WS_SAW_END
};

/*
 * Account for the time so far, and then call @look, if there is one and the phase goes on. It
 * returns true if it sees work.
 */
enum ws_idle_outcome ws_idle_poll(struct ws_searcher *searcher,
				  bool (*look)(struct ws_searcher *searcher));

/* Poll with @look until it sees work, or the phase ends, or the worker has spun long enough. */
enum ws_idle_outcome ws_idle_spin(struct ws_searcher *searcher,
				  bool (*look)(struct ws_searcher *searcher));

/* Sleep until @signal moves on from @seen, or for @length_ns, and count the wake-up. */
void ws_idle_sleep(struct ws_searcher *searcher, struct ws_signal *signal, u32 seen, u64 length_ns);

/* How long a worker sleeps if it is meant to sleep for @length_ns, given its slice's end. */
u64 ws_idle_sleep_ns(const struct ws_searcher *searcher, u64 length_ns);

/* How long a worker that has to watch the queues sleeps between two looks. */
u64 ws_idle_nap_ns(const struct ws_searcher *searcher);

/* Let a moment pass without touching shared memory. */
static inline void ws_spin_until(u64 until_ns)
{
	while (ws_now_ns() < until_ns)
		cpu_relax();
}

#endif
