// SPDX-License-Identifier: GPL-2.0
/* Groups the workers into clusters. */
#include "search/cluster.h"

/* Start a cluster with worker @first, and fill it with later workers that share its cache. */
static int ws_clusters_add(struct ws_clusters *clusters, const struct ws_cpu *places, u32 first,
			   u32 nr_workers, struct ws_limits *limits)
{
	struct ws_cluster *cluster = ws_limits_alloc(limits, sizeof(*cluster), places[first].node);

	if (!cluster)
		return -ENOMEM;
	cluster->index = clusters->count;
	clusters->at[clusters->count++] = cluster;

	for (u32 i = first; i < nr_workers && cluster->size < WS_CLUSTER_SIZE; i++) {
		if (clusters->members[i].cluster ||
		    ws_distance(&places[first], &places[i]) > WS_SAME_CACHE)
			continue;
		clusters->members[i] = (struct ws_member){ cluster, cluster->size };
		ws_signal_init(&cluster->parkers[cluster->size].signal);
		cluster->workers[cluster->size++] = i;
	}
	return 0;
}

/* Return the worker without a cluster that is nearest to worker @to, or @nr_workers if none is. */
static u32 ws_nearest_unplaced(const struct ws_clusters *clusters, const struct ws_cpu *places,
			       u32 to, u32 nr_workers)
{
	enum ws_distance least = WS_NR_DISTANCES;
	u32 nearest = nr_workers;

	for (u32 i = 0; i < nr_workers; i++) {
		if (!clusters->members[i].cluster && ws_distance(&places[to], &places[i]) < least) {
			least = ws_distance(&places[to], &places[i]);
			nearest = i;
		}
	}
	return nearest;
}

int ws_clusters_build(struct ws_clusters *clusters, const struct ws_cpu *places, u32 nr_workers,
		      struct ws_limits *limits)
{
	for (u32 first = 0; first < nr_workers;
	     first = ws_nearest_unplaced(clusters, places, first, nr_workers)) {
		const int err = ws_clusters_add(clusters, places, first, nr_workers, limits);

		if (err)
			return err;
	}
	return 0;
}

struct ws_census ws_take_census(const struct ws_clusters *clusters)
{
	struct ws_census census = {};

	for (u32 i = 0; i < clusters->count; i++) {
		const struct ws_cluster *cluster = clusters->at[i];
		const u64 active = READ_ONCE(cluster->active);

		census.active += hweight64(active);
		census.searching += active ? READ_ONCE(cluster->searching) : 0;
		census.called += hweight64(ws_cluster_all(cluster) & ~active &
					   ~ws_cluster_parked(cluster));
	}
	return census;
}

bool ws_few_are_running(const struct ws_clusters *clusters, const struct ws_cluster *near, u32 most)
{
	const struct ws_cluster *cluster;
	s64 running = 0;
	u32 step = 0;

	while (running <= most && (cluster = ws_clusters_walk(clusters, near, &step))) {
		const u64 active = hweight64(READ_ONCE(cluster->active));

		running += active ? active - READ_ONCE(cluster->searching) : 0;
	}
	return running <= most;
}

void ws_clusters_free(struct ws_clusters *clusters)
{
	for (u32 i = 0; i < clusters->count; i++)
		ws_free(clusters->at[i], sizeof(struct ws_cluster));
}
