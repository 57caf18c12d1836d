/* SPDX-License-Identifier: GPL-2.0 */
/* The kernel's own vocabulary, for portable code. base/platform.h says what each port supplies. */
#ifndef WS_PORT_H
#define WS_PORT_H

#include <linux/atomic.h>
#include <linux/bitops.h>
#include <linux/build_bug.h>
#include <linux/ctype.h>
#include <linux/errno.h>
#include <linux/kernel.h>
#include <linux/limits.h>
#include <linux/log2.h>
#include <linux/overflow.h>
#include <linux/processor.h>
#include <linux/string.h>
#include <linux/time64.h>
#include <linux/timex.h>
#include <linux/types.h>
#include <linux/wait.h>

#include "trace.h"

#ifndef CONFIG_64BIT
#error "wsbench needs a 64-bit kernel: it reads and writes 64-bit words whole"
#endif

/*
 * User-Mode Linux makes each of these a fence instruction, which would slow some designs down
 * several times. It runs on a real x86 CPU, so give it what the x86 kernel has.
 */
#ifdef CONFIG_UML
#undef __smp_mb
#undef __smp_rmb
#undef __smp_wmb
#undef __smp_load_acquire
#undef __smp_store_release
#define __smp_mb() asm volatile("lock addl $0, -4(%%rsp)" : : : "memory", "cc")
#define __smp_rmb() barrier()
#define __smp_wmb() barrier()
#define __smp_load_acquire(at) __atomic_load_n(at, __ATOMIC_ACQUIRE)
#define __smp_store_release(at, value) __atomic_store_n(at, value, __ATOMIC_RELEASE)
#endif

static inline u64 ws_atomic_add(u64 *word, u64 n)
{
	return atomic64_add_return(n, (atomic64_t *)word);
}

#define ws_light_barrier() barrier()

/* A cheap time stamp in any unit, about in step across CPUs. */
#ifdef CONFIG_X86
#define ws_ticks() ((u64)rdtsc())
#elif defined(CONFIG_UML)
#define ws_ticks() ((u64)__builtin_ia32_rdtsc())
#elif defined(CONFIG_ARM64)
#define ws_ticks() ((u64)get_cycles())
#else
#define ws_ticks() ws_now_ns()
#endif

struct ws_signal {
	atomic_t count;
	wait_queue_head_t waiters;
};

#define ws_trace_run_start trace_wsbench_run_start
#define ws_trace_run_end trace_wsbench_run_end
#define ws_trace_steal trace_wsbench_steal
#define ws_trace_spill trace_wsbench_spill
#define ws_trace_rescue trace_wsbench_rescue
#define ws_trace_idle trace_wsbench_idle

#endif
