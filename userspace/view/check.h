/* SPDX-License-Identifier: GPL-2.0 */
/* The outcome of wsbench check, for people. */
#ifndef WS_VIEW_CHECK_H
#define WS_VIEW_CHECK_H

#include "check/check.h"

/* check.c: the outcome of wsbench check, for people. */
void ws_print_check(const struct ws_check_request *request, const struct ws_check_report *report,
		    FILE *out);

/* interleaving.c: the steps that led a check to a fault. */

/* Print them as a table, and return whether any read was stale. */
bool ws_print_interleaving(const struct ws_check_report *report, FILE *out);

/* What a trace calls the task that has the word @task, and the thread @thread. */
const char *ws_name_task(const struct ws_trace *trace, u64 task);
const char *ws_name_check_thread(u32 thread);

#endif
