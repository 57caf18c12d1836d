// SPDX-License-Identifier: GPL-2.0
/* A graph's width against depth or time, and beside it the bound on its speed-up. */
#include "util/file.h"
#include "view/reports.h"
#include "view/plot/picture.h"

/* The axis of depth is logarithmic, so each step covers this much more than the last. */
#define STEP_GROWTH 1.02

#define TIME_STEPS 400

#define WS_EXPECTED_NOTE \
	"Expected speed-ups are simulated, without the program's own cache traffic."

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
		"set xlabel 'distance from a root, plus 1'\n"
		"set ylabel 'objects at that distance'\n",
		max_t(u32, depths->depth + 2, 10));
}

/* The mean number of tasks that run in each step of the span, if each starts as late as it may. */
static void print_task_widths(FILE *script, const struct ws_task_shape *shape)
{
	const double scale = TIME_STEPS / (double)shape->span_ns;
	double changes[TIME_STEPS + 2] = {}, width = 0;

	for (u32 task = 0; task < shape->graph->nr_nodes; task++) {
		u64 at_ns = shape->span_ns - shape->ahead_ns[task];

		for (int sign = 1; sign >= -1;
		     sign -= 2, at_ns += ws_graph_costs(shape->graph)[task]) {
			const double at = (double)at_ns * scale, late = at - floor(at);

			changes[(u32)at] += sign * (1 - late);
			changes[(u32)at + 1] += sign * late;
		}
	}
	fputs("$widths << END\n", script);
	for (u32 step = 0; step < TIME_STEPS; step++) {
		width += changes[step];
		fprintf(script, "%g %g\n", 100 * (step + 0.5) / TIME_STEPS, width);
	}
	fprintf(script,
		"END\nset logscale y\nset format y '%%.0s%%c'\nset xrange [0:100]\n"
		"set yrange [0.5:10<*]\nset xlabel 'percent of the span, %s'\n"
		"set ylabel 'tasks that can run at once'\n",
		ws_format_ns(shape->span_ns));
}

/* Curve 0 is the bound. Curve 1 is the expected speed-up, or the bound with unaccounted objects. */
static double curve_at(const struct ws_analysis_view *view, u32 curve, u32 index)
{
	const u32 workers = view->workers.at[index];

	if (view->tasks)
		return curve ? ws_expected_speed_up(view->tasks, index) :
			       ws_task_bound(&view->tasks->shape, workers);
	return ws_speed_up_bound(curve ? &view->analysis->if_live : &view->analysis->depths,
				 workers);
}

/* There is a curve for each of the @titles, which end with NULL. */
static void print_bounds(FILE *script, const struct ws_analysis_view *view,
			 const char *const *titles)
{
	const struct ws_worker_counts *workers = &view->workers;
	const u32 most = max_t(u32, workers->at[workers->count - 1], 2);

	for (u32 curve = 0; titles[curve]; curve++) {
		fprintf(script, "$bounds%u << END\n", curve);
		for (u32 i = 0; i < workers->count; i++)
			fprintf(script, "%u %g\n", workers->at[i], curve_at(view, curve, i));
		fputs("END\n", script);
	}
	fprintf(script,
		"set logscale xy 2\nset format xy '%%g'\n"
		"set xrange [1:%u]\nset yrange [*<1:%u]\n"
		"set xlabel 'workers'\nset ylabel 'speed-up'\nset key left top Left reverse\n"
		"plot x title 'ideal' with lines dt 2 lc '#999999'",
		most, most);
	for (u32 curve = 0; titles[curve]; curve++)
		fprintf(script, ", \\\n$bounds%u title '%s' with linespoints lw 2 pt %d lc '%s'",
			curve, titles[curve], WS_POINT_SQUARE, ws_series_colour(1 + curve));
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
	const char *titles[3] = { "the bound", "expected" };
	struct ws_picture picture = { canvas, .width = WS_PICTURE_WIDTH, .body_height = 380 };

	if (view->tasks) {
		picture.title = ws_phrase("%s: %s task%s, with %s of work",
					  basename(ws_input_name(view->request->path)),
					  ws_format_count(view->tasks->graph->nr_nodes),
					  ws_plural(view->tasks->graph->nr_nodes),
					  ws_format_ns(view->tasks->shape.work_ns));
		picture.note = WS_EXPECTED_NOTE;
	} else {
		const bool doubt = ws_analysis_in_doubt(view->analysis);

		picture.title = make_title(view);
		picture.note =
			"For one whole marking, with one step for each object. Nothing was run.";
		titles[0] = doubt ? "if they are garbage" : "the most for any collector";
		titles[1] = doubt ? "if they are live" : NULL;
	}
	ws_picture_begin(&picture);
	ws_picture_place(&picture, (struct ws_box){ 96, 8, 320, 304 });
	if (view->tasks)
		print_task_widths(canvas->out, &view->tasks->shape);
	else
		print_widths(canvas->out, &view->analysis->depths);
	fprintf(canvas->out,
		"set grid xtics ytics lt 1 lc '#e4e4e4'\n"
		"plot $widths with filledcurves x1 fs transparent solid 0.25 lc '%s', \\\n"
		"$widths with lines lw 2 lc '%s'\n",
		ws_series_colour(0), ws_series_colour(0));
	ws_picture_next(&picture);
	ws_picture_place(&picture, (struct ws_box){ 528, 8, 320, 304 });
	print_bounds(canvas->out, view, titles);
	return ws_picture_end(&picture);
}
