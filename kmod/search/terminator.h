/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Decides when a phase has no work left, by counting the active threads.
 *
 * A thread offers to stop only when every task that it queued has been taken, and only an
 * active thread takes or queues a task. So when none is active, no task exists and none can
 * appear.
 *
 * The count has two levels, after Ellen, Lev, Luchangco and Moir's scalable non-zero indicator.
 * Each cluster has a bit for each active member, and the root counts the active producers and
 * the clusters that have a bit set. A cluster is counted before its first bit is set and until
 * after its last is cleared, so the root cannot reach zero early.
 */
#ifndef WS_TERMINATOR_H
#define WS_TERMINATOR_H

#include "base/atomic.h"
#include "search/cluster.h"

struct ws_terminator {
	u64 active __aligned(WS_ALIGN); /* the root */
	u64 done __aligned(WS_ALIGN);	/* what idle workers poll; it is set once in a phase */
};

/* Make every worker and @producers producers active. No thread may be using the terminator. */
static inline void ws_terminator_reset(struct ws_terminator *terminator,
				       const struct ws_clusters *clusters, u32 producers)
{
	for (u32 i = 0; i < clusters->count; i++)
		WRITE_ONCE(clusters->at[i]->active, ws_cluster_all(clusters->at[i]));
	WRITE_ONCE(terminator->active, clusters->count + producers);
	WRITE_ONCE(terminator->done, false);
}

/* A producer or a whole cluster stops being active. True for the last, which ends the phase. */
static inline bool ws_terminator_leave(struct ws_terminator *terminator)
{
	if (ws_atomic_add(&terminator->active, -1ULL))
		return false;
	WRITE_ONCE(terminator->done, true);
	return true;
}

/* A worker stops being active. True if that ends the phase. */
static inline bool ws_terminator_offer(struct ws_terminator *terminator,
				       const struct ws_member *member)
{
	return !ws_atomic_add(&member->cluster->active, -BIT_ULL(member->slot)) &&
	       ws_terminator_leave(terminator);
}

static inline bool ws_terminator_done(const struct ws_terminator *terminator)
{
	return READ_ONCE(terminator->done);
}

/*
 * Become active again, before taking anything. False if the phase has ended.
 *
 * A worker that finds the root at zero leaves its increment there, so that the phase does not
 * end twice. Another may then rejoin after the end. It finds nothing, and offers to stop again.
 */
static inline bool __must_check ws_terminator_rejoin(struct ws_terminator *terminator,
						     const struct ws_member *member)
{
	const u64 bit = BIT_ULL(member->slot);

	if (ws_atomic_add_unless_zero(&member->cluster->active, bit))
		return true;
	if (ws_atomic_add(&terminator->active, 1) == 1) {
		WRITE_ONCE(terminator->done, true);
		return false;
	}
	/* If another member got in first, the cluster has been counted twice. */
	if (ws_atomic_add(&member->cluster->active, bit) != bit)
		ws_atomic_add(&terminator->active, -1ULL);
	return true;
}

#endif
