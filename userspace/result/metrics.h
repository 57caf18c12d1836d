/* SPDX-License-Identifier: GPL-2.0 */
/* A metric is one of the figures of a run that metric_table.h lists. */
#ifndef WS_METRICS_H
#define WS_METRICS_H

#include "result/result.h"

enum ws_metric {
#define WS_MEASURED(name, ...) WS_METRIC_##name,
#define WS_DERIVED WS_MEASURED
#include "result/metric_table.h"
#undef WS_MEASURED
#undef WS_DERIVED
	WS_NR_METRICS
};

#define ws_for_each_metric(metric) \
	for (enum ws_metric metric = 0; (metric) < WS_NR_METRICS; (metric)++)

/* The metrics of a family share an object in a result file, and a table in a summary. */
enum ws_family {
	WS_FAMILY_run, /* these stand in the run's own object */
	WS_FAMILY_summary,
	WS_FAMILY_wait,
	WS_FAMILY_finish,
	WS_FAMILY_spawn_wait,
	WS_FAMILY_late,
	WS_FAMILY_overshoot,
	WS_FAMILY_load,
	WS_FAMILY_pauses,
	WS_FAMILY_refinement,
	WS_FAMILY_deduplication,
	WS_NR_FAMILIES
};

extern const struct ws_family_row {
	const char *key;
	enum ws_group group; /* only a run with these counters has the family */

	/* A family of percentiles is null without samples. The others leave these members out. */
	enum ws_metric samples;
	enum ws_param_id needs; /* there are none while this parameter is 0 */
	const char *why_none;	/* the reason if there are none all the same */
} ws_families[WS_NR_FAMILIES];

/* A total is compared for one round, since duration_ms fixes the time and not the rounds. */
enum ws_unit {
	WS_UNIT_COUNT,
	WS_UNIT_BYTES,
	WS_UNIT_SHARE, /* of 1 */
	WS_UNIT_NS,
	WS_UNIT_NS_PER_ROUND,
	WS_UNIT_PER_ROUND,
	WS_UNIT_PER_TASK,
	WS_UNIT_PER_S,
	WS_UNIT_PER_MS,
	WS_NR_UNITS
};

enum ws_better {
	WS_LOWER,
	WS_HIGHER,
	WS_NEITHER
};

extern const struct ws_metric_row {
	const char *name;   /* as --metric takes it: "finish_p99" */
	const char *column; /* with its unit, as in CSV: "finish_p99_ns" */
	const char *meaning;
	enum ws_family family;
	enum ws_unit unit;

	/* A row may leave out any of the rest. */
	const char *title;   /* in a table for people, if that is not its name */
	enum ws_group group; /* only a run with these counters has it */
	enum ws_better better;
	const char *why_unknown;
	double notable;	   /* a summary shows it only if some variant reaches this value */
	bool is_size;	   /* it tells how much ran and not how well, so no summary has it */
	bool stands_apart; /* tables give it, or its inverse, a place of its own */
} ws_metrics[WS_NR_METRICS];

/* Return one figure of @run, or NaN if it was not measured. */
double ws_metric(const struct ws_outcome *run, enum ws_metric metric);

/* The same as a new JSON value, in which a measured figure is exact. */
json_t *ws_metric_json(const struct ws_outcome *run, enum ws_metric metric);

/* Where @run holds a measured figure. It is NULL for a derived one. */
u64 *ws_metric_place(const struct ws_outcome *run, enum ws_metric metric);

/* Its key within its family's object: "p99_ns". */
const char *ws_metric_key(enum ws_metric metric);

/* Return the metric called @name, in any letter case, or WS_NR_METRICS. */
enum ws_metric ws_metric_find(const char *name);

/* Whether @run has the groups of counters that @metric needs. */
bool ws_metric_applies(const struct ws_outcome *run, enum ws_metric metric);

/* Whether, besides, it took samples for @metric if that needs any. The value may be unknown. */
bool ws_outcome_has_metric(const struct ws_outcome *run, enum ws_metric metric);

/*
 * Whether summaries and gobench compare @run by @metric without being asked. They list the
 * latencies of requests, and others only if enough were timed to give every percentile.
 */
bool ws_metric_is_listed(const struct ws_outcome *run, enum ws_metric metric);

static inline const char *ws_metric_title(enum ws_metric metric)
{
	return ws_metrics[metric].title ?: ws_metrics[metric].name;
}

static inline bool ws_metric_is_time(enum ws_metric metric)
{
	return ws_metrics[metric].unit == WS_UNIT_NS ||
	       ws_metrics[metric].unit == WS_UNIT_NS_PER_ROUND;
}

static inline bool ws_metric_is_per_round(enum ws_metric metric)
{
	return ws_metrics[metric].unit == WS_UNIT_PER_ROUND ||
	       ws_metrics[metric].unit == WS_UNIT_NS_PER_ROUND;
}

enum ws_quantile {
	WS_P50,
	WS_P99,
	WS_P999,
	WS_MAXIMUM,
	WS_NR_QUANTILES
};

static inline enum ws_metric ws_latency_metric(enum ws_latency kind, enum ws_quantile quantile)
{
	return ws_families[WS_FAMILY_wait + kind].samples + 1 + quantile;
}

/* The quantile as a heading: "p99.9". */
const char *ws_quantile_title(enum ws_quantile quantile);

/*
 * How the workers' time divides, as shares. They are NaN without counters. Producers are
 * left out.
 */
struct ws_worker_time {
	double running;
	double searching;
	double waiting; /* searching or idle */
	double hidden;	/* waiting, while there was work out of reach */
};

struct ws_worker_time ws_worker_time(const struct ws_record *record);

#endif
