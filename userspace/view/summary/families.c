// SPDX-License-Identifier: GPL-2.0
/* The metrics of many runs: a column for each, with its median and change, and a table a family. */
#include "view/summary/report.h"

static const char *median(const struct ws_variant *variant, enum ws_metric metric)
{
	return ws_format_metric(metric, ws_median(ws_variant_values(variant, metric)));
}

static const char *figures(const struct ws_pair *pair, const struct ws_column *column)
{
	const char *text = median(pair->after, column->metric);
	struct ws_pair measured;
	bool untestable;

	if (!column->tested)
		return text;
	if (column->both)
		text = ws_phrase("%s -> %s", median(pair->before, column->metric), text);
	measured = ws_pair_of(pair->before, pair->after, column->metric);
	untestable = !ws_variant_values(pair->after, column->metric).count ||
		     (isnan(measured.change.p) && pair->before != pair->after);
	return ws_phrase("%s %7s", text, untestable ? "" : ws_cell_change(&measured));
}

static const char *sustained(const struct ws_pair *pair)
{
	if (!ws_variant_values(pair->after, WS_METRIC_achieved).count)
		return "n/a";
	return pair->after->caveats & BIT(WS_CAVEAT_UNSUSTAINED) ? "NO" : "yes";
}

static bool deserves_column(const struct ws_pairs *pairs, enum ws_metric metric)
{
	const struct ws_metric_row *row = &ws_metrics[metric];

	ws_for_each_pair(pair, pairs)
		if (!row->stands_apart && ws_metric_is_listed(pair->after->runs[0], metric) &&
		    (!row->notable || ws_median(pair->after->samples[metric]) >= row->notable))
			return true;
	return false;
}

size_t ws_family_columns(struct ws_column *columns, const struct ws_pairs *pairs,
			 enum ws_family family)
{
	size_t count = 0;

	ws_for_each_metric(metric)
		if (ws_metrics[metric].family == family && deserves_column(pairs, metric))
			columns[count++] = (struct ws_column){ .title = ws_metric_title(metric),
							       .column_cell = figures,
							       .metric = metric };
	return count;
}

void ws_report_families(const struct ws_report *report, const struct ws_pairs *pairs)
{
	const bool compares = ws_pairs_compare(pairs);
	struct ws_column columns[WS_NR_METRICS];
	size_t tables = 0;

	for (enum ws_family family = WS_FAMILY_summary + 1; family < WS_NR_FAMILIES; family++) {
		size_t count = ws_family_columns(columns, pairs, family);

		/* Pauses are set against the unpaused variant, in a table of their own. */
		if (!count || family == WS_FAMILY_pauses)
			continue;
		for (size_t i = 0; compares && i < count; i++) {
			columns[i].tested = ws_metrics[columns[i].metric].better != WS_NEITHER;
			columns[i].both = report->both;
		}
		if (family == WS_FAMILY_load)
			columns[count++] = (struct ws_column){ "sustained", sustained };
		if (!tables++) {
			ws_report_gap(report);
			ws_report_line(
				report, "Further figures, as medians of the runs%s.%s",
				compares ? ", each with its change by the same test" : "",
				ws_families[family].samples ?
					" A percentile is n/a if a run had too few samples." :
					"");
		}
		ws_report_table(report, pairs, columns, count);
	}
}
