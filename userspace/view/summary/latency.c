// SPDX-License-Identifier: GPL-2.0
/* The latencies of many runs: a table for each, with every percentile's median and its change. */
#include "view/summary/report.h"

static struct ws_figure median(const struct ws_variant *variant, enum ws_metric metric)
{
	const double value = ws_median(ws_variant_values(variant, metric));

	if (metric == WS_METRIC_WAKEUPS || metric == WS_METRIC_OFFERED ||
	    metric == WS_METRIC_ACHIEVED)
		return ws_format_scaled(value);
	return ws_format_time(value);
}

static struct ws_figure change(const struct ws_pair *pair)
{
	if (isnan(ws_median(ws_variant_values(pair->after, pair->metric))) ||
	    (isnan(pair->change.p) && pair->before != pair->after))
		return (struct ws_figure){};
	return ws_cell_change(pair);
}

/* @figures, followed by the change in @metric if there is one to test. */
static struct ws_figure with_change(struct ws_figure figures, const struct ws_pair *pair,
				    enum ws_metric metric)
{
	const struct ws_pair measured = ws_pair_by(pair, metric);

	return ws_figure("%s %7s", figures.text, change(&measured).text);
}

static struct ws_figure alone(const struct ws_pair *pair, enum ws_metric metric)
{
	return median(pair->after, metric);
}

static struct ws_figure after(const struct ws_pair *pair, enum ws_metric metric)
{
	return with_change(alone(pair, metric), pair, metric);
}

static struct ws_figure before_and_after(const struct ws_pair *pair, enum ws_metric metric)
{
	return with_change(ws_figure("%s -> %s", median(pair->before, metric).text,
				     alone(pair, metric).text),
			   pair, metric);
}

static struct ws_figure sustained(const struct ws_pair *pair)
{
	if (!isfinite(ws_median(ws_variant_values(pair->after, WS_METRIC_ACHIEVED))))
		return ws_figure("n/a");
	return ws_figure(pair->after->caveats & BIT(WS_CAVEAT_UNSUSTAINED) ? "NO" : "yes");
}

static bool any_has(const struct ws_pairs *pairs, enum ws_metric metric)
{
	ws_for_each_pair(pair, pairs)
		if (ws_outcome_has_latency(pair->after->runs[0]) &&
		    isfinite(pair->after->medians[metric]))
			return true;
	return false;
}

static void print_latency(const struct ws_report *report, const struct ws_pairs *pairs,
			  enum ws_latency kind, ws_metric_cell cell)
{
	struct ws_column columns[WS_NR_QUANTILES];
	struct ws_figure titles[WS_NR_QUANTILES];

	if (!any_has(pairs, ws_latency_metric(kind, WS_P50)))
		return;
	for (enum ws_quantile quantile = 0; quantile < WS_NR_QUANTILES; quantile++) {
		titles[quantile] = ws_figure("%s %s", ws_latency_name(kind),
					     ws_quantile_title(quantile));
		columns[quantile] = (struct ws_column){
			.title = titles[quantile].text,
			.metric_cell = cell,
			.metric = ws_latency_metric(kind, quantile),
			.leads = quantile == WS_P999,
		};
	}
	ws_report_table(report, pairs, columns, WS_NR_QUANTILES);
}

static void print_load(const struct ws_report *report, const struct ws_pairs *pairs,
		       ws_metric_cell cell)
{
	const struct ws_column columns[] = {
		{ .title = "offered/s", .metric_cell = alone, .metric = WS_METRIC_OFFERED },
		{ .title = "achieved/s", .metric_cell = alone, .metric = WS_METRIC_ACHIEVED },
		{ .title = "sustained", .cell = sustained },
		{ .title = "late p99",
		  .metric_cell = alone,
		  .metric = ws_latency_metric(WS_LATENCY_LATE, WS_P99) },
		{ .title = "wake-ups",
		  .metric_cell = cell,
		  .metric = WS_METRIC_WAKEUPS,
		  .leads = true },
		{ .title = "idle cpu", .metric_cell = cell, .metric = WS_METRIC_IDLE_CPU },
	};

	if (any_has(pairs, WS_METRIC_OFFERED))
		ws_report_table(report, pairs, columns, ARRAY_SIZE(columns));
}

void ws_report_latencies(const struct ws_report *report, const struct ws_pairs *pairs, bool both)
{
	ws_metric_cell cell = alone;

	if (!any_has(pairs, ws_latency_metric(WS_LATENCY_WAIT, WS_P50)))
		return;
	ws_for_each_pair(pair, pairs)
		if (pair->before != pair->after)
			cell = both ? before_and_after : after;
	ws_report_gap(report);
	ws_report_line(report, "Latency, as medians of the runs%s. %s",
		       cell == alone ? "" : ", each with its change by the same test",
		       "A percentile is n/a if a run had too few samples for it.");
	print_latency(report, pairs, WS_LATENCY_WAIT, cell);
	print_latency(report, pairs, WS_LATENCY_FINISH, cell);
	print_latency(report, pairs, WS_LATENCY_SPAWN_WAIT, cell);
	print_load(report, pairs, cell);
}
