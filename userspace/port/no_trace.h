/* SPDX-License-Identifier: GPL-2.0 */
/* Only the module has tracepoints. */
#ifndef WS_NO_TRACE_H
#define WS_NO_TRACE_H

#include "kernel_types.h"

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
