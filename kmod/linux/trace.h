/* SPDX-License-Identifier: GPL-2.0 */
/* The wsbench:* tracepoints. None is on the owner's fast path. */
#undef TRACE_SYSTEM
#define TRACE_SYSTEM wsbench

#if !defined(WS_TRACE_H) || defined(TRACE_HEADER_MULTI_READ)
#define WS_TRACE_H

#include <linux/tracepoint.h>

/* clang-format off */
TRACE_EVENT(wsbench_run_start,
	    TP_PROTO(u32 workers, u32 producers),
	    TP_ARGS(workers, producers),
	    TP_STRUCT__entry(__field(u32, workers)
			     __field(u32, producers)),
	    TP_fast_assign(__entry->workers = workers;
			   __entry->producers = producers;),
	    TP_printk("workers=%u producers=%u", __entry->workers, __entry->producers));

/* Tools read the format as text, so it spells out enum ws_verdict; trace.c checks the values. */
TRACE_EVENT(wsbench_run_end,
	    TP_PROTO(u32 verdict, u64 elapsed_ns),
	    TP_ARGS(verdict, elapsed_ns),
	    TP_STRUCT__entry(__field(u64, elapsed_ns)
			     __field(u32, verdict)),
	    TP_fast_assign(__entry->elapsed_ns = elapsed_ns;
			   __entry->verdict = verdict;),
	    TP_printk("verdict=%s elapsed_ns=%llu",
		      __print_symbolic(__entry->verdict,
				       { 1, "ok" }, { 2, "failed" }, { 3, "aborted" }),
		      __entry->elapsed_ns));

DECLARE_EVENT_CLASS(wsbench_transfer,
		    TP_PROTO(u32 thief, u32 victim, u32 tasks),
		    TP_ARGS(thief, victim, tasks),
		    TP_STRUCT__entry(__field(u32, thief)
				     __field(u32, victim)
				     __field(u32, tasks)),
		    TP_fast_assign(__entry->thief = thief;
				   __entry->victim = victim;
				   __entry->tasks = tasks;),
		    TP_printk("thief=%u victim=%u tasks=%u",
			      __entry->thief, __entry->victim, __entry->tasks));

DEFINE_EVENT(wsbench_transfer, wsbench_steal,
	     TP_PROTO(u32 thief, u32 victim, u32 tasks),
	     TP_ARGS(thief, victim, tasks));

DEFINE_EVENT(wsbench_transfer, wsbench_rescue,
	     TP_PROTO(u32 thief, u32 victim, u32 tasks),
	     TP_ARGS(thief, victim, tasks));

TRACE_EVENT(wsbench_spill,
	    TP_PROTO(u32 worker, u64 length),
	    TP_ARGS(worker, length),
	    TP_STRUCT__entry(__field(u64, length)
			     __field(u32, worker)),
	    TP_fast_assign(__entry->length = length;
			   __entry->worker = worker;),
	    TP_printk("worker=%u length=%llu", __entry->worker, __entry->length));

TRACE_EVENT(wsbench_idle,
	    TP_PROTO(u32 worker, u64 idle_ns),
	    TP_ARGS(worker, idle_ns),
	    TP_STRUCT__entry(__field(u64, idle_ns)
			     __field(u32, worker)),
	    TP_fast_assign(__entry->idle_ns = idle_ns;
			   __entry->worker = worker;),
	    TP_printk("worker=%u idle_ns=%llu", __entry->worker, __entry->idle_ns));
/* clang-format on */

#endif

#undef TRACE_INCLUDE_PATH
#define TRACE_INCLUDE_PATH .
#undef TRACE_INCLUDE_FILE
#define TRACE_INCLUDE_FILE trace
#include <trace/define_trace.h>
