// SPDX-License-Identifier: GPL-2.0
/* The tables of metrics and of their families, and each metric's value in a run. */
#include "result/metrics.h"
#include "result/collector.h"
#include "util/json.h"
#include "util/real.h"

/* clang-format off */
#define FAMILY(name, its_group, ...) \
	[WS_FAMILY_##name] = { #name, WS_GROUP_##its_group, __VA_ARGS__ }
#define SAMPLED(name, its_group, param, why) \
	FAMILY(name, its_group, WS_METRIC_##name##_samples, WS_PARAM_##param, why)

const struct ws_family_row ws_families[WS_NR_FAMILIES] = {
	FAMILY(summary, CORE),
	SAMPLED(wait, CORE, producers, "no samples"),
	SAMPLED(finish, SERVE, producers, "no samples"),
	SAMPLED(spawn_wait, SERVE, producers, "no samples"),
	SAMPLED(late, SERVE, producers, "no samples"),
	SAMPLED(overshoot, CORE, slice_us, "no slice reached its deadline"),
	FAMILY(load, SERVE),
	FAMILY(pauses, PAUSE),
	FAMILY(refinement, REFINE),
	FAMILY(deduplication, DEDUP),
};

/* clang-format on */

static_assert(WS_FAMILY_wait + WS_LATENCY_LATE == WS_FAMILY_late,
	      "ws_latency_metric() needs the families in the order of the latencies");

#define SUFFIX_COUNT ""
#define SUFFIX_BYTES "_bytes"
#define SUFFIX_SHARE "_share"
#define SUFFIX_NS "_ns"
#define SUFFIX_NS_PER_ROUND "_ns_per_round"
#define SUFFIX_PER_ROUND "_per_round"
#define SUFFIX_PER_TASK "_per_task"
#define SUFFIX_PER_S "_per_s"
#define SUFFIX_PER_MS "_per_ms"

const struct ws_metric_row ws_metrics[WS_NR_METRICS] = {
#define WS_MEASURED(name, family, unit, meaning, value, ...) \
	{ #name, #name SUFFIX_##unit, meaning, WS_FAMILY_##family, WS_UNIT_##unit, __VA_ARGS__ },
#define WS_DERIVED WS_MEASURED
#include "result/metric_table.h"
#undef WS_MEASURED
#undef WS_DERIVED
};

struct ws_worker_time ws_worker_time(const struct ws_record *record)
{
	double exec = 0, search = 0, idle = 0, hidden = 0, all = 0;

	for (u32 i = 0; i < record->nr_workers; i++) {
		const struct ws_counters *row = &record->rows[i].counters;

		exec += ws_real(row->exec_ns);
		search += ws_real(row->search_ns);
		idle += ws_real(row->idle_ns);
		all += ws_real(ws_accounted_ns(row));
		hidden += ws_real(row->hidden_idle_ns);
	}
	return (struct ws_worker_time){ exec / all, search / all, (search + idle) / all,
					hidden / all };
}

static double per_round(const struct ws_record *record, u64 total)
{
	return ws_quotient(ws_per_round(record, total));
}

u64 *ws_metric_place(const struct ws_outcome *run, enum ws_metric metric)
{
	const struct ws_record *record = run->record;

	switch (metric) {
#define WS_MEASURED(name, family, unit, meaning, place, ...) \
	case WS_METRIC_##name:                               \
		return (u64 *)&(place);
#define WS_DERIVED(...)
#include "result/metric_table.h"
#undef WS_MEASURED
#undef WS_DERIVED
	default:
		return NULL;
	}
}

double ws_metric(const struct ws_outcome *run, enum ws_metric metric)
{
	const struct ws_record *record = run->record;
	const struct ws_counters *total = &record->total;

	switch (metric) {
#define WS_MEASURED(...)
#define WS_DERIVED(name, family, unit, meaning, formula, ...) \
	case WS_METRIC_##name:                                \
		return ws_metric_applies(run, metric) ? (formula) : NAN;
#include "result/metric_table.h"
#undef WS_MEASURED
#undef WS_DERIVED
	default:
		return ws_real(*ws_metric_place(run, metric));
	}
}

json_t *ws_metric_json(const struct ws_outcome *run, enum ws_metric metric)
{
	const u64 *place = ws_metric_place(run, metric);

	return place ? ws_json_count(*place) : ws_json_real(ws_metric(run, metric));
}

const char *ws_metric_key(enum ws_metric metric)
{
	const struct ws_family_row *family = &ws_families[ws_metrics[metric].family];

	return ws_metrics[metric].column + (family->samples ? strlen(family->key) + 1 : 0);
}

enum ws_metric ws_metric_find(const char *name)
{
	ws_for_each_metric(metric)
		if (!strcasecmp(name, ws_metrics[metric].name))
			return metric;
	return WS_NR_METRICS;
}

bool ws_metric_applies(const struct ws_outcome *run, enum ws_metric metric)
{
	const struct ws_metric_row *row = &ws_metrics[metric];
	const u32 needed = BIT(row->group) | BIT(ws_families[row->family].group);

	return !(needed & ~BIT(WS_GROUP_CORE) & ~run->record->groups);
}

static bool has_samples(const struct ws_outcome *run, enum ws_metric metric, u64 least)
{
	const enum ws_metric samples = ws_families[ws_metrics[metric].family].samples;

	return ws_metric_applies(run, metric) && (!samples || ws_metric(run, samples) >= least);
}

bool ws_outcome_has_metric(const struct ws_outcome *run, enum ws_metric metric)
{
	return has_samples(run, metric, 1);
}

bool ws_metric_is_listed(const struct ws_outcome *run, enum ws_metric metric)
{
	return !ws_metrics[metric].is_size &&
	       has_samples(run, metric, ws_record_serves(run->record) ? 1 : WS_SAMPLES_FOR_P999);
}

const char *ws_quantile_title(enum ws_quantile quantile)
{
	return strchr(ws_metric_title(ws_latency_metric(WS_LATENCY_WAIT, quantile)), ' ') + 1;
}
