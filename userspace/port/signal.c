// SPDX-License-Identifier: GPL-2.0
/* Signals on futexes. A wake-up that nobody waits for makes no system call. */
#include <linux/futex.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "base/platform.h"

void ws_signal_init(struct ws_signal *signal)
{
	*signal = (struct ws_signal){};
}

u32 ws_signal_read(const struct ws_signal *signal)
{
	/* Pairs with the increment of count in ws_signal_wake(). */
	return smp_load_acquire(&signal->count);
}

void ws_signal_wait(struct ws_signal *signal, u32 seen, u64 timeout_ns)
{
	const u64 now = ws_now_ns(), until_ns = now + min_t(u64, timeout_ns, WS_FOREVER - now);
	const struct timespec until = {
		.tv_sec = until_ns / NSEC_PER_SEC,
		.tv_nsec = until_ns % NSEC_PER_SEC,
	};

	/* Pairs with ws_signal_wake(): either it sees this waiter, or the futex sees its count. */
	__atomic_fetch_add(&signal->waiters, 1, __ATOMIC_SEQ_CST);
	/* A timer's signal must not end the wait, or every pause would wake a sleeping worker. */
	TEMP_FAILURE_RETRY(syscall(SYS_futex, &signal->count, FUTEX_WAIT_BITSET_PRIVATE, seen,
				   until_ns == WS_FOREVER ? NULL : &until, NULL,
				   FUTEX_BITSET_MATCH_ANY));
	__atomic_fetch_sub(&signal->waiters, 1, __ATOMIC_RELAXED);
}

void ws_signal_wake(struct ws_signal *signal, int waiters)
{
	/* Pairs with the increment of waiters in ws_signal_wait(). */
	__atomic_fetch_add(&signal->count, 1, __ATOMIC_SEQ_CST);
	if (__atomic_load_n(&signal->waiters, __ATOMIC_SEQ_CST))
		syscall(SYS_futex, &signal->count, FUTEX_WAKE_PRIVATE, waiters);
}
