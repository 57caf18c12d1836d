/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The parked workers of terminate=chain, and how they are called back to work.
 *
 * 1. A parked worker has a bit set in its cluster's word, and a second bit while it sleeps.
 *    Whoever clears the first bit has called the worker, so no two callers get the same one.
 * 2. A worker's signal only tells it to look at its bit, and at the master's role, again.
 * 3. While any worker is parked, one of them is the master, or has been signalled and will try
 *    to be. A worker parks and then tries for the role. One that leaves gives up the role if it
 *    has it, and then signals a parked worker if the role is free.
 * 4. A worker sets its second bit and then looks whether the phase has ended. Whoever ends the
 *    phase says so and then looks for such bits. So nobody sleeps through the end.
 */
#ifndef WS_PARKING_H
#define WS_PARKING_H

#include "search/cluster.h"

struct ws_parking {
	const struct ws_clusters *clusters;

	u64 master __aligned(WS_ALIGN); /* that worker's index plus one, or 0 */
};

static inline struct ws_parker *ws_parker_of(const struct ws_member *member)
{
	return &member->cluster->parkers[member->slot];
}

/* These act as the worker that is @member. */

void ws_park(const struct ws_member *member);
bool ws_parking_try_master(struct ws_parking *parking, const struct ws_member *member);

/* Call this before looking for a reason not to sleep, and again after the sleep. */
void ws_parking_set_asleep(const struct ws_member *member, bool asleep);

/* Stop being parked, if no caller has seen to that, and stop being the master. */
void ws_unpark(struct ws_parking *parking, const struct ws_member *member);

/* After that, unless all workers are leaving: see that those still parked have a master. */
void ws_parking_hand_over(struct ws_parking *parking, const struct ws_member *member);

/* Any thread may call these. */

/*
 * Call the parked worker that is nearest to the queue @hint, and send it there. The master is
 * left to its watch. False if no other worker is parked in the nearest @reach clusters.
 */
bool ws_parking_call(struct ws_parking *parking, u32 hint, u32 reach);

/* Make the master look at the queues, if it sleeps. */
void ws_parking_wake_master(struct ws_parking *parking);

/* Wake every worker that sleeps, from @from outwards. Several threads can share this work. */
void ws_parking_wake_all(struct ws_parking *parking, const struct ws_cluster *from);

/* Whether the cluster of worker @near has a worker that could be called. */
bool ws_parking_can_call(const struct ws_parking *parking, u32 near);

#endif
