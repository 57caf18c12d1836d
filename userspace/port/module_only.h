/* SPDX-License-Identifier: GPL-2.0 */
/* Stand-ins for what only the module has: workqueues and tracepoints. */
#ifndef WS_MODULE_ONLY_H
#define WS_MODULE_ONLY_H

#include "kernel_types.h"

/* A run on a workqueue is refused before it can push. */
#define ws_workqueue_push(worker, task) __builtin_trap()

static inline void ws_trace_run_start(u32 workers, u32 producers)
{
}

static inline void ws_trace_run_end(u32 verdict, u64 elapsed_ns)
{
}

static inline void ws_trace_steal(u32 thief, u32 victim, u32 tasks)
{
}

static inline void ws_trace_spill(u32 worker, u64 length)
{
}

static inline void ws_trace_rescue(u32 thief, u32 victim, u32 tasks)
{
}

static inline void ws_trace_idle(u32 worker, u64 idle_ns)
{
}

#endif
