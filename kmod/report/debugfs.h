/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The texts of the module's debugfs files. Each function appends whole lines, has no other
 * effect and allocates nothing. A caller can therefore call it once to measure the text,
 * and again to fill a buffer.
 */
#ifndef WS_REPORT_DEBUGFS_H
#define WS_REPORT_DEBUGFS_H

#include "report/record.h"

/* stats: a table for people. @record is NULL if nothing has run. */
void ws_report_stats(const struct ws_record *record, struct ws_text *text);

/*
 * total: a "name value" line for each counter of CORE, CHUNK and @groups, which
 * has a bit for each enum ws_group. An unknown value is n/a.
 */
void ws_report_counters(const struct ws_counters *counters, u32 groups, struct ws_text *text);

/* queues/N/stats: the same lines for one thread, followed by its readings of @events. */
void ws_report_row(const struct ws_row *row, u32 groups, const struct ws_events *events,
		   struct ws_text *text);

/* @error is the last refusal of a parameter or a command. Either text may be NULL or empty. */
struct ws_status {
	enum ws_state state;
	u64 run;
	enum ws_verdict verdict;
	const char *reason;
	const char *error;
};

/* status: "name value" lines. @record adds the time, the answers and the like, and may be NULL. */
void ws_report_status(const struct ws_status *status, const struct ws_record *record,
		      struct ws_text *text);

/* wait: "ok", "failed: why", "aborted: why", or "idle" without a verdict. */
void ws_report_verdict(enum ws_verdict verdict, const char *reason, struct ws_text *text);

/* threads: "worker 0 tid 123 cpu 4" for each row. @record is NULL if nothing has run. */
void ws_report_threads(const struct ws_record *record, struct ws_text *text);

/* layout: one line, "0xADDRESS SIZE QUEUE NAME WRITER". QUEUE is - for the whole run. */
void ws_report_region(const struct ws_region *region, struct ws_text *text);

#endif
