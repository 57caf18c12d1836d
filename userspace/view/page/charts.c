// SPDX-License-Identifier: GPL-2.0
/*
 * The page's pictures. Horizontal positions are percentages, so a narrow window squeezes the
 * drawing and leaves its text readable. page.css has the colours.
 */
#include "view/page/page.h"
#include "view/summary/report.h"

/* The curves that a panel's colours tell apart. */
#define COLOURS 10

/* An interval may reach this far past the longest bar. The rest of it is cut off. */
#define HEADROOM 1.2

/* A panel of curves, in pixels. */
#define TOP 12
#define PLOT_HEIGHT 220
#define AXIS_HEIGHT 44
#define MOST_TICS 9

static void draw_bar(FILE *out, const struct ws_grid *grid, size_t choice, size_t which,
		     double longest, double least)
{
	const struct ws_variant *variant = ws_grid_at(grid, choice, which);
	const struct ws_estimate figure = ws_estimate(ws_grid_sample(grid, choice, which));
	const char *label = *grid->choices[choice] ? grid->choices[choice] : grid->cases[which];

	fprintf(out, "<span>%s</span><svg height=\"18\" aria-hidden=\"true\">", ws_html(label));
	if (figure.median > 0)
		fprintf(out, "<rect y=\"2\" height=\"14\" width=\"%.2f%%\"/>",
			100 * figure.median / longest);
	if (figure.low > 0)
		fprintf(out, "<line x1=\"%.2f%%\" x2=\"%.2f%%\" y1=\"9\" y2=\"9\"/>",
			100 * figure.low / longest, 100 * fmin(figure.high / longest, 1));
	fprintf(out, "</svg><span>%s</span><span>%s</span>\n",
		variant->bad ? ws_verdict_name(variant->bad->record->verdict) :
			       ws_format_time(figure.median),
		figure.median > 0 && least > 0 ? ws_format_ratio(figure.median / least) : "");
}

void ws_draw_bars(FILE *out, const struct ws_grid *grid)
{
	fputs("<figure><div class=\"panels\">\n", out);
	for (size_t which = 0; which < grid->nr_cases; which++) {
		const double least = ws_grid_median(grid, ws_grid_best(grid, which, 0), which);
		double longest = 0;

		for (size_t i = 0; i < grid->nr_choices; i++)
			longest = fmax(longest, HEADROOM * ws_grid_median(grid, i, which));
		fputs("<div>", out);
		if (*grid->cases[which] && *grid->choices[0])
			fprintf(out, "<h3>%s</h3>", ws_html(grid->cases[which]));
		fputs("<div class=\"bars\">\n", out);
		for (size_t i = 0; i < grid->nr_choices; i++)
			if (ws_grid_at(grid, i, which))
				draw_bar(out, grid, i, which, longest, least);
		fputs("</div></div>\n", out);
	}
	fprintf(out, "</div><figcaption>The median %s, and its ratio to the panel's least. %s",
		grid->metric == WS_METRIC_time ? "time" : "of the runs' 99th percentiles",
		"Shorter is better. A line is the 95% interval, up to the panel's edge.");
	fputs("</figcaption></figure>\n", out);
}

static bool has_speed_up(const struct ws_variant *variant)
{
	return variant && ws_variant_speed_up(variant).median > 0;
}

bool ws_has_speed_ups(const struct ws_grid *grid)
{
	ws_for_each_variant(variant, grid->set)
		if (variant->alone != variant && has_speed_up(variant))
			return grid->metric == WS_METRIC_time;
	return false;
}

/* Some choices, in the cases that differ only in their workers. Both axes are logarithmic. */
struct panel {
	FILE *out;
	const struct ws_grid *grid;
	size_t *cases; /* by rising workers */
	size_t nr_cases;
	size_t first, end; /* of the choices */
	double alone_ns;   /* the least time on one worker, against which all curves are drawn */
	double workers;	   /* the most */
	int low, high;	   /* the powers of two at the ends of the vertical axis */
};

static const struct ws_variant *any_variant(const struct ws_grid *grid, size_t which)
{
	size_t choice = 0;

	while (!ws_grid_at(grid, choice, which))
		choice++;
	return ws_grid_at(grid, choice, which);
}

static u32 workers_of(const struct ws_grid *grid, size_t which)
{
	return ws_variant_workers(any_variant(grid, which));
}

static int by_workers(const void *a, const void *b, void *grid)
{
	return (int)workers_of(grid, *(const size_t *)a) -
	       (int)workers_of(grid, *(const size_t *)b);
}

static double x_of(const struct panel *panel, double workers)
{
	return 14 + 80 * log2(workers) / log2(panel->workers);
}

static double y_of(const struct panel *panel, double speed_up)
{
	return TOP + PLOT_HEIGHT * (panel->high - log2(speed_up)) / (panel->high - panel->low);
}

static void draw_line(const struct panel *panel, const char *class, double x1, double y1, double x2,
		      double y2)
{
	fprintf(panel->out,
		"<line class=\"%s\" x1=\"%.2f%%\" y1=\"%.1f\" x2=\"%.2f%%\" y2=\"%.1f\"/>\n", class,
		x_of(panel, x1), y_of(panel, y1), x_of(panel, x2), y_of(panel, y2));
}

static void draw_axes(const struct panel *panel)
{
	const int stride = DIV_ROUND_UP(panel->high - panel->low, MOST_TICS);
	double labelled = -INFINITY;

	for (int power = panel->high; power >= panel->low; power -= stride) {
		draw_line(panel, "rule", 1, exp2(power), panel->workers, exp2(power));
		fprintf(panel->out,
			"<text x=\"12%%\" y=\"%.1f\" text-anchor=\"end\">%s%.0f</text>\n",
			y_of(panel, exp2(power)) + 4, power < 0 ? "1/" : "", exp2(abs(power)));
	}
	for (size_t i = panel->nr_cases; i--;) {
		const u32 workers = workers_of(panel->grid, panel->cases[i]);

		if (fabs(x_of(panel, workers) - labelled) < 80.0 / MOST_TICS)
			continue;
		labelled = x_of(panel, workers);
		fprintf(panel->out,
			"<text x=\"%.2f%%\" y=\"%d\" text-anchor=\"middle\">%u</text>\n", labelled,
			TOP + PLOT_HEIGHT + 20, workers);
	}
	fprintf(panel->out, "<text x=\"54%%\" y=\"%d\" text-anchor=\"middle\">workers</text>\n",
		TOP + PLOT_HEIGHT + AXIS_HEIGHT - 4);
	draw_line(panel, "ideal", 1, 1, panel->workers, panel->workers);
}

static void draw_curve(const struct panel *panel, size_t choice)
{
	double x = NAN, y = NAN;

	fprintf(panel->out, "<g class=\"c%zu\">", choice % COLOURS);
	for (size_t i = 0; i < panel->nr_cases; i++) {
		const struct ws_estimate time =
			ws_estimate(ws_grid_sample(panel->grid, choice, panel->cases[i]));
		const double workers = workers_of(panel->grid, panel->cases[i]);
		const double speed_up = panel->alone_ns / time.median;

		if (speed_up > 0 && y > 0)
			draw_line(panel, "", x, y, workers, speed_up);
		if (time.low > 0)
			draw_line(panel, "", workers, panel->alone_ns / time.low, workers,
				  panel->alone_ns / time.high);
		if (speed_up > 0)
			fprintf(panel->out, "<circle cx=\"%.2f%%\" cy=\"%.1f\" r=\"3\"/>\n",
				x_of(panel, workers), y_of(panel, speed_up));
		x = workers;
		y = speed_up;
	}
	fputs("</g>\n", panel->out);
}

static void draw_panel(struct panel *panel, const char *title)
{
	double least = 1, most = panel->workers;

	for (size_t i = 0; i < panel->nr_cases * panel->grid->nr_choices; i++) {
		const struct ws_estimate time =
			ws_estimate(ws_grid_sample(panel->grid, i / panel->nr_cases,
						   panel->cases[i % panel->nr_cases]));

		least = fmin(least, panel->alone_ns / fmax(time.median, time.high));
		most = fmax(most, panel->alone_ns / fmin(time.median, time.low));
	}
	panel->low = floor(log2(least));
	panel->high = ceil(log2(most));
	fputs("<div>", panel->out);
	if (*title)
		fprintf(panel->out, "<h3>%s</h3>", ws_html(title));
	fprintf(panel->out,
		"<svg height=\"%d\" role=\"img\" aria-label=\"Speed-up against workers\">\n",
		TOP + PLOT_HEIGHT + AXIS_HEIGHT);
	draw_axes(panel);
	for (size_t i = panel->end; i-- > panel->first;)
		draw_curve(panel, i);
	fputs("</svg><p class=\"legend\">", panel->out);
	for (size_t i = panel->first; i < panel->end && *panel->grid->choices[i]; i++)
		fprintf(panel->out, "<span><i class=\"c%zu\"></i>%s</span> ", i % COLOURS,
			ws_html(panel->grid->choices[i]));
	fputs("</p></div>\n", panel->out);
}

/* The case @which, without its workers. */
static const char *title_of(const struct ws_grid *grid, size_t which, json_t *series_axes)
{
	json_auto_t *axes = ws_need(json_object());

	ws_for_each_key(name, series_axes)
		if (strstr(ws_phrase(" %s", grid->cases[which]), ws_phrase(" %s=", name)))
			ws_json_set(axes, name, json_true());
	return ws_variant_label(any_variant(grid, which), axes);
}

void ws_draw_curves(FILE *out, const struct ws_grid *grid)
{
	size_t *cases __free(free) = ws_need(calloc(grid->nr_cases, sizeof(*cases)));
	const char **titles __free(free) = ws_need(calloc(grid->nr_cases, sizeof(*titles)));
	json_auto_t *axes = ws_series_axes(grid->set);

	fputs("<figure><div class=\"panels\">\n", out);
	for (size_t i = 0; i < grid->nr_cases; i++)
		titles[i] = title_of(grid, i, axes);
	for (size_t which = 0; which < grid->nr_cases; which++) {
		struct panel panel = { out, grid, cases };

		if (ws_word_index(titles, which, titles[which]) < which)
			continue;
		for (size_t i = which; i < grid->nr_cases; i++)
			if (!strcmp(titles[i], titles[which]))
				cases[panel.nr_cases++] = i;
		qsort_r(cases, panel.nr_cases, sizeof(*cases), by_workers, (void *)grid);
		panel.alone_ns = ws_grid_median(grid, ws_grid_best(grid, cases[0], 0), cases[0]);
		panel.workers = workers_of(grid, cases[panel.nr_cases - 1]);
		if (workers_of(grid, cases[0]) > 1 || panel.workers < 2 || !(panel.alone_ns > 0))
			continue;
		for (; panel.first < grid->nr_choices; panel.first = panel.end) {
			panel.end = min_t(size_t, panel.first + COLOURS, grid->nr_choices);
			draw_panel(&panel, titles[which]);
		}
	}
	fputs("</div><figcaption>Speed-up over the panel's fastest time on one worker, with 95% ",
	      out);
	fputs("intervals. Higher is better, and the dashed line is ideal.</figcaption></figure>\n",
	      out);
}
