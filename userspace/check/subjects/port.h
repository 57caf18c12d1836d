/* SPDX-License-Identifier: GPL-2.0 */
/* The kernel's vocabulary for a check, as C11 atomics, so that the checker sees each ordering. */
#ifndef WS_PORT_H
#define WS_PORT_H

#include "check/subject.h"
#include "port/kernel_types.h"
#include "port/module_only.h"

#define READ_ONCE(x) __atomic_load_n(&(x), __ATOMIC_RELAXED)
#define WRITE_ONCE(x, value) __atomic_store_n(&(x), value, __ATOMIC_RELAXED)
#define smp_load_acquire(at) __atomic_load_n(at, __ATOMIC_ACQUIRE)
#define smp_store_release(at, value) __atomic_store_n(at, value, __ATOMIC_RELEASE)

/* The kernel's read-modify-writes are fully ordered, but a cmpxchg() that fails is not. */
#define cmpxchg(at, old, new)                                                             \
	__extension__({                                                                   \
		__typeof__(*(at)) _seen = (old);                                          \
		if (__atomic_compare_exchange_n(at, &_seen, new, false, __ATOMIC_SEQ_CST, \
						__ATOMIC_RELAXED))                        \
			smp_mb();                                                         \
		_seen;                                                                    \
	})
#define ws_atomic_add(word, n)                                                                  \
	__extension__({                                                                         \
		const __typeof__(*(word)) _sum = __atomic_add_fetch(word, n, __ATOMIC_SEQ_CST); \
		smp_mb();                                                                       \
		_sum;                                                                           \
	})

#define smp_mb() __atomic_thread_fence(__ATOMIC_SEQ_CST)
#define smp_rmb() __atomic_thread_fence(__ATOMIC_ACQUIRE)
#define ws_light_barrier() __atomic_signal_fence(__ATOMIC_SEQ_CST)
#define ws_heavy_barrier(peer) wsbench_interrupt((peer)->index)
#define ws_multi_copy_atomic() false

#define WS_BWOS_BLOCKS 4
#define WS_BWOS_BLOCK_WORDS 4
#define WS_MUTEX_MOST_POLLS 1

#define cpu_relax() ((void)0)
#define ws_ticks() 1

struct ws_thread {
	unsigned int index;
};

struct ws_signal {
	u32 count;
};

#endif
