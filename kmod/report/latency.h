/* SPDX-License-Identifier: GPL-2.0 */
/* The latencies of a record by number, so that debugfs and the tool's views walk one list. */
#ifndef WS_REPORT_LATENCY_H
#define WS_REPORT_LATENCY_H

#include "report/record.h"

#define ws_for_each_latency(kind) for (enum ws_latency kind = 0; (kind) < WS_NR_LATENCIES; (kind)++)

/* The name is one word, such as "finish". It is also the latency's key in a result file. */
const char *ws_latency_name(enum ws_latency kind);

/* What is timed in a run of serve, such as "from due to start". */
const char *ws_latency_meaning(enum ws_latency kind);

struct ws_percentiles *ws_record_latency(const struct ws_record *record, enum ws_latency kind);

/* Whether the run's requests arrived on a schedule. */
static inline bool ws_record_serves(const struct ws_record *record)
{
	return record->groups & BIT(WS_GROUP_SERVE);
}

#endif
