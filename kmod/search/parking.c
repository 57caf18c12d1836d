// SPDX-License-Identifier: GPL-2.0
/* Parking, calling and waking workers. parking.h has the rules. */
#include "search/parking.h"

#include "base/atomic.h"
#include "search/policy.h"

static u64 ws_asleep_bit(u32 slot)
{
	return BIT_ULL(WS_CLUSTER_SIZE + slot);
}

static u64 ws_cluster_asleep(const struct ws_cluster *cluster)
{
	return READ_ONCE(cluster->parked) >> WS_CLUSTER_SIZE;
}

static u64 ws_master_word(const struct ws_member *member)
{
	return member->cluster->workers[member->slot] + 1;
}

/* Clear and then set bits, if the worker in @slot is parked. Return whether it was. */
static bool ws_change_if_parked(struct ws_cluster *cluster, u32 slot, u64 clear, u64 set)
{
	u64 old = READ_ONCE(cluster->parked), seen;

	while (old & BIT_ULL(slot) &&
	       (seen = cmpxchg(&cluster->parked, old, (old & ~clear) | set)) != old)
		old = seen;
	return old & BIT_ULL(slot);
}

static bool ws_claim(struct ws_cluster *cluster, u32 slot)
{
	return ws_change_if_parked(cluster, slot, BIT_ULL(slot) | ws_asleep_bit(slot), 0);
}

static bool ws_call(struct ws_cluster *cluster, u32 slot, u32 hint)
{
	if (!ws_claim(cluster, slot))
		return false;
	WRITE_ONCE(cluster->parkers[slot].hint, hint);
	ws_signal_wake(&cluster->parkers[slot].signal, 1);
	return true;
}

/* Choose one of @candidates. A worker that is awake answers far sooner than one that sleeps. */
static u32 ws_choose(const struct ws_cluster *cluster, u64 candidates)
{
	return __ffs(candidates & ~ws_cluster_asleep(cluster) ?: candidates);
}

void ws_park(const struct ws_member *member)
{
	ws_atomic_add(&member->cluster->parked, BIT_ULL(member->slot));
}

bool ws_parking_try_master(struct ws_parking *parking, const struct ws_member *member)
{
	/* Park before looking at the role. Pairs with the barrier in ws_parking_hand_over(). */
	smp_mb();
	return !READ_ONCE(parking->master) && !cmpxchg(&parking->master, 0, ws_master_word(member));
}

void ws_parking_set_asleep(const struct ws_member *member, bool asleep)
{
	const u64 bit = ws_asleep_bit(member->slot);

	ws_change_if_parked(member->cluster, member->slot, bit, asleep ? bit : 0);
	/* Set the bit before looking for the end. Pairs with ws_parking_wake_all(). */
	smp_mb();
}

void ws_unpark(struct ws_parking *parking, const struct ws_member *member)
{
	ws_claim(member->cluster, member->slot);
	if (READ_ONCE(parking->master) == ws_master_word(member))
		WRITE_ONCE(parking->master, 0);
}

void ws_parking_hand_over(struct ws_parking *parking, const struct ws_member *member)
{
	struct ws_cluster *cluster;
	u32 step = 0;

	/* Leave before looking who stays. Pairs with the barrier in ws_parking_try_master(). */
	smp_mb();
	if (READ_ONCE(parking->master))
		return;
	while ((cluster = ws_clusters_walk(parking->clusters, member->cluster, &step))) {
		const u64 parked = ws_cluster_parked(cluster);

		if (parked) {
			ws_signal_wake(&cluster->parkers[ws_choose(cluster, parked)].signal, 1);
			return;
		}
	}
}

/* A bit for each parked member of @cluster but the master, whose word is @master. */
static u64 ws_callable(const struct ws_parking *parking, const struct ws_cluster *cluster,
		       u64 master)
{
	const struct ws_member *members = parking->clusters->members;

	if (master && members[master - 1].cluster == cluster)
		return ws_cluster_parked(cluster) & ~BIT_ULL(members[master - 1].slot);
	return ws_cluster_parked(cluster);
}

bool ws_parking_can_call(const struct ws_parking *parking, u32 near)
{
	return ws_callable(parking, parking->clusters->members[near].cluster,
			   READ_ONCE(parking->master));
}

bool ws_parking_call(struct ws_parking *parking, u32 hint, u32 reach)
{
	const struct ws_member *members = parking->clusters->members;
	const u64 master = READ_ONCE(parking->master);
	struct ws_cluster *cluster;
	u32 step = 0;

	while (reach-- &&
	       (cluster = ws_clusters_walk(parking->clusters, members[hint].cluster, &step))) {
		u64 candidates;

		while ((candidates = ws_callable(parking, cluster, master))) {
			if (ws_call(cluster, ws_choose(cluster, candidates), hint))
				return true;
		}
	}
	return false;
}

void ws_parking_wake_master(struct ws_parking *parking)
{
	const u64 master = READ_ONCE(parking->master);

	if (master)
		ws_signal_wake(&ws_parker_of(&parking->clusters->members[master - 1])->signal, 1);
}

void ws_parking_wake_all(struct ws_parking *parking, const struct ws_cluster *from)
{
	struct ws_cluster *cluster;
	u32 step = 0;

	/* Announce the end before looking for sleepers. Pairs with ws_parking_set_asleep(). */
	smp_mb();
	while ((cluster = ws_clusters_walk(parking->clusters, from, &step))) {
		for (u64 asleep = ws_cluster_asleep(cluster); asleep; asleep &= asleep - 1)
			ws_call(cluster, __ffs(asleep), WS_NO_VICTIM);
	}
}
