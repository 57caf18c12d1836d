/* SPDX-License-Identifier: GPL-2.0 */
/* The output of wsbench trace: a run's timeline as Chrome trace JSON, which Perfetto opens. */
#ifndef WS_VIEW_TRACE_H
#define WS_VIEW_TRACE_H

#include "result/result.h"

/* @record is the one that @run was made from, since only that has the whole configuration. */
void ws_print_timeline(FILE *out, const struct ws_outcome *run, const struct ws_record *record);

/*
 * Write the timeline to @out and a summary to standard error. @model is the simulated
 * machine, or NULL. Return the run's exit status.
 */
int ws_print_trace(FILE *out, const char *backend, const json_t *model,
		   const struct ws_record *record);

#endif
