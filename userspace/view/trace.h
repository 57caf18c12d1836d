/* SPDX-License-Identifier: GPL-2.0 */
/* The output of wsbench trace. */
#ifndef WS_VIEW_TRACE_H
#define WS_VIEW_TRACE_H

#include "report/record.h"

/* Write the timeline to @out and a summary to standard error. Return the run's exit status. */
int ws_print_trace(FILE *out, const char *backend, const struct ws_record *record);

#endif
