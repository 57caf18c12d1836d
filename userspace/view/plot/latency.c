// SPDX-License-Identifier: GPL-2.0
/*
 * Latency against load. Variants that differ only in their rate and number of requests make a
 * curve, and each percentile of each latency has a plot.
 */
#include "view/plot/picture.h"

#define COLUMNS (WS_P999 + 1)
#define PLOT_LEFT 80
#define PLOT_WIDTH 236
#define PLOT_GAP 28
#define PLOT_HEIGHT 190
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
	struct ws_curves curves;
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
static size_t find_curve(struct ws_curves *curves, const struct ws_variant *variant)
{
	char *workload __free(free) = ws_need(strdup(ws_variant_get(variant, "workload") ?: ""));
	json_auto_t *settings = ws_curve_settings(variant, curves->picture.canvas->set->axes);
	char *rest = workload, *value;
	size_t index;

	json_object_del(settings, "workload");
	while ((value = strsep(&rest, ":"))) {
		const char *key = strsep(&value, "=");

		if (value && strcmp(key, "rate") != 0)
			json_object_set_new(settings, key, json_string(value));
	}
	index = ws_curves_add(curves, settings, variant->caveats & ~BIT(WS_CAVEAT_UNSUSTAINED));
	if (!json_object_size(settings))
		curves->at[index].remark = "serve";
	return index;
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
	ws_for_each_variant(variant, set)
		if (rate_of(variant) > 0 && variant->samples[WS_METRIC_wait_p50].count)
			chart->points[chart->nr_points++] =
				(struct point){ variant, find_curve(&chart->curves, variant) };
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
				(double)RATE_LABEL_WIDTH / PLOT_WIDTH);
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

static void print_plot(const struct chart *chart, size_t panel, enum ws_metric metric)
{
	const struct ws_curves *curves = &chart->curves;
	FILE *script = curves->picture.canvas->out;
	/* This first element lies below the axes, and lets a plot without points be drawn. */
	char *plot __free(free) = ws_sprintf("plot 1e-3 notitle");

	for (size_t i = 0; i < curves->count; i++) {
		const struct ws_legend_entry *entry = &curves->at[i].entry;

		if (curves->at[i].panel != panel || !print_data(script, chart, i, metric))
			continue;
		ws_append(&plot, ", \\\n  ", "$curve%zu_%d using 1:2:3:4", i, metric);
		ws_append(&plot, " ", "with yerrorlines lw 2 pt %d ps 0.8 lc '%s' notitle",
			  entry->point, entry->colour);
		ws_append(&plot, ", \\\n  ", "$curve%zu_%d using 1:($5 > 0 ? $2 : 1e-3)", i,
			  metric);
		ws_append(&plot, " ", "with points pt 6 ps 2.2 lw 2 lc '#b00020' notitle");
	}
	fprintf(script, "%s\n", plot);
	ws_picture_next(&curves->picture);
}

/* Each kind of latency has the same axis of time in every panel. */
static void print_row(const struct chart *chart, size_t panel, enum ws_latency kind,
		      struct ws_box axes)
{
	const struct ws_picture *picture = &chart->curves.picture;
	FILE *script = picture->canvas->out;
	double least, most = row_range(chart, kind, &least);

	for (enum ws_quantile quantile = 0; quantile < COLUMNS; quantile++) {
		ws_picture_place(picture, axes);
		print_time_axis(script, least, most, quantile == WS_P50);
		fprintf(script, "set title '%s %s' offset 0,-0.7\n", ws_latency_labels[kind].name,
			ws_quantile_title(quantile));
		print_plot(chart, panel, ws_latency_metric(kind, quantile));
		axes.left += PLOT_WIDTH + PLOT_GAP;
	}
}

static int draw(const struct ws_canvas *canvas, struct chart *chart)
{
	struct ws_curves *curves = &chart->curves;
	enum ws_latency rows[WS_NR_LATENCIES];
	int nr_rows = 0;
	double least;

	ws_for_each_latency(kind)
		if (kind != WS_LATENCY_LATE && row_range(chart, kind, &least) > 0)
			rows[nr_rows++] = kind;
	curves->picture.note = "Medians and 95% intervals. A red ring marks an unsustained rate.";
	curves->body.width = WS_PICTURE_WIDTH;
	curves->body.height = nr_rows * ROW_HEIGHT + 2 * WS_LINE_HEIGHT;

	ws_curves_begin(curves);
	fputs("set grid xtics ytics lt 1 lc '#e4e4e4'\n", canvas->out);
	print_rate_axis(canvas->out, chart);
	for (size_t panel = 0; panel < curves->nr_panels; panel++) {
		const struct ws_box body = ws_curves_panel(curves, panel);

		for (int row = 0; row < nr_rows; row++) {
			fprintf(canvas->out, "set xlabel '%s'\n",
				row == nr_rows - 1 ? "requests offered a second" : "");
			print_row(chart, panel, rows[row],
				  (struct ws_box){ body.left + PLOT_LEFT,
						   body.top + row * ROW_HEIGHT + 24, PLOT_WIDTH,
						   PLOT_HEIGHT });
		}
	}
	return ws_picture_end(&curves->picture);
}

int ws_plot_latency(const struct ws_canvas *canvas)
{
	struct chart chart = { .curves = { { canvas, "Latency against load" }, .solid = true } };
	int status;

	find_points(&chart, canvas->set);
	if (!chart.nr_points)
		status = ws_complain(WS_EXIT_USAGE,
				     "latency needs good runs of workload=serve:N; %s",
				     "sweep the load with -L rate=10000,100000");
	else
		status = draw(canvas, &chart);
	ws_curves_free(&chart.curves);
	free(chart.points);
	return status;
}
