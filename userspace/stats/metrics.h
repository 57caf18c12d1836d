/* SPDX-License-Identifier: GPL-2.0 */
/* The figures of a run by which variants are summarized and compared. */
#ifndef WS_METRICS_H
#define WS_METRICS_H

#include "report/latency.h"
#include "result/result.h"

enum ws_quantile {
	WS_P50,
	WS_P99,
	WS_P999,
	WS_MAXIMUM,
	WS_NR_QUANTILES
};

/* Times and counts are for one round, since duration_ms fixes the time and not the rounds. */
enum ws_metric {
	WS_METRIC_TIME,
	WS_METRIC_STOLEN,
	WS_METRIC_CPU,
	WS_METRIC_IDLE,
	WS_METRIC_HIDDEN,
	WS_METRIC_PEAK,
	WS_METRIC_TRANSFERS, /* of cache lines, for each task; only a simulation counts them */
	WS_METRIC_IDLE_CPU,
	WS_METRIC_WAKEUPS,
	WS_METRIC_OFFERED, /* requests a second */
	WS_METRIC_ACHIEVED,
	WS_METRIC_LATENCIES, /* the first of them; see ws_latency_metric() */
	WS_NR_METRICS = WS_METRIC_LATENCIES + WS_NR_LATENCIES * WS_NR_QUANTILES
};

static inline enum ws_metric ws_latency_metric(enum ws_latency kind, enum ws_quantile quantile)
{
	return WS_METRIC_LATENCIES + kind * WS_NR_QUANTILES + quantile;
}

/* Return one figure of @run, or NaN if it was not measured. */
double ws_metric(const struct ws_outcome *run, enum ws_metric metric);

/* The quantile as a heading: "p99.9". */
const char *ws_quantile_title(enum ws_quantile quantile);

struct ws_metric_name {
	char text[24];
};

/* The name that --metric takes, such as "finish_p999". It is empty unless the metric is a time. */
struct ws_metric_name ws_metric_name(enum ws_metric metric);

/* Return the metric called @name, in any letter case, or WS_NR_METRICS. */
enum ws_metric ws_metric_find(const char *name);

/*
 * Whether summaries list the latencies of @run. They do for requests, and for tasks of which
 * enough were timed to give every percentile.
 */
static inline bool ws_outcome_has_latency(const struct ws_outcome *run)
{
	return ws_record_serves(run->record) || run->record->wait.p999_ns != WS_UNKNOWN;
}

#endif
