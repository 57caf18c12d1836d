// SPDX-License-Identifier: GPL-2.0
/*
 * Speed-up against workers: a curve for each variant that also ran on one worker. Both axes
 * are logarithmic, so that a doubling looks the same anywhere.
 */
#include "view/plot/picture.h"

static bool has_speed_up(const struct ws_variant *variant)
{
	return isfinite(ws_variant_speed_up(variant).median);
}

bool ws_can_plot_speed_up(const struct ws_variants *set)
{
	ws_for_each_variant(variant, set)
		if (variant->alone != variant && has_speed_up(variant))
			return true;
	return false;
}

static bool starts_curve(const struct ws_variant *variant)
{
	return variant->alone == variant && has_speed_up(variant);
}

/* A slow design scales best, so the legend gives the time that each curve is relative to. */
static const char *curve_label(const struct ws_variants *set, const struct ws_variant *alone)
{
	json_auto_t *names = ws_series_axes(set);
	char *label = ws_sprintf("%s", ws_variant_label(alone, names));
	u32 caveats = 0;

	ws_append(&label, " ", "(%s on one)",
		  ws_format_time(ws_median(alone->samples[WS_METRIC_time])));
	ws_for_each_variant(variant, set)
		if (variant->alone == alone)
			caveats |= variant->caveats;
	return ws_keep_tagged(label, set, caveats);
}

/* What a run's graph allows, by its key. Each has a column of a curve's data, from the fifth on. */
static const struct {
	const char *key;
	const char *title; /* for a task graph */
	int dashes;
} bounds[] = {
	{ "speedup_bound", "the bound: work over span, or the workers", 3 },
	{ "speedup_expected", "expected from the graph, with the cost of stealing (simulated)", 4 },
};

/* It is 0 if the runs have none. */
static double bound_of(const struct ws_variant *variant, size_t index)
{
	return json_number_value(json_object_get(variant->runs[0]->json, bounds[index].key));
}

static void print_bounds(FILE *script, const struct ws_variants *set, size_t index)
{
	const char *titled = NULL;
	size_t curve = 0;

	ws_for_each_variant(variant, set) {
		const char *title = variant->caveats & BIT(WS_CAVEAT_SYNTHETIC) ?
					    bounds[index].title :
					    "the most that the graph allows, at one step an object";

		if (starts_curve(variant) && bound_of(variant, index) > 0) {
			fprintf(script,
				", \\\n  $curve%zu using 1:%zu with lines dt %d lc '%s' title '%s'",
				curve, 5 + index, bounds[index].dashes, ws_series_colour(curve),
				title == titled ? "" : title);
			titled = title;
		}
		curve += starts_curve(variant);
	}
}

static void print_curve(FILE *script, const struct ws_variants *set, const struct ws_variant *alone,
			size_t index)
{
	fprintf(script, "$curve%zu << END\n", index);
	for (u32 workers = 1; workers <= WS_MAX_WORKERS; workers++) {
		ws_for_each_variant(variant, set) {
			struct ws_estimate gain;

			if (variant->alone != alone || ws_variant_workers(variant) != workers ||
			    !has_speed_up(variant))
				continue;
			gain = ws_variant_speed_up(variant);
			fprintf(script, "%u %g %g %g", workers, gain.median,
				isfinite(gain.low) ? gain.low : gain.median,
				isfinite(gain.high) ? gain.high : gain.median);
			for (size_t i = 0; i < ARRAY_SIZE(bounds) && bound_of(variant, i) > 0; i++)
				fprintf(script, " %g", bound_of(variant, i));
			fputc('\n', script);
		}
	}
	fputs("END\n", script);
}

/* Mark the numbers of workers that were run, except where their labels would collide. */
static void print_worker_axis(FILE *script, const struct ws_variants *set, u32 most)
{
	const double margin = pow(most, 0.04), least_step = pow(most, 0.05);
	double limit = most;

	fprintf(script, "set xrange [%g:%g]\nset xtics (", 1 / margin, most * margin);
	for (u32 workers = most; workers > 1; workers--) {
		ws_for_each_variant(variant, set) {
			if (ws_variant_workers(variant) == workers && workers <= limit) {
				fprintf(script, "%u, ", workers);
				limit = workers / least_step;
			}
		}
	}
	fputs("1)\n", script);
}

/* The axis fits the curves, not the ideal, which would squeeze poor scaling into a corner. */
static void print_speed_up_axis(FILE *script, const struct ws_variants *set)
{
	double low = 1, high = 1.5;

	ws_for_each_variant(variant, set) {
		if (has_speed_up(variant)) {
			const struct ws_estimate gain = ws_variant_speed_up(variant);

			low = fmin(low, fmin(gain.low, gain.median));
			high = fmax(high, fmax(gain.high, gain.median));
			if (variant->caveats & BIT(WS_CAVEAT_SYNTHETIC))
				high = fmax(high, bound_of(variant, 0));
		}
	}
	fprintf(script, "set yrange [%g:%g]\nset format y '%%gx'\nset ytics (", low / 1.1,
		high * 1.2);
	for (int exponent = (int)floor(log10(low)); exponent <= log10(high * 1.2); exponent++) {
		const double decade = pow(10, exponent);

		if (high / low < 4)
			fprintf(script, "%g, %g, ", 1.25 * decade, 8 * decade);
		if (high / low < 20)
			fprintf(script, "%g, %g, %g, ", 1.5 * decade, 3 * decade, 7 * decade);
		fprintf(script, "%g, %g, %g, ", decade, 2 * decade, 5 * decade);
	}
	fputs("1)\n", script);
}

static void print_plot(const struct ws_picture *picture)
{
	const struct ws_variants *set = picture->canvas->set;
	FILE *script = picture->canvas->out;
	u32 most = 1, cpus = 1;
	size_t curves = 0;

	ws_for_each_variant(variant, set) {
		if (starts_curve(variant))
			print_curve(script, set, variant, curves++);
		most = max_t(u32, most, ws_variant_workers(variant));
		cpus = max_t(u32, cpus, ws_outcome_cpus(variant->runs[0]));
	}
	fputs("set xlabel 'workers'\nset ylabel 'speed-up: median and 95% interval'\n"
	      "set key at graph 0, 1.01 left bottom horizontal Left reverse\n"
	      "set grid xtics ytics lt 1 lc '#e4e4e4'\nset logscale xy\nset samples 1000\n",
	      script);
	print_worker_axis(script, set, most);
	print_speed_up_axis(script, set);
	if (cpus < most)
		fprintf(script, "plot (x < %u ? x : %u) title 'ideal on %u CPU%s'", cpus, cpus,
			cpus, ws_plural(cpus));
	else
		fputs("plot x title 'ideal'", script);
	fputs(" with lines dt 2 lc '#999999'", script);
	for (size_t i = 0; i < ARRAY_SIZE(bounds); i++)
		print_bounds(script, set, i);
	for (size_t i = 0; i < picture->nr_legend; i++) {
		fprintf(script, ", \\\n  $curve%zu using 1:2:3:4", i);
		fprintf(script, " with yerrorlines lw 2 pt %d lc '%s' notitle",
			picture->legend[i].point, picture->legend[i].colour);
	}
	fputc('\n', script);
}

int ws_plot_speed_up(const struct ws_canvas *canvas)
{
	const struct ws_variants *set = canvas->set;
	struct ws_legend_entry legend[WS_MAX_CURVES];
	struct ws_picture picture = {
		.canvas = canvas,
		.title = "Speed-up",
		.legend = legend,
		.width = WS_PICTURE_WIDTH,
		.body_height = 496,
	};
	size_t curves = 0, points = 0;
	int key_height = 24;

	if (!ws_can_plot_speed_up(set))
		return ws_complain(WS_EXIT_USAGE,
				   "a speed-up needs good runs of -L workers=1,2 or the like");
	ws_for_each_variant(variant, set) {
		curves += starts_curve(variant);
		points += has_speed_up(variant);
		if (bound_of(variant, 1) > 0)
			key_height = 48;
		if (has_speed_up(variant) &&
		    variant->samples[WS_METRIC_time].count < WS_RUNS_FOR_INTERVAL)
			picture.note = "A point without a bar has too few runs for an interval.";
	}
	if (ws_picture_limit(curves, WS_MAX_CURVES, "curves") ||
	    ws_picture_limit(points, WS_MAX_POINTS, "points"))
		return WS_EXIT_USAGE;

	ws_for_each_variant(variant, set) {
		const size_t i = picture.nr_legend;

		if (!starts_curve(variant))
			continue;
		legend[i].text = curve_label(set, variant);
		legend[i].colour = ws_series_colour(i);
		legend[i].point = WS_POINT_SQUARE + (int)(i % 9);
		picture.nr_legend++;
	}
	ws_picture_begin(&picture);
	ws_picture_place(&picture, (struct ws_box){ 104, key_height, WS_PICTURE_WIDTH - 128,
						    428 - key_height });
	print_plot(&picture);
	return ws_picture_end(&picture);
}
