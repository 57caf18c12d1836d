// SPDX-License-Identifier: GPL-2.0
/* A graph's width against depth, and beside it the bound on its speed-up against workers. */
#include "util/file.h"
#include "view/reports.h"
#include "view/plot/picture.h"

/* The axis of depth is logarithmic, so each step covers this much more than the last. */
#define STEP_GROWTH 1.02

/* A step shows the mean width of the distances that it covers. */
static void print_widths(FILE *script, const struct ws_depths *depths)
{
	u32 next;

	fputs("$widths << END\n", script);
	for (u32 k = 0; k <= depths->depth; k = next) {
		double width;

		next = min_t(u32, max_t(u32, k + 1, k * STEP_GROWTH), depths->depth + 1);
		width = (double)(depths->firsts[next] - depths->firsts[k]) / (next - k);
		fprintf(script, "%u %g\n%u %g\n", k + 1, width, next + 1, width);
	}
	fputs("END\n", script);
	fprintf(script,
		"set logscale xy\nset format xy '%%.0s%%c'\nset xrange [1:%u]\n"
		"set yrange [0.5:*<1e10]\n"
		"set xlabel 'distance from a root, plus 1'\nset ylabel 'objects at that distance'\n"
		"set grid xtics ytics lt 1 lc '#e4e4e4'\n"
		"plot $widths with filledcurves x1 fs transparent solid 0.25 lc '%s', \\\n"
		"$widths with lines lw 2 lc '%s'\n",
		max_t(u32, depths->depth + 2, 10), ws_series_colour(0), ws_series_colour(0));
}

static void print_curve(FILE *script, const char *name, const struct ws_analysis_view *view,
			const struct ws_depths *depths)
{
	fprintf(script, "$%s << END\n", name);
	for (u32 i = 0; i < view->nr_workers; i++)
		fprintf(script, "%u %g\n", view->workers[i],
			ws_speed_up_bound(depths, view->workers[i]));
	fputs("END\n", script);
}

static void print_bounds(FILE *script, const struct ws_analysis_view *view)
{
	const u32 most = max_t(u32, view->workers[view->nr_workers - 1], 2);
	const bool doubt = ws_analysis_in_doubt(view->analysis);

	print_curve(script, "bounds", view, &view->analysis->depths);
	if (doubt)
		print_curve(script, "if_live", view, &view->analysis->if_live);
	fprintf(script,
		"set logscale xy 2\nset format xy '%%g'\n"
		"set xrange [1:%u]\nset yrange [1:%u]\n"
		"set xlabel 'workers'\nset ylabel 'speed-up'\nset key left top Left reverse\n"
		"plot x title 'ideal' with lines dt 2 lc '#999999', \\\n"
		"$bounds title '%s' with linespoints lw 2 pt %d lc '%s'",
		most, most, doubt ? "if they are garbage" : "the most for any collector",
		WS_POINT_SQUARE, ws_series_colour(1));
	if (doubt)
		fprintf(script, ", \\\n$if_live title '%s' with linespoints lw 2 pt %d lc '%s'",
			"if they are live", WS_POINT_SQUARE, ws_series_colour(2));
	fputc('\n', script);
}

static const char *make_title(const struct ws_analysis_view *view)
{
	const struct ws_analysis *analysis = view->analysis;
	char *title = ws_sprintf("%s: %s reachable objects, %s deep",
				 basename(ws_input_name(view->request->path)),
				 ws_format_count(analysis->depths.reachable),
				 ws_format_count(analysis->depths.depth));

	if (ws_analysis_in_doubt(analysis))
		ws_append(&title, "; ", "%s more are unaccounted for",
			  ws_format_count(analysis->unmarked->unaccounted));
	return ws_keep(title);
}

int ws_plot_analysis(const struct ws_canvas *canvas, const struct ws_analysis_view *view)
{
	struct ws_picture picture = {
		.canvas = canvas,
		.title = make_title(view),
		.note = "For one whole marking, with one step for each object. Nothing was run.",
		.width = WS_PICTURE_WIDTH,
		.body_height = 380,
	};

	ws_picture_begin(&picture);
	ws_picture_place(&picture, (struct ws_box){ 96, 8, 320, 304 });
	print_widths(canvas->out, &view->analysis->depths);
	ws_picture_next(&picture);
	ws_picture_place(&picture, (struct ws_box){ 528, 8, 320, 304 });
	print_bounds(canvas->out, view);
	return ws_picture_end(&picture);
}
