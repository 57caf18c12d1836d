/* SPDX-License-Identifier: GPL-2.0 */
/* Where a run's lost time went, as far as its counters show. */
#ifndef WS_LOSSES_H
#define WS_LOSSES_H

#include "result/result.h"

/* Shares of the workers' time, NaN without counters. Producers are left out. */
struct ws_worker_time {
	double running;
	double searching;
	double waiting; /* searching or idle */
	double hidden;	/* waiting, while there was work out of reach */
};

struct ws_worker_time ws_worker_time(const struct ws_record *record);

/*
 * How much of a worker's exec_ns and search_ns passed while it had no CPU; NaN without
 * counters. It is a lower bound, since cpu_ns also holds the time spent spinning while idle.
 */
double ws_preempted_ns(const struct ws_counters *worker);

enum ws_cause {
	WS_CAUSE_HIDDEN,
	WS_CAUSE_CONTENDED,
	WS_CAUSE_STARVED,
	WS_CAUSE_CROWDED,
	WS_CAUSE_LATE,
	WS_CAUSE_PREEMPTED,
	WS_NR_CAUSES
};

/* @share is of the workers' time. It is 0, and @text empty, unless the loss is worth telling. */
struct ws_loss {
	double share;
	char text[320];
};

struct ws_loss ws_find_loss(const struct ws_outcome *run, enum ws_cause cause);

/* Whether something outside the run kept one of its workers off its CPU. */
bool ws_disturbed(const struct ws_outcome *run);

#endif
