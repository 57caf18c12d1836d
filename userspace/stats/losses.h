/* SPDX-License-Identifier: GPL-2.0 */
/* Where a run's lost time went, as far as its counters show. */
#ifndef WS_LOSSES_H
#define WS_LOSSES_H

#include "result/metrics.h"

/*
 * How much of a worker's exec_ns and search_ns passed while it had no CPU; NaN without
 * counters. It is a lower bound, since cpu_ns also holds the time spent spinning while idle.
 */
double ws_preempted_ns(const struct ws_counters *worker);

/* The part of a thread's block_ns in which it waited for locks; 0 if that was not counted. */
double ws_lock_wait_ns(const struct ws_counters *thread);

enum ws_cause {
	WS_CAUSE_TOO_SHORT,
	WS_CAUSE_DEEP_GRAPH,
	WS_CAUSE_CHUNK_CHAIN,
	WS_CAUSE_FRONTIER,
	WS_CAUSE_LOCK,
	WS_CAUSE_BUSY_LINES,
	WS_CAUSE_RESTRAINED,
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

/* What the user can do about workers that were preempted or late. */
enum ws_remedy {
	WS_REMEDY_NONE,
	WS_REMEDY_QUIETEN,
	WS_REMEDY_MORE_WORK
};

/* The time that a run lost to one cause. Unless @found is set, there is nothing to report. */
struct ws_loss {
	bool found;
	enum ws_cause cause;
	double share; /* of the workers' time; 0 if the counters do not show how much */
	const struct ws_suggestion *suggestion; /* may be NULL */
	enum ws_remedy remedy;

	/* Each of these figures is set only for the causes that it names. */
	u32 worker; /* HIDDEN: it had the longest overflow list. PREEMPTED: it lost most. */
	double longest_list; /* HIDDEN: in tasks; 0 if no overflow list is to blame */
	double races_lost;   /* CONTENDED: of the tries that saw a task. LOCK: of the visits. */
	bool serial;	     /* RESTRAINED: the work only passed from thief to thief */
	double busy_workers; /* STARVED: how many were running tasks, on average */
	double chunks;	     /* CHUNK_CHAIN: in an array, on average */
	double frontier;     /* FRONTIER: the most tasks that waited at once */
	double depth;	     /* DEEP_GRAPH: of its longest chain */
	double bound;	     /* DEEP_GRAPH: the most speed-up that it allows these workers */
	double round_ns;     /* TOO_SHORT: how long a round took */
	double enough_ns;    /* TOO_SHORT: how long it should take */
	double off_cpu;	     /* PREEMPTED: the share of the run for which @worker had no CPU */
	double quota;	     /* THROTTLED: in CPUs; 0 if the result does not record it */

	/* BUSY_LINES: what they hold. The waits overlap, so @share may pass 1. */
	char lines[128];
	double lines_ns;       /* how long threads waited for them */
	double other_lines_ns; /* and for all other lines that are written */
};

struct ws_loss ws_find_loss(const struct ws_result *result, const struct ws_outcome *run,
			    enum ws_cause cause);

/* Compare two losses to one cause. Some causes have a measure of their own, and no share. */
static inline bool ws_loss_is_worse(const struct ws_loss *a, const struct ws_loss *b)
{
	if (a->share != b->share)
		return a->share > b->share;
	return a->frontier > b->frontier || a->races_lost > b->races_lost;
}

/* Of a run that did not finish, say only what may have used up its memory. */
static inline bool ws_cause_needs_whole_run(enum ws_cause cause)
{
	return cause != WS_CAUSE_FRONTIER;
}

/* Whether something outside the run kept one of its threads off its CPU. */
bool ws_disturbed(const struct ws_outcome *run);

/* The share of the workers' time that they lost in that way; 0 if the counters do not show it. */
double ws_host_share(const struct ws_outcome *run);

#endif
