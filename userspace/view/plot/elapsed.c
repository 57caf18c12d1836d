// SPDX-License-Identifier: GPL-2.0
/*
 * Absolute time: a bar for each variant's median, from zero, with its interval.
 * Variants that did the same workload on the same number of workers stand together,
 * and a variant has the same colour in every group.
 */
#include "view/plot/picture.h"

/* The runs that beat a time-out are the fast ones, so a variant with a bad run has no bar. */
static const char *describe(const struct ws_variants *set, const struct ws_variant *variant,
			    struct ws_estimate time)
{
	const size_t runs = variant->samples[WS_METRIC_time].count;
	char *text = ws_sprintf("%s", ws_format_time(time.median));

	if (variant->bad)
		ws_append(&text, " ", "(%s)", ws_verdict_name(variant->bad->record->verdict));
	else if (isfinite(time.low))
		ws_append(&text, " ", "(%s to %s)", ws_format_time(time.low),
			  ws_format_time(time.high));
	else
		ws_append(&text, " ", "(%zu run%s, no interval)", runs, ws_plural(runs));
	return ws_keep_tagged(text, set, variant->caveats);
}

struct row {
	const struct ws_variant *variant;
	size_t workload; /* numbered in order of appearance, as is the series */
	size_t series;
};

static int compare_groups(const struct row *a, const struct row *b)
{
	return (int)a->workload - (int)b->workload ?:
		       (int)ws_variant_workers(a->variant) - (int)ws_variant_workers(b->variant);
}

/* Bars keep the order of the experiment within each group. */
static int compare_rows(const void *left, const void *right)
{
	const struct row *a = left, *b = right;

	return compare_groups(a, b) ?: (a->variant > b->variant) - (a->variant < b->variant);
}

static void add_bars(struct ws_bars *bars, const struct ws_variants *set)
{
	struct row *rows __free(free) = ws_need(calloc(set->count, sizeof(*rows)));
	json_auto_t *names = ws_series_axes(set);
	json_auto_t *workloads = ws_need(json_object());
	json_auto_t *series = ws_need(json_object());
	/* Where nothing else varies, the workloads are what is compared. */
	const bool grouped = json_object_size(names) > 1 && !json_object_del(names, "workload");

	for (size_t i = 0; i < set->count; i++) {
		const struct ws_variant *variant = &set->at[i];
		const char *workload = grouped ? ws_variant_get(variant, "workload") : NULL;

		rows[i] = (struct row){ variant, ws_number_of(workloads, workload ?: ""),
					ws_number_of(series, ws_variant_label(variant, names)) };
	}
	qsort(rows, set->count, sizeof(*rows), compare_rows);
	for (size_t i = 0; i < set->count; i++) {
		const struct ws_variant *variant = rows[i].variant;
		const struct ws_estimate time = ws_estimate(ws_variant_sample(variant));
		const bool apart = i && compare_groups(&rows[i], &rows[i - 1]);
		struct ws_bar *bar = ws_bars_add(bars, variant->label, describe(set, variant, time),
						 apart);

		bar->ns[0] = time.median;
		bar->ns[1] = time.low;
		bar->ns[2] = time.high;
		bar->colour = ws_series_colour(rows[i].series);
		bars->longest_ns = fmax(bars->longest_ns, fmax(time.median, time.high));
	}
}

int ws_plot_elapsed(const struct ws_canvas *canvas)
{
	struct ws_bars bars = { .picture = { canvas, "Elapsed time" } };
	bool has_rounds = false;
	size_t most_runs = 0;

	ws_for_each_variant(variant, canvas->set) {
		most_runs = max_t(size_t, most_runs, ws_variant_sample(variant).count);
		has_rounds |= ws_real(variant->runs[0]->record->rounds) > 1;
	}
	if (!most_runs)
		return ws_complain(WS_EXIT_USAGE,
				   "nothing to draw: it needs a variant whose runs all ended well");

	add_bars(&bars, canvas->set);
	ws_bars_begin(&bars, "# position, median, low, high, colour\n$elapsed",
		      has_rounds ? "elapsed time of one round" : "elapsed time",
		      ": median and 95% interval");
	fputs("plot $elapsed using 2:1:(0):2:($1 - half):($1 + half):5 \\\n"
	      "  with boxxyerror lc rgb variable",
	      canvas->out);
	/* gnuplot warns of a plot that has no points. */
	if (most_runs >= WS_RUNS_FOR_INTERVAL)
		fputs(", \\\n  $elapsed using 2:1:3:4 with xerrorbars pt -1 lc 'black'",
		      canvas->out);
	fputc('\n', canvas->out);
	return ws_picture_end(&bars.picture);
}
