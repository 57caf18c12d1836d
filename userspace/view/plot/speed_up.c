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

static void add_to_curve(struct ws_curves *curves, const struct ws_variant *variant)
{
	json_auto_t *names = ws_series_axes(curves->picture.canvas->set);
	json_auto_t *settings = ws_curve_settings(variant->alone, names);
	const size_t i = ws_curves_add(curves, settings, variant->caveats);

	/* A slow design scales best, so the legend gives the time that a curve is relative to. */
	curves->at[i].variant = variant->alone;
	curves->at[i].remark =
		ws_phrase("(%s on one)",
			  ws_format_time(ws_median(variant->alone->samples[WS_METRIC_time])));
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

static void print_bounds(FILE *script, const struct ws_curves *curves, size_t panel, size_t index)
{
	const char *titled = NULL;

	ws_for_each_curve(curve, curves) {
		const char *title = curve->variant->caveats & BIT(WS_CAVEAT_SYNTHETIC) ?
					    bounds[index].title :
					    "the most that the graph allows, at one step an object";

		if (curve->panel == panel && bound_of(curve->variant, index) > 0) {
			fprintf(script,
				", \\\n  $curve%td using 1:%zu with lines dt %d lc '%s' title '%s'",
				curve - curves->at, 5 + index, bounds[index].dashes,
				curve->entry.colour, title == titled ? "" : title);
			titled = title;
		}
	}
}

static void print_curve(FILE *script, const struct ws_variants *set, const struct ws_variant *alone,
			size_t index)
{
	fprintf(script, "$curve%zu << END\n", index);
	for (u32 workers = 1, next; workers != U32_MAX; workers = next) {
		next = U32_MAX;
		ws_for_each_variant(variant, set) {
			struct ws_estimate gain;

			if (variant->alone != alone || !has_speed_up(variant))
				continue;
			if (ws_variant_workers(variant) > workers)
				next = min_t(u32, next, ws_variant_workers(variant));
			if (ws_variant_workers(variant) != workers)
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

/* Write what the panels share, and return the command that starts each with the ideal. */
static const char *print_axes(FILE *script, const struct ws_variants *set)
{
	u32 most = 1, cpus = 1;

	ws_for_each_variant(variant, set) {
		most = max_t(u32, most, ws_variant_workers(variant));
		cpus = max_t(u32, cpus, ws_outcome_cpus(variant->runs[0]));
	}
	fputs("set xlabel 'workers'\nset ylabel 'speed-up: median and 95% interval'\n"
	      "set key at graph 0, 1.01 left bottom horizontal Left reverse\n"
	      "set grid xtics ytics lt 1 lc '#e4e4e4'\nset logscale xy\nset samples 1000\n",
	      script);
	print_worker_axis(script, set, most);
	print_speed_up_axis(script, set);
	if (cpus >= most)
		return "plot x title 'ideal'";
	return ws_phrase("plot (x < %u ? x : %u) title 'ideal on %u CPU%s'", cpus, cpus, cpus,
			 ws_plural(cpus));
}

static void print_panel(const struct ws_curves *curves, size_t panel, const char *ideal)
{
	FILE *script = curves->picture.canvas->out;

	fprintf(script, "%s with lines dt 2 lc '#999999'", ideal);
	for (size_t i = 0; i < ARRAY_SIZE(bounds); i++)
		print_bounds(script, curves, panel, i);
	ws_for_each_curve(curve, curves) {
		if (curve->panel != panel)
			continue;
		fprintf(script, ", \\\n  $curve%td using 1:2:3:4", curve - curves->at);
		fprintf(script, " with yerrorlines lw 2 pt %d lc '%s' notitle", curve->entry.point,
			curve->entry.colour);
	}
	fputc('\n', script);
	ws_picture_next(&curves->picture);
}

int ws_plot_speed_up(const struct ws_canvas *canvas)
{
	const struct ws_variants *set = canvas->set;
	struct ws_curves curves = { { canvas, "Speed-up" } };
	int key_height = 24;
	const char *ideal;

	if (!ws_can_plot_speed_up(set))
		return ws_complain(WS_EXIT_USAGE,
				   "a speed-up needs good runs of -L workers=1,2 or the like");
	ws_for_each_variant(variant, set) {
		if (!has_speed_up(variant))
			continue;
		add_to_curve(&curves, variant);
		if (bound_of(variant, 1) > 0)
			key_height = 48;
		if (variant->samples[WS_METRIC_time].count < WS_RUNS_FOR_INTERVAL)
			curves.picture.note =
				"A point without a bar has too few runs for an interval.";
	}
	curves.body = (struct ws_box){ .width = WS_PICTURE_WIDTH, .height = 496 };
	ws_curves_begin(&curves);
	ws_for_each_curve(curve, &curves)
		print_curve(canvas->out, set, curve->variant, curve - curves.at);
	ideal = print_axes(canvas->out, set);
	for (size_t i = 0; i < curves.nr_panels; i++) {
		const struct ws_box body = ws_curves_panel(&curves, i);

		ws_picture_place(&curves.picture,
				 (struct ws_box){ body.left + 104, body.top + key_height,
						  body.width - 128,
						  body.height - 68 - key_height });
		print_panel(&curves, i, ideal);
	}
	ws_curves_free(&curves);
	return ws_picture_end(&curves.picture);
}
