// SPDX-License-Identifier: GPL-2.0
/* Takes each metric from a run, and names those that a comparison can be made by. */
#include "stats/metrics.h"
#include "result/simulated.h"
#include "stats/losses.h"
#include "util/real.h"

static const struct {
	const char *title;
	const char *suffix;
	size_t offset;
} quantiles[WS_NR_QUANTILES] = {
	[WS_P50] = { "p50", "p50", offsetof(struct ws_percentiles, p50_ns) },
	[WS_P99] = { "p99", "p99", offsetof(struct ws_percentiles, p99_ns) },
	[WS_P999] = { "p99.9", "p999", offsetof(struct ws_percentiles, p999_ns) },
	[WS_MAXIMUM] = { "max", "max", offsetof(struct ws_percentiles, max_ns) },
};

static enum ws_latency kind_of(enum ws_metric metric)
{
	return (metric - WS_METRIC_LATENCIES) / WS_NR_QUANTILES;
}

static enum ws_quantile quantile_of(enum ws_metric metric)
{
	return (metric - WS_METRIC_LATENCIES) % WS_NR_QUANTILES;
}

static double latency(const struct ws_record *record, enum ws_metric metric)
{
	const char *percentiles = (const char *)ws_record_latency(record, kind_of(metric));

	return ws_real(*(const u64 *)(percentiles + quantiles[quantile_of(metric)].offset));
}

double ws_metric(const struct ws_outcome *run, enum ws_metric metric)
{
	const struct ws_record *record = run->record;
	const struct ws_counters *total = &record->total;

	switch (metric) {
	case WS_METRIC_TIME:
		/* No run takes no time: a 0 comes from too coarse a clock, or from an editor. */
		if (!record->elapsed_ns)
			return NAN;
		return ws_quotient(ws_per_round(record, record->elapsed_ns));
	case WS_METRIC_STOLEN:
		return ws_quotient(ws_stolen_share(total));
	case WS_METRIC_CPU:
		return ws_quotient(ws_per_round(record, total->cpu_ns));
	case WS_METRIC_IDLE:
		return ws_worker_time(record).waiting;
	case WS_METRIC_HIDDEN:
		return ws_worker_time(record).hidden;
	case WS_METRIC_PEAK:
		return ws_real(total->peak_bytes);
	case WS_METRIC_TRANSFERS:
		if (!ws_outcome_simulated(run))
			return NAN;
		return ws_ratio(total->line_transfers, run->tasks);
	case WS_METRIC_IDLE_CPU:
		return ws_quotient(ws_per_round(record, total->idle_cpu_ns));
	case WS_METRIC_WAKEUPS:
		return ws_quotient(ws_per_round(record, total->wakeups));
	case WS_METRIC_OFFERED:
		return ws_real(record->load.offered);
	case WS_METRIC_ACHIEVED:
		return ws_real(record->load.achieved);
	default:
		return latency(record, metric);
	}
}

const char *ws_quantile_title(enum ws_quantile quantile)
{
	return quantiles[quantile].title;
}

struct ws_metric_name ws_metric_name(enum ws_metric metric)
{
	struct ws_metric_name name = {};

	if (metric == WS_METRIC_TIME)
		return (struct ws_metric_name){ "time" };
	if (metric == WS_METRIC_IDLE_CPU)
		return (struct ws_metric_name){ "idle_cpu" };
	if (metric >= WS_METRIC_LATENCIES)
		snprintf(name.text, sizeof(name.text), "%s_%s", ws_latency_name(kind_of(metric)),
			 quantiles[quantile_of(metric)].suffix);
	return name;
}

enum ws_metric ws_metric_find(const char *name)
{
	enum ws_metric metric = 0;

	while (metric < WS_NR_METRICS && (!*name || strcasecmp(name, ws_metric_name(metric).text)))
		metric++;
	return metric;
}
