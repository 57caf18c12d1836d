/* SPDX-License-Identifier: GPL-2.0 */
/* Hunts for a fault in one queue. The same request always plays the same executions. */
#ifndef WS_CHECK_H
#define WS_CHECK_H

#include "check/trace.h"
#include "util/message.h"

#define WS_CHECK_SIZES 3

struct ws_check_request {
	u64 design;
	u32 slots; /* or 0 for the usual sizes */
	u64 seed;
};

struct ws_check_report {
	const struct ws_subject *subject;
	u64 executions;
	u32 sizes[WS_CHECK_SIZES]; /* of the rings; any unused are 0 */
	u32 index_bits;		   /* indices were taken past 2 to this power */
	bool hidden_tasks;	   /* thieves alone could not always empty the queue */

	/* If there is a fault: its ring, how far the indices had moved, and the shortest trace. */
	u32 slots;
	u64 position;
	struct ws_trace trace;
};

/* This succeeds if it could check, whatever it found. A process can check only once. */
int ws_check_queue(const struct ws_check_request *request, struct ws_check_report *report);

/* The part of the queue's memory that holds @at, or NULL. */
const struct ws_part *ws_part_at(const struct ws_subject *subject, const void *at);

#endif
