/* SPDX-License-Identifier: GPL-2.0 */
/* Waiting for work, for the other files of this folder. */
#ifndef WS_IDLE_H
#define WS_IDLE_H

#include "search/search.h"

/* Offer to stop, and wait. True if work has appeared and this worker is active again. */
bool __must_check ws_await_work(struct ws_searcher *searcher);

#endif
