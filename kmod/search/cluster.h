/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A cluster is a few workers that share a cache. They record whether they are active, searching
 * or parked in their cluster's words, so that no cache line has more than a few regular writers
 * however large the machine is.
 */
#ifndef WS_CLUSTER_H
#define WS_CLUSTER_H

#include "base/limits.h"
#include "base/topology.h"

#define WS_CLUSTER_SIZE 8

/* Where a parked worker waits to be called. */
struct ws_parker {
	struct ws_signal signal __aligned(WS_ALIGN);
	u64 hint; /* the queue in which the caller saw work */

	/* For restraint.c: when the worker last ran out of tasks, and its progress by then. */
	u64 dry_ns;
	u64 progress;
};

struct ws_cluster {
	u32 index;
	u32 size;
	u16 workers[WS_CLUSTER_SIZE];

	/* A bit for each member; see terminator.h. */
	u64 active __aligned(WS_ALIGN);
	/* Two bits for each member; see parking.h. */
	u64 parked;

	u64 searching __aligned(WS_ALIGN); /* how many members are searching */
	struct ws_parker parkers[WS_CLUSTER_SIZE];
};

/* A worker's place in its cluster. */
struct ws_member {
	struct ws_cluster *cluster;
	u32 slot;
};

/* Fixed once the run is set up. Clusters that share a cache or a node are neighbours in @at. */
struct ws_clusters {
	u32 count;
	struct ws_cluster *at[WS_MAX_WORKERS];
	struct ws_member members[WS_MAX_WORKERS];
};

/* Group the workers, whose CPUs are in @places. Each cluster is allocated on its own node. */
int __must_check ws_clusters_build(struct ws_clusters *clusters, const struct ws_cpu *places,
				   u32 nr_workers, struct ws_limits *limits);
void ws_clusters_free(struct ws_clusters *clusters);

/* A bit for each member. */
static inline u64 ws_cluster_all(const struct ws_cluster *cluster)
{
	return BIT_ULL(cluster->size) - 1;
}

/* A bit for each member that is parked. */
static inline u64 ws_cluster_parked(const struct ws_cluster *cluster)
{
	return READ_ONCE(cluster->parked) & ws_cluster_all(cluster);
}

/* How many workers do what. They do not stand still meanwhile, so the counts are rough. */
struct ws_census {
	u32 active;
	u32 searching; /* of the active */
	u32 called;    /* no longer parked, and not yet active */
};

struct ws_census ws_take_census(const struct ws_clusters *clusters);

/* Whether at most @most workers are active and not searching. The count starts at @near. */
bool ws_few_are_running(const struct ws_clusters *clusters, const struct ws_cluster *near,
			u32 most);

/*
 * Return the next cluster of a walk that starts at @from and moves outwards, or NULL after the
 * last. *@step starts at 0.
 */
static inline struct ws_cluster *ws_clusters_walk(const struct ws_clusters *clusters,
						  const struct ws_cluster *from, u32 *step)
{
	while (*step < 2 * clusters->count) {
		const u32 index = from->index ^ (*step)++;

		if (index < clusters->count)
			return clusters->at[index];
	}
	return NULL;
}

#endif
