/* SPDX-License-Identifier: GPL-2.0 */
/* Hunts for a fault in one queue. The same request plays the same executions, if time allows. */
#ifndef WS_CHECK_H
#define WS_CHECK_H

#include "check/play.h"
#include "util/message.h"

#define WS_CHECK_TIMEOUT_MS 30000

struct ws_check_request {
	u64 design;
	u32 slots; /* or 0 for the usual sizes */
	u64 seed;
	u64 timeout_ms;
};

struct ws_finding {
	u32 slots;
	u32 pending;  /* the tasks that the queue held at the start of the trace */
	u64 position; /* how far its indices had moved */
	struct ws_trace trace;

	/* For each step, where its address and its values point. */
	struct ws_step_places {
		struct ws_place at, value, old;
	} places[WS_MOST_STEPS];
};

struct ws_check_report {
	const struct ws_subject *subject;
	bool cplusplus_20; /* that standard's rules were used */
	struct ws_coverage coverage;
	struct ws_finding finding; /* the shortest; its trace has no fault if none was found */
};

/* This succeeds if it could check, whatever it found. A process can check only once. */
int ws_check_queue(const struct ws_check_request *request, struct ws_check_report *report);

/* The part of a built-in design's memory that holds @at, or NULL. */
const struct ws_part *ws_part_at(const struct ws_subject *subject, const void *at);

#endif
