// SPDX-License-Identifier: GPL-2.0
/*
 * Samples of hidden work. A sample reads the owners' hot cache lines, so the workers take turns,
 * and all go by the latest sample. What it found is taken to hold until the next.
 */
#include "search/internal.h"

#include "queues/survey.h"
#include "search/search.h"

#define WS_HIDDEN_SAMPLE_NS (50 * NSEC_PER_USEC)

/* An idle worker has run all of its own tasks, so only the active ones can hide any. */
static bool ws_work_is_hidden(const struct ws_searcher *searcher)
{
	const struct ws_search *search = searcher->search;
	const struct ws_cluster *cluster;
	u32 step = 0;

	while (!ws_terminator_done(&search->terminator) &&
	       (cluster = ws_clusters_walk(&search->clusters, searcher->member.cluster, &step))) {
		for (u64 active = READ_ONCE(cluster->active); active; active &= active - 1) {
			const u32 owner = cluster->workers[__ffs(active)];

			if (ws_queue_hides_work(&search->set->queues[owner]))
				return true;
		}
	}
	return false;
}

static void ws_sample_if_due(struct ws_searcher *searcher, u64 period_ns)
{
	const struct ws_accounting *accounting = &searcher->worker->accounting;
	struct ws_search *search = searcher->search;
	const u64 now = accounting->since_ns;
	u64 sampled_ns;

	if (!search->set->counting)
		return;
	sampled_ns = READ_ONCE(search->sampled_ns);
	if ((s64)(now - sampled_ns) >= (s64)period_ns &&
	    cmpxchg(&search->sampled_ns, sampled_ns, now) == sampled_ns)
		ws_hidden_clock_set(&search->hidden, ws_work_is_hidden(searcher), now);
}

void ws_sample_hidden(struct ws_searcher *searcher)
{
	const struct ws_accounting *accounting = &searcher->worker->accounting;

	/* As a round opens, the owners have not had time to queue anything. */
	if (accounting->since_ns - accounting->start_ns >= WS_HIDDEN_SAMPLE_NS / 5)
		ws_sample_if_due(searcher, WS_HIDDEN_SAMPLE_NS);
}

void ws_sample_hidden_seldom(struct ws_searcher *searcher)
{
	const struct ws_accounting *accounting = &searcher->worker->accounting;
	const u32 workers = searcher->search->set->nr_queues;
	const u64 period_ns = (u64)WS_HIDDEN_SAMPLE_NS * workers;

	if (workers > 1 && accounting->since_ns - accounting->start_ns >= period_ns)
		ws_sample_if_due(searcher, period_ns);
}

/* Whether a worker other than @searcher is idle or, where the policy counts that, searching. */
static bool ws_others_lack_work(const struct ws_searcher *searcher)
{
	const bool searching = searcher->worker->accounting.activity == WS_TIMELINE_SEARCH;
	const struct ws_member *member = &searcher->member;
	const struct ws_cluster *cluster;
	u32 step = 0;

	while ((cluster = ws_clusters_walk(&searcher->search->clusters, member->cluster, &step))) {
		const bool own = cluster == member->cluster;
		const u64 others = ws_cluster_all(cluster) & ~(own ? BIT_ULL(member->slot) : 0);

		if (others & ~READ_ONCE(cluster->active) ||
		    READ_ONCE(cluster->searching) > (own && searching))
			return true;
	}
	return false;
}

/* Even a single private task counts here, because a paused owner is not about to run it. */
bool ws_strands_work(const struct ws_searcher *searcher)
{
	const struct ws_queue *queue = searcher->worker->queue;
	const struct ws_design *design = queue->set->design;

	return ((design->hidden && design->hidden(queue)) || ws_queue_hides_work(queue)) &&
	       ws_others_lack_work(searcher);
}
