// SPDX-License-Identifier: GPL-2.0
/*
 * Latency against load. Variants that differ only in their rate and number of requests make a
 * curve, and each percentile of each latency has a panel.
 */
#include "view/plot/picture.h"

#define COLUMNS (WS_P999 + 1)
#define PANEL_LEFT 80
#define PANEL_WIDTH 236
#define PANEL_GAP 28
#define PANEL_HEIGHT 190
#define ROW_HEIGHT 256

/* The least distance in pixels between two labels on the axis of rates. */
#define RATE_LABEL_WIDTH 44

/* A point for each variant of serve with good runs, in rising order of rate. */
struct chart {
	struct point {
		const struct ws_variant *variant;
		size_t curve;
	} * points;
	size_t nr_points;
	json_t *curves; /* each curve's number, by its label */
};

static double rate_of(const struct ws_variant *variant)
{
	return ws_median(ws_variant_values(variant, WS_METRIC_offered));
}

bool ws_can_plot_latency(const struct ws_variants *set)
{
	double first = NAN;

	ws_for_each_variant(variant, set) {
		if (islessgreater(rate_of(variant), first))
			return true;
		if (isnan(first))
			first = rate_of(variant);
	}
	return false;
}

/* The settings that set the variant's curve apart, and its workload's keys other than the rate. */
static const char *curve_label(const struct ws_variants *set, const struct ws_variant *variant)
{
	char *workload __free(free) = ws_need(strdup(ws_variant_get(variant, "workload") ?: ""));
	json_auto_t *names = ws_need(json_copy(set->axes));
	char *label, *rest = workload, *key;

	json_object_del(names, "workload");
	label = ws_sprintf("%s", ws_variant_label(variant, names));
	while ((key = strsep(&rest, ":")))
		if (strchr(key, '=') && strncmp(key, "rate=", strlen("rate=")) != 0)
			ws_append(&label, " ", "%s", key);
	if (!*label)
		ws_append(&label, "", "serve");
	return ws_keep(label);
}

static int compare_rates(const void *left, const void *right)
{
	const struct point *a = left, *b = right;
	const double ours = rate_of(a->variant), theirs = rate_of(b->variant);

	return (ours > theirs) - (ours < theirs) ?: a->variant - b->variant;
}

static void find_points(struct chart *chart, const struct ws_variants *set)
{
	chart->points = ws_need(calloc(set->count + 1, sizeof(*chart->points)));
	chart->curves = ws_need(json_object());
	ws_for_each_variant(variant, set) {
		const char *label;

		if (!(rate_of(variant) > 0) || !variant->samples[WS_METRIC_wait_p50].count)
			continue;
		label = curve_label(set, variant);
		if (!json_object_get(chart->curves, label))
			json_object_set_new_nocheck(chart->curves, label,
						    json_integer(json_object_size(chart->curves)));
		chart->points[chart->nr_points++] = (struct point){
			variant, json_integer_value(json_object_get(chart->curves, label))
		};
	}
	qsort(chart->points, chart->nr_points, sizeof(*chart->points), compare_rates);
}

/* The median of @metric and its interval, which is the median alone with too few runs. */
static struct ws_estimate estimate_at(const struct point *point, enum ws_metric metric)
{
	const struct ws_estimate ns = ws_estimate(ws_variant_values(point->variant, metric));

	if (isnan(ns.median))
		return ns;
	return (struct ws_estimate){ fmax(ns.median, 1), fmax(fmin(ns.low, ns.median), 1),
				     fmax(fmax(ns.high, ns.median), 1) };
}

/* The greatest time in the row of @kind, or 0 if it has none. The least goes in *@least. */
static double row_range(const struct chart *chart, enum ws_latency kind, double *least)
{
	double most = 0;

	*least = INFINITY;
	for (size_t i = 0; i < chart->nr_points; i++) {
		for (enum ws_quantile quantile = 0; quantile < COLUMNS; quantile++) {
			const struct ws_estimate ns =
				estimate_at(&chart->points[i], ws_latency_metric(kind, quantile));

			*least = fmin(*least, ns.low);
			most = fmax(most, ns.high);
		}
	}
	return most;
}

/* @figure without the zeros that end its fraction: 1.00 ms is 1 ms, and 2.50k is 2.5k. */
static const char *trimmed(const char *figure)
{
	const char *point = strchr(figure, '.'), *unit, *end;

	if (!point)
		return figure;
	unit = point + strspn(point, ".0123456789");
	for (end = unit; end > point && strchr(".0", end[-1]);)
		end--;
	return ws_phrase("%.*s%s", (int)(end - figure), figure, unit);
}

/* The axis of time is logarithmic, and covers whole powers of ten. */
static void print_time_axis(FILE *script, double least, double most, bool labelled)
{
	const int first = (int)floor(log10(least));
	const int last = max_t(int, (int)ceil(log10(most)), first + 1);

	fprintf(script, "set logscale y\nset yrange [1e%d / 1.3:1e%d * 1.3]\n", first, last);
	fputs("set ytics (", script);
	for (int power = first; power <= last; power++)
		fprintf(script, "%s'%s' 1e%d", power == first ? "" : ", ",
			labelled ? trimmed(ws_format_time(pow(10, power))) : "", power);
	fputs(")\n", script);
}

/* The axis of rates is logarithmic too. It names the rates that were run, where there is space. */
static void print_rate_axis(FILE *script, const struct chart *chart)
{
	const double least = rate_of(chart->points[0].variant);
	const double most = rate_of(chart->points[chart->nr_points - 1].variant);
	const double margin = most > least ? pow(most / least, 0.08) : 2;
	const double step = pow(most / least * margin * margin,
				(double)RATE_LABEL_WIDTH / PANEL_WIDTH);
	double named = 0;

	fprintf(script, "set logscale x\nset xrange [%.12g:%.12g]\n", least / margin,
		most * margin);
	fputs("set xtics (", script);
	for (size_t i = 0; i < chart->nr_points; i++) {
		const double rate = rate_of(chart->points[i].variant);

		if (rate < named * step)
			continue;
		fprintf(script, "%s'%s' %.12g", i ? ", " : "", trimmed(ws_format_scaled(rate)),
			rate);
		named = rate;
	}
	fputs(")\n", script);
}

/* The columns are the rate, the median, its interval, and whether the rate was unsustained. */
static bool print_data(FILE *script, const struct chart *chart, size_t curve, enum ws_metric metric)
{
	bool any = false;

	fprintf(script, "$curve%zu_%d << END\n", curve, metric);
	for (const struct point *at = chart->points; at < chart->points + chart->nr_points; at++) {
		const struct ws_estimate ns = estimate_at(at, metric);

		if (at->curve != curve || isnan(ns.median))
			continue;
		fprintf(script, "%.12g %g %g %g %d\n", rate_of(at->variant), ns.median, ns.low,
			ns.high, !!(at->variant->caveats & BIT(WS_CAVEAT_UNSUSTAINED)));
		any = true;
	}
	fputs("END\n", script);
	return any;
}

static void print_panel(const struct ws_picture *picture, const struct chart *chart,
			enum ws_metric metric)
{
	FILE *script = picture->canvas->out;
	bool drawn[WS_MAX_CURVES];

	for (size_t i = 0; i < picture->nr_legend; i++)
		drawn[i] = print_data(script, chart, i, metric);
	/* This first element lies below the axes, and lets a panel without points be drawn. */
	fputs("plot 1e-3 notitle", script);
	for (size_t i = 0; i < picture->nr_legend; i++) {
		const struct ws_legend_entry *entry = &picture->legend[i];

		if (!drawn[i])
			continue;
		fprintf(script, ", \\\n  $curve%zu_%d using 1:2:3:4", i, metric);
		fprintf(script, " with yerrorlines lw 2 pt %d ps 0.8 lc '%s' notitle", entry->point,
			entry->colour);
		fprintf(script, ", \\\n  $curve%zu_%d using 1:($5 > 0 ? $2 : 1e-3)", i, metric);
		fputs(" with points pt 6 ps 2.2 lw 2 lc '#b00020' notitle", script);
	}
	fputc('\n', script);
	ws_picture_next(picture);
}

static void print_row(const struct ws_picture *picture, const struct chart *chart,
		      enum ws_latency kind, int row)
{
	FILE *script = picture->canvas->out;
	double least, most = row_range(chart, kind, &least);

	for (enum ws_quantile quantile = 0; quantile < COLUMNS; quantile++) {
		const int left = PANEL_LEFT + (int)quantile * (PANEL_WIDTH + PANEL_GAP);

		ws_picture_place(picture, (struct ws_box){ left, row * ROW_HEIGHT + 24, PANEL_WIDTH,
							   PANEL_HEIGHT });
		print_time_axis(script, least, most, quantile == WS_P50);
		fprintf(script, "set title '%s %s' offset 0,-0.7\n", ws_latency_labels[kind].name,
			ws_quantile_title(quantile));
		print_panel(picture, chart, ws_latency_metric(kind, quantile));
	}
}

static int draw(const struct ws_canvas *canvas, const struct chart *chart)
{
	struct ws_legend_entry legend[WS_MAX_CURVES];
	struct ws_picture picture = {
		.canvas = canvas,
		.title = "Latency against load",
		.note = "Medians and 95% intervals. A red ring marks an unsustained rate.",
		.legend = legend,
		.width = WS_PICTURE_WIDTH,
	};
	enum ws_latency rows[WS_NR_LATENCIES];
	int nr_rows = 0;
	double least;

	ws_for_each_key(label, chart->curves) {
		const size_t i = picture.nr_legend++;
		const char *text;
		u32 caveats = 0;

		for (size_t j = 0; j < chart->nr_points; j++)
			caveats |= chart->points[j].curve == i ? chart->points[j].variant->caveats :
								 0;
		text = ws_keep_tagged(ws_sprintf("%s", label), canvas->set,
				      caveats & ~BIT(WS_CAVEAT_UNSUSTAINED));
		/* Every other kind of point is solid, and so is not taken for a ring. */
		legend[i] = (struct ws_legend_entry){ text, ws_series_colour(i),
						      WS_POINT_SQUARE + 2 * (int)(i % 5) };
	}
	ws_for_each_latency(kind)
		if (kind != WS_LATENCY_LATE && row_range(chart, kind, &least) > 0)
			rows[nr_rows++] = kind;
	picture.body_height = nr_rows * ROW_HEIGHT + 2 * WS_LINE_HEIGHT;

	ws_picture_begin(&picture);
	fputs("set grid xtics ytics lt 1 lc '#e4e4e4'\n", canvas->out);
	print_rate_axis(canvas->out, chart);
	for (int row = 0; row < nr_rows; row++) {
		if (row == nr_rows - 1)
			fputs("set xlabel 'requests offered a second'\n", canvas->out);
		print_row(&picture, chart, rows[row], row);
	}
	return ws_picture_end(&picture);
}

int ws_plot_latency(const struct ws_canvas *canvas)
{
	struct chart chart = {};
	int status;

	find_points(&chart, canvas->set);
	if (!chart.nr_points)
		status = ws_complain(WS_EXIT_USAGE,
				     "latency needs good runs of workload=serve:N; %s",
				     "sweep the load with -L rate=10000,100000");
	else if (ws_picture_limit(json_object_size(chart.curves), WS_MAX_CURVES, "curves") ||
		 ws_picture_limit(chart.nr_points, WS_MAX_POINTS, "points"))
		status = WS_EXIT_USAGE;
	else
		status = draw(canvas, &chart);
	json_decref(chart.curves);
	free(chart.points);
	return status;
}
