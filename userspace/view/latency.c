// SPDX-License-Identifier: GPL-2.0
/* The section of a run's table that gives its latencies. */
#include "stats/metrics.h"
#include "util/words.h"
#include "view/caveats.h"
#include "view/number.h"
#include "view/table.h"
#include "view/view.h"

static bool has_samples(const struct ws_percentiles *percentiles)
{
	return percentiles->samples && percentiles->samples != WS_UNKNOWN;
}

static void print_line(FILE *out, const struct ws_outcome *run, const char *label,
		       const char *meaning, const struct ws_percentiles *percentiles)
{
	char tail[48] = "";

	if (!has_samples(percentiles))
		return;
	if (percentiles->p999_ns != WS_UNKNOWN)
		snprintf(tail, sizeof(tail), " p99.9 %s,",
			 ws_format_time(ws_real(percentiles->p999_ns)).text);
	fputc('\n', out);
	ws_print_field(out, label, "p50 %s, p99 %s,%s max %s%s %s (%s samples)",
		       ws_format_time(ws_real(percentiles->p50_ns)).text,
		       ws_format_time(ws_real(percentiles->p99_ns)).text, tail,
		       ws_format_time(ws_real(percentiles->max_ns)).text, ws_time_tag(run).text,
		       meaning, ws_format_count(percentiles->samples).text);
}

static void print_load(FILE *out, const struct ws_outcome *run)
{
	const struct ws_record *record = run->record;
	const struct ws_caveat_tag tag = ws_time_tag(run);

	fputc('\n', out);
	ws_print_field(out, "load", "%s requests a second offered, %s achieved%s",
		       ws_format_count(record->load.offered).text,
		       ws_format_count(record->load.achieved).text, tag.text);
	if (record->total.wakeups == WS_UNKNOWN)
		return;
	ws_print_field(out, "idling", "%s wake-up%s; %s of CPU time without a task%s",
		       ws_format_count(record->total.wakeups).text,
		       ws_plural(record->total.wakeups),
		       ws_format_time(ws_real(record->total.idle_cpu_ns)).text, tag.text);
}

static void print_requests(FILE *out, const struct ws_outcome *run)
{
	struct ws_table *table = ws_table_new(WS_PLAIN);
	bool too_few = false;

	ws_table_column(table, "latency", WS_LEFT);
	for (enum ws_quantile quantile = 0; quantile < WS_NR_QUANTILES; quantile++)
		ws_table_column(table, ws_quantile_title(quantile), WS_RIGHT);
	ws_table_column(table, "samples", WS_RIGHT);
	ws_table_column(table, "", WS_LEFT);
	ws_for_each_latency(kind) {
		const struct ws_percentiles *percentiles = ws_record_latency(run->record, kind);

		if (!has_samples(percentiles))
			continue;
		too_few |= percentiles->p999_ns == WS_UNKNOWN;
		ws_table_row(table);
		ws_table_cell(table, "%s", ws_latency_name(kind));
		for (enum ws_quantile quantile = 0; quantile < WS_NR_QUANTILES; quantile++) {
			const double ns = ws_metric(run, ws_latency_metric(kind, quantile));

			ws_table_cell(table, "%s", ws_format_time(ns).text);
		}
		ws_table_count(table, percentiles->samples);
		ws_table_cell(table, "%s", ws_latency_meaning(kind));
	}
	fputc('\n', out);
	ws_table_finish(table, out);
	if (too_few)
		ws_print_field(out, "n/a", "p99 needs %d samples, and p99.9 needs %d",
			       WS_SAMPLES_FOR_P99, WS_SAMPLES_FOR_P999);
}

void ws_print_latencies(FILE *out, const struct ws_outcome *run)
{
	const struct ws_record *record = run->record;

	if (!ws_record_serves(record)) {
		print_line(out, run, "wait", "from push to run", &record->wait);
	} else {
		print_load(out, run);
		if (has_samples(&record->wait))
			print_requests(out, run);
	}
	print_line(out, run, "overshoot", "past the end of a slice", &record->overshoot);
}
