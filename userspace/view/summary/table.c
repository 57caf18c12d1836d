// SPDX-License-Identifier: GPL-2.0
/* Tables with a row for each pair of variants: their cells, and fitting them to the page. */
#include "view/summary/report.h"

#define GUTTER 2

/* Wider labels would leave no room for a time and its change. */
#define MAX_LABEL_WIDTH 56

const char *ws_cell_estimate(const struct ws_variant *variant, enum ws_metric metric)
{
	const struct ws_estimate estimate = ws_estimate(variant->samples[metric]);
	const char *median = ws_format_metric(metric, estimate.median);
	const double margin = 100 * ws_estimate_margin(estimate);

	if (variant->bad)
		return ws_verdict_name(variant->bad->record->verdict);
	if (!isfinite(margin))
		return median;
	return ws_phrase("%s %5s", median, ws_phrase("+-%.0f%%", ceil(margin)));
}

const char *ws_cell_runs(const struct ws_variant *variant)
{
	const size_t timed = variant->samples[WS_METRIC_time].count;
	const char *mark = variant->nr_disturbed ? "!" : "";

	if (timed < variant->nr_runs)
		return ws_phrase("%s%zu/%zu", mark, timed, variant->nr_runs);
	return ws_phrase("%s%zu", mark, variant->nr_runs);
}

const char *ws_cell_change(const struct ws_pair *pair)
{
	const char *doubt = ws_pair_is_short(pair) ? "?" : "";
	const double ratio = pair->change.ratio;

	if (pair->before == pair->after)
		return "base";
	if (isnan(pair->change.p))
		return "n/a";
	if (!pair->change.significant && !*doubt)
		return "~";

	/* A count of wake-ups is often 0, and times can differ a hundredfold. */
	if (isinf(ratio))
		return ws_phrase("more%s", doubt);
	if (ratio >= 10)
		return ws_phrase("%.0fx%s", ratio, doubt);
	return ws_phrase("%+.1f%%%s", 100 * (ratio - 1), doubt);
}

const char *ws_cell_p(const struct ws_pair *pair)
{
	if (isnan(pair->change.p))
		return "";
	if (ws_pair_is_short(pair))
		return "untested";
	return pair->change.p < 0.001 ? "<0.001" : ws_phrase("%.3f", pair->change.p);
}

static size_t label_width(const struct ws_pairs *pairs)
{
	size_t total = 0;

	ws_for_each_key(name, pairs->axes) {
		size_t width = strlen(name);

		ws_for_each_pair(pair, pairs)
			width = max_t(size_t, width,
				      strlen(ws_variant_get(pair->after, name) ?: ""));
		total += width + GUTTER;
	}
	return total;
}

static const char *cell_of(const struct ws_column *column, const struct ws_pair *pair)
{
	return column->cell ? column->cell(pair) : column->column_cell(pair, column);
}

/* Return the width of @column with its gutter, or 0 if all its cells are empty. */
static size_t column_width(const struct ws_pairs *pairs, const struct ws_column *column)
{
	size_t width = 0;

	ws_for_each_pair(pair, pairs)
		width = max_t(size_t, width, strlen(cell_of(column, pair)));
	return width ? max_t(size_t, width, strlen(column->title)) + GUTTER : 0;
}

/* Without @axes, rows are numbered as in the legend. */
static void print_part(const struct ws_report *report, const struct ws_pairs *pairs, json_t *axes,
		       const struct ws_column *const *columns, size_t nr_columns)
{
	struct ws_table *table = ws_table_new(report->style, NULL);

	if (!axes)
		ws_table_column(table, "", WS_LEFT);
	ws_for_each_key(name, axes)
		ws_table_column(table, name, WS_LEFT);
	for (size_t i = 0; i < nr_columns; i++)
		ws_table_column(table, columns[i]->title, WS_RIGHT);

	ws_for_each_pair(pair, pairs) {
		if (!axes)
			ws_table_cell(table, "#%td", pair - pairs->at + 1);
		ws_for_each_key(name, axes)
			ws_table_cells(table, ws_variant_get(pair->after, name) ?: "-");
		for (size_t i = 0; i < nr_columns; i++)
			ws_table_cells(table, cell_of(columns[i], pair));
	}
	fputc('\n', report->out);
	ws_table_finish(table, report->out);
}

void ws_report_table(const struct ws_report *report, const struct ws_pairs *pairs,
		     const struct ws_column *columns, size_t nr_columns)
{
	const struct ws_column **part __free(free) = ws_need(calloc(nr_columns, sizeof(*part)));
	size_t labels = label_width(pairs), all = 0, used = 0, count = 0;
	bool paged = report->style == WS_PLAIN;
	json_t *axes = pairs->axes;

	if (paged && labels > MAX_LABEL_WIDTH) {
		ws_report_gap(report);
		ws_for_each_pair(pair, pairs)
			ws_report_line(report, "#%td %s", pair - pairs->at + 1, pair->after->label);
		labels = strlen(ws_phrase("#%zu", pairs->count)) + GUTTER;
		axes = NULL;
	}
	for (size_t i = 0; i < nr_columns; i++)
		all += column_width(pairs, &columns[i]);
	for (size_t i = 0; i < nr_columns; i++) {
		size_t width = column_width(pairs, &columns[i]);
		size_t wanted = columns[i].leads ? all : used + width;

		if (paged && count && labels + wanted > WS_PAGE_WIDTH + GUTTER) {
			print_part(report, pairs, axes, part, count);
			used = 0;
			count = 0;
		}
		used += width;
		if (width)
			part[count++] = &columns[i];
	}
	print_part(report, pairs, axes, part, count);
}
