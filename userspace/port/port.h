/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The kernel's vocabulary on user threads, built on the compiler's atomics.
 * base/platform.h says what each port supplies.
 */
#ifndef WS_PORT_H
#define WS_PORT_H

#include "kernel_types.h"
#include "module_only.h"

#define barrier() __asm__ __volatile__("" : : : "memory")

#define READ_ONCE(x) (*(const volatile __typeof__(x) *)&(x))
#define WRITE_ONCE(x, value) ((void)(*(volatile __typeof__(x) *)&(x) = (value)))

#define smp_rmb() __atomic_thread_fence(__ATOMIC_ACQUIRE)
#define smp_wmb() __atomic_thread_fence(__ATOMIC_RELEASE)
#define smp_load_acquire(at) __atomic_load_n(at, __ATOMIC_ACQUIRE)
#define smp_store_release(at, value) __atomic_store_n(at, value, __ATOMIC_RELEASE)

/* Fully ordered when it succeeds, as in the kernel. Returns the value that it found. */
#define cmpxchg(at, old, new) __sync_val_compare_and_swap(at, old, new)

#define ws_atomic_add(word, n) __sync_add_and_fetch(word, n)
#define ws_light_barrier() barrier()

#if defined(__x86_64__)
/* The kernel's instruction. Some compilers pick mfence, which is several times slower. */
#define smp_mb() __asm__ __volatile__("lock addl $0, -4(%%rsp)" : : : "memory", "cc")
#define cpu_relax() __asm__ __volatile__("pause" : : : "memory")

/* A cheap time stamp in any unit, about in step across CPUs. */
static inline u64 ws_ticks(void)
{
	return __builtin_ia32_rdtsc();
}
#elif defined(__aarch64__)
#define smp_mb() __atomic_thread_fence(__ATOMIC_SEQ_CST)
#define cpu_relax() __asm__ __volatile__("yield" : : : "memory")

/* The generic timer's count, without the barrier and the scaling that the clock adds. */
static inline u64 ws_ticks(void)
{
	u64 ticks;

	__asm__ __volatile__("mrs %0, cntvct_el0" : "=r"(ticks));
	return ticks;
}
#else
#define smp_mb() __atomic_thread_fence(__ATOMIC_SEQ_CST)
#define cpu_relax() barrier()
#define ws_ticks() ws_now_ns()
#endif

struct ws_signal {
	u32 count;
	u32 waiters;
};

#endif
