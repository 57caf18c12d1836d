/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The locks for which a queue's thread may wait: a spinlock, and a mutex that sleeps. Both add
 * the wait to the thread's lock_wait_ns, and read the clock only if the lock was taken.
 */
#ifndef WS_LOCK_H
#define WS_LOCK_H

#include "base/atomic.h"
#include "base/counters.h"

void ws_lock_slowly(u64 *lock, struct ws_counters *counters);

/* Take a spinlock, which ws_unlock() releases. */
static inline void ws_lock(u64 *lock, struct ws_counters *counters)
{
	if (unlikely(!ws_trylock(lock)))
		ws_lock_slowly(lock, counters);
}

/* A spinlock on which a thread goes to sleep if it has polled for long enough. */
struct ws_mutex {
	u64 nr_sleepers __aligned(WS_ALIGN);
	struct ws_signal signal;

	u64 lock __aligned(WS_ALIGN);
};

/* What a thread does before it sleeps on a mutex, and again after each wake-up. */
struct ws_mutex_habit {
	u32 polls;
	u32 pauses;    /* after each poll */
	u32 yields;    /* further polls, after each of which it yields */
	bool persists; /* it polls on although others sleep, or although it has lost a race */
};

/* The mutex must be zeroed. */
void ws_mutex_init(struct ws_mutex *mutex);

/* Return the time at which the caller began to wait, or 0 if the mutex was free. */
u64 __must_check ws_mutex_lock(struct ws_mutex *mutex, const struct ws_mutex_habit *habit);

/*
 * @waiting_since is what ws_mutex_lock() returned. The wait is timed up to here, because a clock
 * read under the lock would hold up every other thread.
 */
void ws_mutex_unlock(struct ws_mutex *mutex, u64 waiting_since, struct ws_counters *counters);

#endif
