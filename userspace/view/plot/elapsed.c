// SPDX-License-Identifier: GPL-2.0
/*
 * Absolute time: a bar for each variant's median, from zero, with its interval.
 * Variants on the same number of workers stand together, and a variant has the
 * same colour on every number.
 */
#include "view/plot/picture.h"
#include "stats/compare.h"

#define MAX_BARS 100

/* In pixels. A row holds a variant's name, its bar, and then its figures. */
#define NAME_WIDTH 480
#define AXIS_WIDTH 560
#define FIGURES_WIDTH 280
#define BAR_HEIGHT 16
#define ROW_GAP 6
#define GROUP_GAP 14
#define BELOW 68

struct bar {
	const struct ws_variant *variant;
	struct ws_estimate time;
	struct ws_caption name;
	struct ws_caption figures;
	size_t series;
	int middle; /* pixels below the top of the axes */
};

struct chart {
	struct bar bars[MAX_BARS];
	size_t count;
	struct ws_box axes;
	double longest_ns;
	bool has_rounds;
	bool has_intervals;
};

/* The runs that beat a time-out are the fast ones, so a variant with a bad run has no bar. */
static struct ws_caption describe(const struct ws_canvas *canvas, const struct bar *bar)
{
	const struct ws_variant *variant = bar->variant;
	const size_t runs = variant->samples[WS_METRIC_time].count;
	char *text = ws_sprintf("%s", ws_format_time(bar->time.median));

	if (variant->bad)
		ws_append(&text, " ", "(%s)", ws_verdict_name(variant->bad->record->verdict));
	else if (isfinite(bar->time.low))
		ws_append(&text, " ", "(%s to %s)", ws_format_time(bar->time.low),
			  ws_format_time(bar->time.high));
	else
		ws_append(&text, " ", "(%zu run%s, no interval)", runs, ws_plural(runs));
	return ws_caption_fold(canvas, ws_keep_tagged(text, canvas->set, variant->caveats),
			       FIGURES_WIDTH);
}

/* Bars keep the order of the experiment within each number of workers. */
static int compare_bars(const void *left, const void *right)
{
	const struct ws_variant *a = ((const struct bar *)left)->variant;
	const struct ws_variant *b = ((const struct bar *)right)->variant;

	return (int)ws_variant_workers(a) - (int)ws_variant_workers(b) ?: (a > b) - (a < b);
}

static void add_bars(struct chart *chart, const struct ws_canvas *canvas)
{
	const struct ws_variants *set = canvas->set;
	json_auto_t *names = ws_series_axes(set);
	size_t nr_series = 0;

	ws_for_each_variant(variant, set) {
		struct bar *bar = &chart->bars[chart->count++], *twin = chart->bars;

		bar->variant = variant;
		bar->time = ws_estimate(ws_variant_sample(variant));
		bar->name = ws_caption_fold(canvas, variant->label, NAME_WIDTH);
		bar->figures = describe(canvas, bar);
		while (twin < bar && !ws_variants_agree(twin->variant, variant, names))
			twin++;
		bar->series = twin < bar ? twin->series : nr_series++;
		chart->longest_ns = fmax(chart->longest_ns, fmax(bar->time.median, bar->time.high));
		chart->has_intervals |= isfinite(bar->time.low);
		chart->has_rounds |= ws_real(variant->runs[0]->record->rounds) > 1;
	}
	qsort(chart->bars, chart->count, sizeof(*chart->bars), compare_bars);
}

static void lay_out(struct chart *chart)
{
	int names = 0, y = ROW_GAP;

	for (struct bar *bar = chart->bars; bar < chart->bars + chart->count; bar++) {
		const int height = max_t(int, bar->name.height, bar->figures.height) + ROW_GAP;

		if (bar > chart->bars &&
		    ws_variant_workers(bar->variant) != ws_variant_workers(bar[-1].variant))
			y += GROUP_GAP;
		bar->middle = y + height / 2;
		y += height;
		names = max_t(int, names, bar->name.width);
	}
	chart->axes = (struct ws_box){ names + 2 * WS_PICTURE_MARGIN, 0, AXIS_WIDTH, y + ROW_GAP };
}

static void print_bars(FILE *script, const struct chart *chart)
{
	const double unit_ns = ws_print_time_axis(script, chart->longest_ns, chart->axes.height,
						  chart->has_rounds ? "elapsed time of one round" :
								      "elapsed time",
						  ": median and 95% interval");

	fputs("# position, median, low, high, colour\n$elapsed << END\n", script);
	for (const struct bar *bar = chart->bars; bar < chart->bars + chart->count; bar++)
		fprintf(script, "%d %g %g %g 0x%s\n", bar->middle, bar->time.median / unit_ns,
			bar->time.low / unit_ns, bar->time.high / unit_ns,
			ws_series_colour(bar->series) + 1);
	fprintf(script, "END\nhalf = %d\n", BAR_HEIGHT / 2);
	fputs("plot $elapsed using 2:1:(0):2:($1 - half):($1 + half):5 \\\n"
	      "  with boxxyerror lc rgb variable",
	      script);
	/* gnuplot warns of a plot that has no points. */
	if (chart->has_intervals)
		fputs(", \\\n  $elapsed using 2:1:3:4 with xerrorbars pt -1 lc 'black'", script);
	fputc('\n', script);
}

int ws_plot_elapsed(const struct ws_canvas *canvas)
{
	struct ws_picture picture = { .canvas = canvas, .title = "Elapsed time" };
	struct chart chart = { 0 };
	bool timed = false;

	if (ws_picture_limit(canvas->set->count, MAX_BARS, "variants"))
		return WS_EXIT_USAGE;
	ws_for_each_variant(variant, canvas->set)
		timed |= ws_variant_sample(variant).count > 0;
	if (!timed)
		return ws_complain(WS_EXIT_USAGE,
				   "nothing to draw: it needs a variant whose runs all ended well");

	add_bars(&chart, canvas);
	lay_out(&chart);
	picture.width = chart.axes.left + AXIS_WIDTH + FIGURES_WIDTH + WS_PICTURE_MARGIN;
	picture.body_height = chart.axes.height + BELOW;
	ws_picture_begin(&picture);
	ws_picture_place(&picture, chart.axes);
	for (const struct bar *bar = chart.bars; bar < chart.bars + chart.count; bar++) {
		ws_picture_label(&picture, &bar->name, chart.axes.left - WS_PICTURE_MARGIN / 2,
				 bar->middle - bar->name.height / 2, "right");
		ws_picture_label(&picture, &bar->figures,
				 chart.axes.left + AXIS_WIDTH + WS_PICTURE_MARGIN,
				 bar->middle - bar->figures.height / 2, "left");
	}
	print_bars(canvas->out, &chart);
	return ws_picture_end(&picture);
}
