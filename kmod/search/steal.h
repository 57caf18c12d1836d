/* SPDX-License-Identifier: GPL-2.0 */
/* One search for work, for the other files of this folder. */
#ifndef WS_STEAL_H
#define WS_STEAL_H

#include "search/search.h"

/* Try the inboxes, and then the other workers' queues. True if there is now something to run. */
bool __must_check ws_steal_work(struct ws_searcher *searcher);

/* Ask the owner of @victim to share its work, if the design has a way to do so. */
void ws_ask_for_work(struct ws_worker *worker, const struct ws_queue *victim);

#endif
