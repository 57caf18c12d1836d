// SPDX-License-Identifier: GPL-2.0
/* Notices steals that do not pay. restraint.h has the rules. */
#include "search/restraint.h"

#include "queues/inbox.h"
#include "queues/survey.h"

/*
 * A steal costs the victim one of every so many nanoseconds that it takes the thief, or more. The
 * thief misses on both indices and the slot, and the victim must fetch at least one of them back.
 */
#define WS_VICTIM_SHARE 3

/* Steals that bring little are given this many chances to make up for it. */
#define WS_UNPAID_STEALS 16

#define WS_INBOX_GAP_NS NSEC_PER_USEC

/* A lull begins only if no more workers than this are running tasks. */
#define WS_LULL_RUNNING 2
#define WS_LULL_FIRST_NS (16 * NSEC_PER_USEC)
#define WS_LULL_MOST_NS NSEC_PER_MSEC

/* Two lulls follow each other soon if less than this lies between them. */
#define WS_LULL_GAP_NS (200 * NSEC_PER_USEC)

static void ws_begin_lull(struct ws_lull *lull, u64 now, bool withholds)
{
	const u64 until_ns = READ_ONCE(lull->until_ns);
	u64 length_ns = WS_LULL_FIRST_NS;

	if (now < until_ns)
		return;
	if (until_ns && now - until_ns < WS_LULL_GAP_NS)
		length_ns = min_t(u64, 2 * READ_ONCE(lull->length_ns), WS_LULL_MOST_NS);
	WRITE_ONCE(lull->length_ns, length_ns);
	WRITE_ONCE(lull->until_ns, now + length_ns);
	if (!withholds)
		return;
	WRITE_ONCE(lull->withheld_until_ns, now + length_ns);
	WRITE_ONCE(lull->withheld_ns, READ_ONCE(lull->withheld_ns) + length_ns);
}

u64 ws_withheld_ns(const struct ws_lull *lull, u64 now)
{
	return READ_ONCE(lull->withheld_ns) -
	       max_t(s64, READ_ONCE(lull->withheld_until_ns) - now, 0);
}

/* Whether other workers are active, but hardly any is running tasks. The caller is active. */
static bool ws_others_only_search(const struct ws_searcher *searcher)
{
	const struct ws_search *search = searcher->search;

	return ws_few_are_running(&search->clusters, searcher->member.cluster,
				  WS_LULL_RUNNING + 1) &&
	       ws_take_census(&search->clusters).active > 1;
}

/* Every look at an inbox slows its producer, so let a batch gather before the next. */
static void ws_let_inbox_fill(struct ws_worker *worker, u64 taken_ns)
{
	u64 now = worker->accounting.since_ns;

	for (; now - taken_ns < WS_INBOX_GAP_NS; now = ws_now_ns())
		cpu_relax();
	ws_count(&worker->counters, restrained_ns, now - worker->accounting.since_ns);
}

/* Whether the worker's last steal left tasks behind, other than one for their owner to run next. */
static bool ws_left_tasks_behind(const struct ws_worker *worker)
{
	const struct ws_queue_set *set = worker->queue->set;

	return worker->stolen.victim == worker->index ?
		       ws_unowned_length(set) :
		       ws_queue_backlog(&set->queues[worker->stolen.victim]) > 1;
}

/* The worker's time in tasks so far, less its time in waiting for locks. */
static u64 ws_net_work_ns(const struct ws_worker *worker)
{
	return worker->counters.exec_ns - worker->counters.lock_wait_ns;
}

void ws_note_steal(struct ws_searcher *searcher, u64 began_ns)
{
	struct ws_steal_series *series = &searcher->series;
	const u64 now = searcher->worker->accounting.since_ns;

	searcher->found_ns = now;
	if (!series->unpaid) {
		series->quickest_ns = U64_MAX;
		series->net_work_ns = ws_net_work_ns(searcher->worker);
	}
	series->quickest_ns = min_t(u64, series->quickest_ns, now - began_ns);
}

enum ws_steal_verdict ws_judge_steal(struct ws_searcher *searcher)
{
	struct ws_steal_series *series = &searcher->series;
	struct ws_worker *worker = searcher->worker;
	const s64 gain_ns = ws_net_work_ns(worker) - series->net_work_ns;
	const bool unowned = worker->stolen.victim == worker->index;
	const u64 found_ns = searcher->found_ns;

	searcher->found_ns = 0;
	if (!found_ns)
		return WS_UNPAID;
	if (searcher->search->restraint == WS_RESTRAINT_OFF ||
	    gain_ns * WS_VICTIM_SHARE >= (s64)(series->quickest_ns * ++series->unpaid)) {
		series->unpaid = 0;
		return WS_PAID;
	}
	if (series->unpaid >= WS_UNPAID_STEALS || gain_ns < 0) {
		series->unpaid = 0;
		if (unowned || ws_others_only_search(searcher)) {
			ws_begin_lull(&searcher->search->lull, worker->accounting.since_ns,
				      ws_left_tasks_behind(worker));
			ws_count(&worker->counters, restraints, 1);
			return WS_ABSTAIN;
		}
	}
	if (unowned && worker->stolen.moved < WS_INBOX_BATCH - 1 && worker->threads_on_cpu == 1)
		ws_let_inbox_fill(worker, found_ns);
	return WS_UNPAID;
}
