// SPDX-License-Identifier: GPL-2.0
/* Waiting for a spinlock or a mutex. lock.h describes them. */
#include "queues/lock.h"

/* A model checker lowers this, so that its short runs reach the sleep. */
#ifndef WS_MUTEX_MOST_POLLS
#define WS_MUTEX_MOST_POLLS U32_MAX
#endif

enum ws_mutex_state {
	WS_MUTEX_FREE,
	WS_MUTEX_HELD,
	WS_MUTEX_CONTENDED /* held, and threads may be asleep on it */
};

/* The clock is read only between two tries, so that nobody holds the lock longer for it. */
void ws_lock_slowly(u64 *lock, struct ws_counters *counters)
{
	const u64 since_ns = ws_now_ns();
	u64 now = since_ns;

	for (u32 failures = 0; !ws_trylock(lock); failures++) {
		ws_lock_backoff(failures);
		now = ws_now_ns();
	}
	ws_count(counters, lock_wait_ns, now - since_ns);
}

void ws_mutex_init(struct ws_mutex *mutex)
{
	ws_signal_init(&mutex->sleepers);
}

/* Poll for as long as @habit says. True if the mutex came free, and is now in the state @taken. */
static bool ws_mutex_spin(struct ws_mutex *mutex, const struct ws_mutex_habit *habit, u64 taken)
{
	const u32 polls = min_t(u32, habit->polls, WS_MUTEX_MOST_POLLS);

	for (u32 poll = 0;; poll++) {
		const u64 state = READ_ONCE(mutex->state);

		if (state == WS_MUTEX_FREE && cmpxchg(&mutex->state, state, taken) == state)
			return true;
		if (poll == polls + habit->yields || (state != WS_MUTEX_HELD && !habit->persists))
			return false;
		if (poll >= polls)
			ws_yield();
		for (u32 i = 0; poll < polls && i < habit->pauses; i++)
			cpu_relax();
	}
}

static void ws_mutex_sleep(struct ws_mutex *mutex)
{
	const u32 seen = ws_signal_read(&mutex->sleepers);

	if (READ_ONCE(mutex->state) == WS_MUTEX_CONTENDED ||
	    cmpxchg(&mutex->state, WS_MUTEX_HELD, WS_MUTEX_CONTENDED) != WS_MUTEX_FREE)
		ws_signal_wait(&mutex->sleepers, seen, WS_FOREVER);
}

u64 ws_mutex_lock(struct ws_mutex *mutex, const struct ws_mutex_habit *habit)
{
	u64 since_ns;

	if (cmpxchg(&mutex->state, WS_MUTEX_FREE, WS_MUTEX_HELD) == WS_MUTEX_FREE)
		return 0;
	since_ns = ws_now_ns();
	/* A thread that has slept cannot know whether others still do, so it assumes that. */
	for (u64 taken = WS_MUTEX_HELD; !ws_mutex_spin(mutex, habit, taken);
	     taken = WS_MUTEX_CONTENDED)
		ws_mutex_sleep(mutex);
	return since_ns;
}

void ws_mutex_unlock(struct ws_mutex *mutex, u64 waiting_since, struct ws_counters *counters)
{
	if (cmpxchg(&mutex->state, WS_MUTEX_HELD, WS_MUTEX_FREE) != WS_MUTEX_HELD) {
		ws_unlock(&mutex->state);
		ws_signal_wake(&mutex->sleepers, 1);
	}
	if (waiting_since)
		ws_count(counters, lock_wait_ns, ws_now_ns() - waiting_since);
}
