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
	struct timespec timeout = {
		.tv_sec = timeout_ns / NSEC_PER_SEC,
		.tv_nsec = timeout_ns % NSEC_PER_SEC,
	};

	/* Pairs with ws_signal_wake(): either it sees this waiter, or the futex sees its count. */
	__atomic_fetch_add(&signal->waiters, 1, __ATOMIC_SEQ_CST);
	syscall(SYS_futex, &signal->count, FUTEX_WAIT_PRIVATE, seen,
		timeout_ns == WS_FOREVER ? NULL : &timeout);
	__atomic_fetch_sub(&signal->waiters, 1, __ATOMIC_RELAXED);
}

void ws_signal_wake(struct ws_signal *signal, int waiters)
{
	/* Pairs with the increment of waiters in ws_signal_wait(). */
	__atomic_fetch_add(&signal->count, 1, __ATOMIC_SEQ_CST);
	if (__atomic_load_n(&signal->waiters, __ATOMIC_SEQ_CST))
		syscall(SYS_futex, &signal->count, FUTEX_WAKE_PRIVATE, waiters);
}
