/* SPDX-License-Identifier: GPL-2.0 */
/* The output of wsbench trace. */
#ifndef WS_VIEW_TRACE_H
#define WS_VIEW_TRACE_H

#include <jansson.h>

#include "report/record.h"

/*
 * Write the timeline to @out and a summary to standard error. @model is the simulated
 * machine, or NULL. Return the run's exit status.
 */
int ws_print_trace(FILE *out, const char *backend, const json_t *model,
		   const struct ws_record *record);

#endif
