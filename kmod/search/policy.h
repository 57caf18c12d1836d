/* SPDX-License-Identifier: GPL-2.0 */
/* The ways in which workers can look for work, and wait for it. */
#ifndef WS_POLICY_H
#define WS_POLICY_H

#include "base/topology.h"

enum ws_victim_policy {
	WS_VICTIM_LOCAL,
	WS_VICTIM_STICKY,
	WS_VICTIM_BEST2,
	WS_VICTIM_RANDOM,
	WS_VICTIM_NEAR
};

enum ws_terminate_policy {
	WS_TERMINATE_CHAIN,
	WS_TERMINATE_MASTER,
	WS_TERMINATE_SPIN
};

enum ws_restraint_policy {
	WS_RESTRAINT_ON,
	WS_RESTRAINT_OFF
};

/* victim.c: whom a thief tries next. */

#define WS_NO_VICTIM U32_MAX

struct ws_victims {
	enum ws_victim_policy policy;
	u32 self;
	u32 nr_queues; /* two or more */
	u32 rounds;    /* in a search */
	u32 last;      /* local and sticky: the victim of the last steal, until a round fails */
	u32 offset;    /* local: where this search starts among the workers at each distance */
	u64 random;

	/* local and near: where each distance ends, and the other workers, nearest first. */
	u16 end[WS_NR_DISTANCES];
	u16 order[WS_MAX_WORKERS];
};

/* The thief tries @second only if it has more tasks than @first. A single candidate is both. */
struct ws_candidates {
	u32 first;
	u32 second;
};

/* @places has the CPU of each worker. */
void ws_victims_init(struct ws_victims *victims, enum ws_victim_policy policy, u32 self,
		     const struct ws_cpu *places, u32 nr_queues, u64 seed);

/* Someone saw work in the queue @victim. Only the local policy takes notice. */
static inline void ws_victims_suggest(struct ws_victims *victims, u32 victim)
{
	if (victims->policy == WS_VICTIM_LOCAL && victim != victims->self)
		victims->last = victim;
}

struct ws_candidates ws_victims_draw(struct ws_victims *victims, u32 round);

#endif
