/* SPDX-License-Identifier: GPL-2.0 */
/* A run's timeline as Chrome trace JSON, which Perfetto opens. */
#ifndef WS_VIEW_TIMELINE_H
#define WS_VIEW_TIMELINE_H

#include "result/result.h"

/* @record is the one that @run was made from, since only that has the whole configuration. */
void ws_print_timeline(FILE *out, const struct ws_outcome *run, const struct ws_record *record);

/* Count the threads whose share of the timeline filled up. @first_ns is when the first did. */
u32 ws_timeline_full(const struct ws_record *record, u64 *first_ns);

#endif
