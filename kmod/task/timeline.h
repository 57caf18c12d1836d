/* SPDX-License-Identifier: GPL-2.0 */
/* The entries of a timeline, which says what each thread was doing and when. */
#ifndef WS_TIMELINE_ENTRY_H
#define WS_TIMELINE_ENTRY_H

#include "base/platform.h"

/* The first four are activities. Such an entry starts a stretch that lasts until the next one. */
enum ws_timeline_kind {
	WS_TIMELINE_EXEC,
	WS_TIMELINE_SEARCH,
	WS_TIMELINE_IDLE,
	WS_TIMELINE_BLOCK,
	WS_TIMELINE_STEAL, /* the thread took @value tasks from worker @peer */
	WS_TIMELINE_DEPTH, /* its queue and overflow list held @value tasks */
	WS_TIMELINE_END,   /* the run ended, or this thread's share of the timeline is full */
	WS_NR_TIMELINE_KINDS
};

/* Entries are sorted by thread and then by time. @at_ns counts measured time only. */
struct ws_timeline_entry {
	u64 at_ns;
	u64 value;
	u16 thread;
	u16 peer;
	u32 kind;
};

#endif
