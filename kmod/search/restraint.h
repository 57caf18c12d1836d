/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Stealing less when stealing does not pay, for terminate=chain.
 *
 * A steal that yields less work than it costs only slows its victim. After a series of those, a
 * worker parks although it could steal. If hardly any worker is running either, the work is
 * probably serial, and a lull begins: for a while, nobody is called. A lull that soon follows
 * another lasts twice as long, so it delays parallel work by no more than the serial work took.
 */
#ifndef WS_RESTRAINT_H
#define WS_RESTRAINT_H

#include "search/state.h"

/* The worker has run out of tasks. True if it should park without searching. */
bool ws_should_abstain(struct ws_searcher *searcher);

/* Whether calls are suspended, as of the time for which the worker has accounted. */
static inline bool ws_in_lull(const struct ws_searcher *searcher)
{
	return searcher->worker->accounting.since_ns < READ_ONCE(searcher->search->lull.until_ns);
}

#endif
