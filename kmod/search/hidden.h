/* SPDX-License-Identifier: GPL-2.0 */
/* Sampling whether work is hidden: queued where no thief can reach it. */
#ifndef WS_HIDDEN_H
#define WS_HIDDEN_H

#include "search/state.h"

/* For an idle worker: take a sample if one is due. */
void ws_sample_hidden(struct ws_searcher *searcher);

/* The same for a worker that may find work at once, and so has less time to spare. */
void ws_sample_hidden_seldom(struct ws_searcher *searcher);

/*
 * Whether @searcher's queue holds tasks that no thief can reach, while another worker has none.
 * This only reads, so it may interrupt the worker anywhere.
 */
bool ws_strands_work(const struct ws_searcher *searcher);

#endif
