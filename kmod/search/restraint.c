// SPDX-License-Identifier: GPL-2.0
/* Notices steals that do not pay. restraint.h has the rules. */
#include "search/restraint.h"

#include "queues/inbox.h"

/* A steal has paid if it kept the thief busy for this long, or brought this many tasks. */
#define WS_PAYING_NS (4 * NSEC_PER_USEC)
#define WS_PAYING_TASKS 64

/* A worker considers parking after this many steals in a row that have not paid. */
#define WS_UNPAID_STEALS 16

#define WS_INBOX_GAP_NS NSEC_PER_USEC

/* A lull begins only if no more workers than this are running tasks. */
#define WS_LULL_RUNNING 2
#define WS_LULL_FIRST_NS (16 * NSEC_PER_USEC)
#define WS_LULL_MOST_NS NSEC_PER_MSEC

/* Two lulls follow each other soon if less than this lies between them. */
#define WS_LULL_GAP_NS (200 * NSEC_PER_USEC)

static void ws_begin_lull(struct ws_lull *lull, u64 now)
{
	const u64 until_ns = READ_ONCE(lull->until_ns);
	u64 length_ns = WS_LULL_FIRST_NS;

	if (now < until_ns)
		return;
	if (until_ns && now - until_ns < WS_LULL_GAP_NS)
		length_ns = min_t(u64, 2 * READ_ONCE(lull->length_ns), WS_LULL_MOST_NS);
	WRITE_ONCE(lull->length_ns, length_ns);
	WRITE_ONCE(lull->until_ns, now + length_ns);
}

/* Whether other workers are active, but hardly any is running tasks. The caller is active. */
static bool ws_others_only_search(const struct ws_searcher *searcher)
{
	const struct ws_cluster *cluster;
	s64 active = 0, running = -1;
	u32 step = 0;

	while (running <= (s64)WS_LULL_RUNNING &&
	       (cluster = ws_clusters_walk(&searcher->search->clusters, searcher->member.cluster,
					   &step))) {
		const u64 members = hweight64(READ_ONCE(cluster->active));

		active += members;
		running += members ? members - READ_ONCE(cluster->searching) : 0;
	}
	return active > 1 && running <= (s64)WS_LULL_RUNNING;
}

/* Every look at an inbox slows its producer, so let a batch gather before the next. */
static void ws_let_inbox_fill(u64 taken_ns)
{
	while (ws_now_ns() - taken_ns < WS_INBOX_GAP_NS)
		cpu_relax();
}

bool ws_should_abstain(struct ws_searcher *searcher)
{
	const struct ws_worker *worker = searcher->worker;
	const u64 now = worker->accounting.since_ns, found_ns = searcher->found_ns;
	const bool from_inbox = worker->stolen.victim == worker->index;

	searcher->found_ns = 0;
	/* Restraint buys throughput with latency, which is no bargain if requests are waiting. */
	if (!found_ns || worker->times_starts)
		return false;
	if (now - found_ns >= WS_PAYING_NS ||
	    (!from_inbox && worker->stolen.moved >= WS_PAYING_TASKS)) {
		searcher->unpaid = 0;
		return false;
	}
	if (++searcher->unpaid >= WS_UNPAID_STEALS || ws_in_lull(searcher)) {
		searcher->unpaid = 0;
		if (ws_others_only_search(searcher)) {
			ws_begin_lull(&searcher->search->lull, now);
			return true;
		}
	}
	if (from_inbox && worker->stolen.moved < WS_INBOX_BATCH - 1 && worker->threads_on_cpu == 1)
		ws_let_inbox_fill(found_ns);
	return false;
}
