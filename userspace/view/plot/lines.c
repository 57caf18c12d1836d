// SPDX-License-Identifier: GPL-2.0
/* The busiest cache lines of each variant's median run, as bars of the time waited for them. */
#include "view/view.h"
#include "view/plot/picture.h"

#define MAX_VARIANTS 12

/* The most lines of each of up to four variants. More variants have half as many. */
#define MAX_LINES 10

/* Sizes in pixels. */
#define NAME_WIDTH 400
#define AXIS_WIDTH 400
#define FIGURES_WIDTH 250
#define BAR_HEIGHT 14
#define ROW_GAP 6
#define BELOW 60

enum part {
	FALSE_SHARING,
	TRUE_SHARING,
	UNEXAMINED,
	NR_PARTS
};

static const struct ws_legend_entry parts[NR_PARTS] = {
	[FALSE_SHARING] = { "false sharing", "#d55e00", WS_POINT_SQUARE },
	[TRUE_SHARING] = { "true sharing", "#0072b2", WS_POINT_SQUARE },
	[UNEXAMINED] = { "seldom written, so not examined", "#aaaaaa", WS_POINT_SQUARE },
};

/* A row is either the title of a variant, which has no figures, or one of its lines. */
struct row {
	struct ws_caption name;
	struct ws_caption figures;
	double ns[NR_PARTS];
	int middle;
};

struct chart {
	const struct ws_canvas *canvas;
	struct row rows[MAX_VARIANTS * (MAX_LINES + 1)];
	size_t count;
	double longest_ns;
	int height;
};

static struct row *add_row(struct chart *chart, const char *name, int width)
{
	struct row *row = &chart->rows[chart->count++];

	row->name = ws_caption_fold(chart->canvas, name, width);
	row->middle = chart->height + (row->name.height + ROW_GAP) / 2;
	chart->height += max_t(int, row->name.height, WS_LINE_HEIGHT) + ROW_GAP;
	return row;
}

static void add_title(struct chart *chart, const struct ws_variant *variant, size_t nr_lines)
{
	const double each = ws_metric(ws_variant_run(variant), WS_METRIC_transfers);
	const char *remark = nr_lines ? ws_phrase(", %s transfers for each task",
						  ws_format_scaled(each)) :
					", no transfers";

	chart->height += chart->count ? WS_LINE_HEIGHT : 0;
	add_row(chart, ws_run_title(chart->canvas->set, variant, remark),
		AXIS_WIDTH + FIGURES_WIDTH);
}

static void add_line(struct chart *chart, const struct ws_saved_line *line)
{
	const double share = ws_ratio(line->false_transfers, line->transfers);
	const double ns = fmax(ws_real(line->wait_ns), 0);
	struct row *row = add_row(chart, line->name, NAME_WIDTH);
	const char *figures = ws_format_ns(line->wait_ns);

	if (isfinite(share)) {
		row->ns[FALSE_SHARING] = ns * share;
		row->ns[TRUE_SHARING] = ns * (1 - share);
		figures = ws_phrase("%s, %s", figures, ws_format_sharing(line));
	} else {
		row->ns[UNEXAMINED] = ns;
	}
	row->figures = ws_caption_fold(chart->canvas, figures, FIGURES_WIDTH);
	chart->longest_ns = fmax(chart->longest_ns, ns);
}

static void add_variant(struct chart *chart, const struct ws_variant *variant)
{
	const size_t most = chart->canvas->set->count <= 4 ? MAX_LINES : MAX_LINES / 2;
	struct ws_saved_lines list;

	ws_outcome_lines(ws_variant_run(variant), "lines", &list);
	if (list.json)
		add_title(chart, variant, list.count);
	for (size_t i = 0; i < list.count && i < most; i++)
		add_line(chart, &list.at[i]);
	ws_saved_lines_free(&list);
}

static void label_row(const struct ws_picture *picture, const struct ws_box *axes,
		      const struct row *row)
{
	const int top = row->middle - row->name.height / 2;

	if (!row->figures.text) {
		ws_picture_label(picture, &row->name, axes->left + WS_PICTURE_MARGIN / 2, top,
				 "left");
		return;
	}
	ws_picture_label(picture, &row->name, axes->left - WS_PICTURE_MARGIN / 2, top, "right");
	ws_picture_label(picture, &row->figures, axes->left + axes->width + WS_PICTURE_MARGIN,
			 row->middle - row->figures.height / 2, "left");
}

/* Every part is drawn from zero, over the one that ends beyond it. */
static void print_bars(FILE *script, const struct chart *chart)
{
	const double unit_ns = ws_print_time_axis(script, chart->longest_ns, chart->height,
						  "time waited, summed over threads", "");

	fputs("# position, then the end of each part\n$lines << END\n", script);
	for (const struct row *row = chart->rows; row < chart->rows + chart->count; row++) {
		double end = 0;

		if (!row->figures.text)
			continue;
		fprintf(script, "%d", row->middle);
		for (enum part part = 0; part < NR_PARTS; part++) {
			end += row->ns[part];
			fprintf(script, " %g", end / unit_ns);
		}
		fputc('\n', script);
	}
	fprintf(script, "END\nhalf = %d\nplot", BAR_HEIGHT / 2);
	for (int part = NR_PARTS; part--;)
		fprintf(script,
			" $lines using %d:1:(0):%d:($1 - half):($1 + half) with %s lc '%s'%s",
			part + 2, part + 2, "boxxyerror", parts[part].colour,
			part ? ", \\\n " : "\n");
}

static int draw(const struct chart *chart)
{
	const struct ws_box axes = { NAME_WIDTH + WS_PICTURE_MARGIN, 0, AXIS_WIDTH, chart->height };
	struct ws_picture picture = {
		.canvas = chart->canvas,
		.title = "The busiest cache lines",
		.note = "A bar divides as its line's transfers do. Padding removes false sharing.",
		.legend = parts,
		.nr_legend = NR_PARTS,
		.width = axes.left + AXIS_WIDTH + FIGURES_WIDTH + WS_PICTURE_MARGIN,
		.body_height = chart->height + BELOW,
	};

	ws_picture_begin(&picture);
	ws_picture_place(&picture, axes);
	for (size_t i = 0; i < chart->count; i++)
		label_row(&picture, &axes, &chart->rows[i]);
	print_bars(chart->canvas->out, chart);
	return ws_picture_end(&picture);
}

int ws_plot_lines(const struct ws_canvas *canvas)
{
	struct chart chart = { .canvas = canvas };

	if (ws_picture_limit(canvas->set->count, MAX_VARIANTS, "variants"))
		return WS_EXIT_USAGE;
	ws_for_each_variant(variant, canvas->set)
		add_variant(&chart, variant);
	if (chart.longest_ns > 0)
		return draw(&chart);
	return ws_complain(WS_EXIT_USAGE, "nothing to draw: it needs %s",
			   "a simulated run (--backend sim) on two or more CPUs");
}
