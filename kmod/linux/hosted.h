/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The module in User-Mode Linux, which we call the hosted kernel. That kernel is a process, and
 * each of its CPUs is a thread that runs kthreads on a real CPU. It knows nothing of the real
 * machine, but its code may make the host's system calls. So that is how the module finds the
 * caches and nodes, huge pages and event counters.
 *
 * Kbuild compiles the hosted_*.c files only for that kernel. Guard calls with WS_HOSTED.
 */
#ifndef WS_HOSTED_H
#define WS_HOSTED_H

#include "engine/run.h"
#include "host/syscall.h"

#define WS_HOSTED IS_ENABLED(CONFIG_UML)

/* hosted_host.c */
void ws_hosted_init(void);

/* The host's CPU to which @cpu is pinned, and its core, cache and node there. */
const struct ws_cpu *ws_hosted_place(unsigned int cpu);

/* The CPU time and the involuntary context switches of the host's thread that is this CPU. */
u64 ws_hosted_cpu_ns(void);
u64 ws_hosted_preemptions(void);

/* hosted_window.c: the hook of that name in struct ws_host. */
void ws_hosted_window(void *unused, bool open);

/* hosted_caveats.c: the flags that @run's @record gets. */
u32 ws_hosted_flags(const struct ws_run *run, const struct ws_record *record);

/*
 * hosted_memory.c: zeroed, resident memory of the host, from one of its @nodes or interleaved over
 * several. If that set is empty, any node will do.
 */
void *__must_check ws_hosted_alloc(size_t bytes, u64 nodes, const struct ws_cancel *cancel);
void ws_hosted_free(void *memory, size_t bytes);

#endif
