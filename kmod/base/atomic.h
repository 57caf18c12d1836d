/* SPDX-License-Identifier: GPL-2.0 */
/* A conditional add and a try-lock, built on the platform's CAS. */
#ifndef WS_ATOMIC_H
#define WS_ATOMIC_H

#include "base/platform.h"

/* False, with nothing changed, if the word is 0. */
static inline bool __must_check ws_atomic_add_unless_zero(u64 *word, u64 n)
{
	u64 old = READ_ONCE(*word), seen;

	while (old && (seen = cmpxchg(word, old, old + n)) != old)
		old = seen;
	return old;
}

static inline bool __must_check ws_trylock(u64 *lock)
{
	return !READ_ONCE(*lock) && !cmpxchg(lock, 0, 1);
}

/* Call this with rising @failures while waiting for a lock: its holder may need our CPU. */
static inline void ws_lock_backoff(u32 failures)
{
	if (failures % 64 == 63 || ws_should_yield())
		ws_yield();
	else
		cpu_relax();
}

static inline void ws_unlock(u64 *lock)
{
	/* Hand over what the lock guards. Pairs with the CAS that takes it. */
	smp_store_release(lock, 0);
}

#endif
