/* SPDX-License-Identifier: GPL-2.0 */
/* All that differs between kernels, from 5.10 to 7.3. Kbuild defines the WS_HAVE_ macros. */
#ifndef WS_COMPAT_H
#define WS_COMPAT_H

#include <linux/hrtimer.h>
#include <linux/processor.h>
#include <linux/sched/isolation.h>
#include <linux/sysfs.h>
#include <linux/thread_info.h>
#include <linux/topology.h>
#include <linux/vmalloc.h>
#include <linux/workqueue.h>

/* Newer kernels do not declare cpuid() through processor.h. */
#if defined(CONFIG_X86) && defined(WS_HAVE_CPUID_API)
#include <asm/cpuid/api.h>
#endif

/*
 * The last-level cache of an x86 CPU. Despite its name, amd_get_nb_id() returns that
 * for any vendor. Where a kernel exports none of these, the package stands in.
 */
#ifndef WS_HAVE_PER_CPU_LLC_ID
#if defined(WS_HAVE_GET_LLC_ID)
#define per_cpu_llc_id(cpu) get_llc_id(cpu)
#elif defined(WS_HAVE_AMD_GET_NB_ID) && defined(CONFIG_CPU_SUP_AMD)
#define per_cpu_llc_id(cpu) amd_get_nb_id(cpu)
#else
#define per_cpu_llc_id(cpu) topology_physical_package_id(cpu)
#endif
#endif

#ifdef WS_HAVE_HK_FLAGS
#define HK_TYPE_DOMAIN HK_FLAG_DOMAIN
#define HK_TYPE_TICK HK_FLAG_TICK
#endif

/* Older kernels have no stub for this function. */
#ifndef CONFIG_CPU_ISOLATION
#define housekeeping_test_cpu(cpu, type) true
#endif

/* A kernel without lazy preemption has only the one flag. */
#ifndef TIF_NEED_RESCHED_LAZY
#define TIF_NEED_RESCHED_LAZY TIF_NEED_RESCHED
#endif

/* The attribute as sysfs passes it to read() and write(). */
#ifdef WS_HAVE_CONST_BIN_ATTRIBUTE
#define WS_BIN_ATTRIBUTE const struct bin_attribute
#else
#define WS_BIN_ATTRIBUTE struct bin_attribute
#endif

#ifndef WS_HAVE_HRTIMER_SETUP
static inline void hrtimer_setup(struct hrtimer *timer,
				 enum hrtimer_restart (*function)(struct hrtimer *),
				 clockid_t clock, enum hrtimer_mode mode)
{
	hrtimer_init(timer, clock, mode);
	timer->function = function;
}
#endif

#ifndef WS_HAVE_VMALLOC_HUGE
#define vmalloc_huge(bytes, flags) NULL
#endif

/* In older kernels, a workqueue is per-CPU unless it asks to be unbound. */
#ifndef WS_HAVE_WQ_PERCPU
#define WQ_PERCPU 0
#endif

#ifndef BIN_ATTR_ADMIN_RW
#define BIN_ATTR_ADMIN_RW(name, size) BIN_ATTR(name, 0600, name##_read, name##_write, size)
#endif

#endif
