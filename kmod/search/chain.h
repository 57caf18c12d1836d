/* SPDX-License-Identifier: GPL-2.0 */
/* Searching and waiting under terminate=chain. */
#ifndef WS_CHAIN_H
#define WS_CHAIN_H

#include "search/idle.h"

/* Search, if the cluster has room for another searcher. True if there is now something to run. */
bool __must_check ws_chain_search(struct ws_searcher *searcher);

/* Park until the worker is called or sees work, or the increment ends. */
enum ws_idle_outcome ws_chain_wait(struct ws_searcher *searcher);

#endif
