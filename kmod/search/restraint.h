/* SPDX-License-Identifier: GPL-2.0 */
/*
 * restraint=on: stealing less while it is measured to cost more than it brings.
 *
 * A thief that finds this parks although it could steal, and begins a lull: for a while, nobody is
 * called. A lull that soon follows another lasts over twice as long, so it delays work that would
 * pay by no more than the unprofitable work took. Stealing can fail to pay in two ways:
 *
 * 1. The tasks are too short. The thief times its steals, and they have paid once their tasks have
 *    run for as long as they cost the victim, plus any time spent waiting for locks.
 * 2. The work is serial, and only passes from one thief to the next. The thief then compares how
 *    fast all workers get on with how fast one did alone in the last lull. If there was none
 *    lately, a short one finds that out.
 */
#ifndef WS_RESTRAINT_H
#define WS_RESTRAINT_H

#include "search/state.h"

enum ws_steal_verdict {
	WS_UNPAID, /* or the worker had not stolen its tasks */
	WS_PAID,
	WS_ABSTAIN /* it should park without searching */
};

/* The worker has just found a task, in a search that began at @began_ns. */
void ws_note_steal(struct ws_searcher *searcher, u64 began_ns);

/* The worker has run out of tasks. Say whether the steal that brought them has paid. */
enum ws_steal_verdict ws_judge_steal(struct ws_searcher *searcher);

/* The total length, up to @now, of all lulls. */
u64 ws_time_in_lulls(const struct ws_lull *lull, u64 now);

/* Whether calls are suspended, as of the time for which the worker has accounted. */
static inline bool ws_in_lull(const struct ws_searcher *searcher)
{
	return searcher->worker->accounting.since_ns < READ_ONCE(searcher->search->lull.until_ns);
}

#endif
