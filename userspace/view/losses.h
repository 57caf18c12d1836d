/* SPDX-License-Identifier: GPL-2.0 */
/* Where a run's lost time went, as far as its counters show. */
#ifndef WS_VIEW_LOSSES_H
#define WS_VIEW_LOSSES_H

#include "result/result.h"

/* What a run lost to one cause. */
struct ws_loss {
	const char *text; /* a sentence or two; NULL if there is nothing to report */
	double share;	  /* of the workers' time; 0 if the counters do not show how much */
	double extent;	  /* a measure of the cause's own, which orders equal shares */
	const struct ws_setting *suggestion; /* which may win the time back, or NULL */
};

struct ws_evidence;

struct ws_cause {
	struct ws_loss (*find)(const struct ws_evidence *of);
	bool is_caveat;	    /* one that says what kept the threads off their CPUs */
	bool is_preemption; /* it is what makes a run without such a caveat disturbed */
	bool may_abort;	    /* it uses up memory, so it is told of a run that did not finish too */
};

/* In the order in which they are told. The last has no @find. */
extern const struct ws_cause ws_causes[];

struct ws_loss ws_find_loss(const struct ws_result *result, const struct ws_outcome *run,
			    const struct ws_cause *cause);

/* Compare two losses to one cause. */
static inline bool ws_loss_is_worse(const struct ws_loss *a, const struct ws_loss *b)
{
	return a->share != b->share ? a->share > b->share : a->extent > b->extent;
}

#endif
