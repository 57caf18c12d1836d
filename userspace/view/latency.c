// SPDX-License-Identifier: GPL-2.0
/* The section of a run's table that gives its latencies. */
#include "view/view.h"

/* Print the percentiles of @family, if it has samples. */
static void print_line(FILE *out, const struct ws_outcome *run, enum ws_family family,
		       const char *meaning)
{
	const enum ws_metric samples = ws_families[family].samples;
	char *times = NULL;

	if (!ws_outcome_has_metric(run, samples))
		return;
	for (enum ws_quantile quantile = 0; quantile < WS_NR_QUANTILES; quantile++)
		ws_append(&times, ", ", "%s %s", ws_quantile_title(quantile),
			  ws_format_time(ws_metric(run, samples + 1 + quantile)));
	fputc('\n', out);
	ws_print_field(out, ws_families[family].key, "%s%s %s (%s samples)", ws_keep(times),
		       ws_time_tag(run), meaning, ws_format_count(*ws_metric_place(run, samples)));
}

static void print_load(FILE *out, const struct ws_outcome *run)
{
	const struct ws_record *record = run->record;
	const char *tag = ws_time_tag(run);

	fputc('\n', out);
	ws_print_field(out, "load", "%s requests a second offered, %s achieved%s",
		       ws_format_count(record->load.offered),
		       ws_format_count(record->load.achieved), tag);
	if (record->total.wakeups == WS_UNKNOWN)
		return;
	ws_print_field(out, "idling", "%s wake-up%s; %s of CPU time without a task%s",
		       ws_format_count(record->total.wakeups), ws_plural(record->total.wakeups),
		       ws_format_ns(record->total.idle_cpu_ns), tag);
}

static void print_requests(FILE *out, const struct ws_outcome *run)
{
	struct ws_table *table = ws_table_with(WS_PLAIN, "latency");
	bool too_few = false;

	for (enum ws_quantile quantile = 0; quantile < WS_NR_QUANTILES; quantile++)
		ws_table_column(table, ws_quantile_title(quantile), WS_RIGHT);
	ws_table_column(table, "samples", WS_RIGHT);
	ws_table_column(table, "", WS_LEFT);
	ws_for_each_latency(kind) {
		const enum ws_metric samples = ws_families[WS_FAMILY_wait + kind].samples;

		if (!ws_outcome_has_metric(run, samples))
			continue;
		too_few |= isnan(ws_metric(run, ws_latency_metric(kind, WS_P999)));
		ws_table_cells(table, ws_latency_labels[kind].name);
		for (enum ws_quantile quantile = 0; quantile < WS_NR_QUANTILES; quantile++)
			ws_table_cells(table,
				       ws_format_time(ws_metric(run, samples + 1 + quantile)));
		ws_table_cells(table, ws_format_count(*ws_metric_place(run, samples)),
			       ws_latency_labels[kind].meaning);
	}
	fputc('\n', out);
	ws_table_finish(table, out);
	if (too_few)
		ws_print_field(out, "n/a", "p99 needs %d samples, and p99.9 needs %d",
			       WS_SAMPLES_FOR_P99, WS_SAMPLES_FOR_P999);
}

void ws_print_latencies(FILE *out, const struct ws_outcome *run)
{
	if (!ws_record_serves(run->record)) {
		print_line(out, run, WS_FAMILY_wait, "from push to run");
	} else {
		print_load(out, run);
		if (ws_outcome_has_metric(run, WS_METRIC_wait_samples))
			print_requests(out, run);
	}
	print_line(out, run, WS_FAMILY_overshoot, "past the end of a slice");
}
