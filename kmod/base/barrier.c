// SPDX-License-Identifier: GPL-2.0
/* The barrier at the start gate and after each increment. */
#include "base/barrier.h"

#include "base/atomic.h"

void ws_barrier_init(struct ws_barrier *barrier, u32 threads)
{
	barrier->arrived = 0;
	barrier->threads = threads;
	ws_signal_init(&barrier->opened);
}

bool ws_barrier_arrive(struct ws_barrier *barrier, u64 spin_ns)
{
	const u32 seen = ws_signal_read(&barrier->opened), threads = barrier->threads;
	u64 sleep_at;

	if (ws_atomic_add(&barrier->arrived, 1) == threads)
		return true;

	sleep_at = ws_now_ns() + spin_ns;
	while (ws_signal_read(&barrier->opened) == seen) {
		if (ws_now_ns() >= sleep_at)
			ws_signal_wait(&barrier->opened, seen, WS_FOREVER);
		else if (ws_should_yield())
			ws_yield();
		else
			cpu_relax();
	}
	return false;
}

void ws_barrier_open(struct ws_barrier *barrier)
{
	WRITE_ONCE(barrier->arrived, 0);
	ws_signal_wake(&barrier->opened, WS_WAKE_ALL);
}
