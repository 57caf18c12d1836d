/* SPDX-License-Identifier: GPL-2.0 */
/*
 * restraint=on: stealing less while it costs more than it brings.
 *
 * A thief times its own steals, and the tasks that they bring. Steals have paid once their tasks
 * have run for as long as they cost the victim, plus any time spent waiting for locks. After a
 * series that has not paid, the thief parks although it could steal, provided that hardly any
 * worker is running tasks or that the tasks were nobody's. A lull then begins: for a while, nobody
 * is called. A lull that soon follows another lasts twice as long, so it delays work that would
 * pay by no more than the unprofitable work took.
 */
#ifndef WS_RESTRAINT_H
#define WS_RESTRAINT_H

#include "search/state.h"

/* The worker has just found a task, in a search that began at @began_ns. */
void ws_note_steal(struct ws_searcher *searcher, u64 began_ns);

/* The total length, up to @now, of the lulls that left tasks waiting. */
u64 ws_withheld_ns(const struct ws_lull *lull, u64 now);

enum ws_steal_verdict {
	WS_UNPAID, /* or the worker had not stolen its tasks */
	WS_PAID,
	WS_ABSTAIN /* so many have not paid that it should park without searching */
};

/* The worker has run out of tasks. Say whether the steal that brought them has paid. */
enum ws_steal_verdict ws_judge_steal(struct ws_searcher *searcher);

/* Whether calls are suspended, as of the time for which the worker has accounted. */
static inline bool ws_in_lull(const struct ws_searcher *searcher)
{
	return searcher->worker->accounting.since_ns < READ_ONCE(searcher->search->lull.until_ns);
}

#endif
