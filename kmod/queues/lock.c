// SPDX-License-Identifier: GPL-2.0
/* Waiting for a spinlock or a mutex. lock.h describes them. */
#include "queues/lock.h"

/* A model checker lowers this, so that its short runs reach the sleep. */
#ifndef WS_MUTEX_MOST_POLLS
#define WS_MUTEX_MOST_POLLS U32_MAX
#endif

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
	ws_signal_init(&mutex->signal);
}

/* Poll for as long as @habit says. True if that took the mutex. */
static bool ws_mutex_spin(struct ws_mutex *mutex, const struct ws_mutex_habit *habit)
{
	const u32 polls = min_t(u32, habit->polls, WS_MUTEX_MOST_POLLS);

	for (u32 poll = 0;; poll++) {
		const bool free = !READ_ONCE(mutex->lock);

		if (free && !cmpxchg(&mutex->lock, 0, 1))
			return true;
		if (poll == polls + habit->yields ||
		    (!habit->persists && (free || READ_ONCE(mutex->nr_sleepers))))
			return false;
		if (poll >= polls)
			ws_yield();
		for (u32 i = 0; poll < polls && i < habit->pauses; i++)
			cpu_relax();
	}
}

static void ws_mutex_sleep(struct ws_mutex *mutex)
{
	const u32 seen = ws_signal_read(&mutex->signal);

	ws_atomic_add(&mutex->nr_sleepers, 1);
	/* Be counted before looking at the lock. Pairs with the barrier in ws_mutex_unlock(). */
	smp_mb();
	if (READ_ONCE(mutex->lock))
		ws_signal_wait(&mutex->signal, seen, WS_FOREVER);
	ws_atomic_add(&mutex->nr_sleepers, -1ULL);
}

u64 ws_mutex_lock(struct ws_mutex *mutex, const struct ws_mutex_habit *habit)
{
	u64 since_ns;

	if (!cmpxchg(&mutex->lock, 0, 1))
		return 0;
	since_ns = ws_now_ns();
	while (!ws_mutex_spin(mutex, habit))
		ws_mutex_sleep(mutex);
	return since_ns;
}

void ws_mutex_unlock(struct ws_mutex *mutex, u64 waiting_since, struct ws_counters *counters)
{
	ws_unlock(&mutex->lock);
	/* Free the lock before looking for sleepers. Pairs with ws_mutex_sleep(). */
	smp_mb();
	if (READ_ONCE(mutex->nr_sleepers))
		ws_signal_wake(&mutex->signal, 1);
	if (waiting_since)
		ws_count(counters, lock_wait_ns, ws_now_ns() - waiting_since);
}
