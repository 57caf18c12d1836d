/* SPDX-License-Identifier: GPL-2.0 */
/* One search for work, for the other files of this folder. */
#ifndef WS_STEAL_H
#define WS_STEAL_H

#include "search/state.h"

#define WS_ALL_ROUNDS U32_MAX

/*
 * Try the inboxes, and then the other workers' queues, for at most @rounds rounds of the victim
 * policy. True if there is now something to run.
 */
bool __must_check ws_steal_work(struct ws_searcher *searcher, u32 rounds);

/* Ask the owner of @victim to share its work, if the design has a way to do so. */
void ws_ask_for_work(struct ws_worker *worker, const struct ws_queue *victim);

#endif
