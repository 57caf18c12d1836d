/* SPDX-License-Identifier: GPL-2.0 */
/* Whom a thief tries next. */
#ifndef WS_VICTIM_H
#define WS_VICTIM_H

#include "base/topology.h"
#include "search/policy.h"

#define WS_NO_VICTIM U32_MAX

struct ws_victims {
	enum ws_victim_policy policy;
	u32 self;
	u32 nr_queues; /* two or more */
	u32 last;      /* sticky: the victim of the last steal, until a round fails */
	u64 random;

	/* near: the other workers, nearest first, and where each distance ends. */
	u16 order[WS_MAX_WORKERS];
	u16 end[WS_NR_DISTANCES];
};

/* The thief tries @second only if it has more tasks than @first. A single candidate is both. */
struct ws_candidates {
	u32 first;
	u32 second;
};

/* @places has the CPU of each worker. */
void ws_victims_init(struct ws_victims *victims, enum ws_victim_policy policy, u32 self,
		     const struct ws_cpu *places, u32 nr_queues, u64 seed);

/* A search has this many rounds, as in HotSpot. */
static inline u32 ws_victims_rounds(const struct ws_victims *victims)
{
	return 2 * (victims->nr_queues > 1 ? victims->nr_queues : 0);
}

struct ws_candidates ws_victims_draw(struct ws_victims *victims, u32 round);

#endif
