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
	WS_CAUSE_SHARED_CPUS,
	WS_CAUSE_LATE,
	WS_CAUSE_PREEMPTED,
	WS_CAUSE_THROTTLED,
	WS_CAUSE_PAUSED,
	WS_CAUSE_MOVED,
	WS_NR_CAUSES
};

/* A parameter's value that may win the lost time back. */
struct ws_suggestion {
	const char *name;
	const char *value;
};

/* @text is empty unless the loss is worth telling. */
struct ws_loss {
	double share; /* of the workers' time; 0 if the counters do not show how much */
	char text[320];
	const struct ws_suggestion *suggestion; /* or NULL; @text does not include it */
};

struct ws_loss ws_find_loss(const struct ws_result *result, const struct ws_outcome *run,
			    enum ws_cause cause);

/* Whether something outside the run kept one of its threads off its CPU. */
bool ws_disturbed(const struct ws_outcome *run);

#endif
