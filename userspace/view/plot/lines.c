// SPDX-License-Identifier: GPL-2.0
/* The busiest cache lines of each variant's median run, as bars of the time waited for them. */
#include "view/view.h"
#include "view/plot/picture.h"

/* The most lines of each of up to four variants. More have half as many, and a large sweep one. */
#define MAX_LINES 10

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

/* A bar's times are the ends of its parts. */
static void add_line(struct ws_bars *bars, const struct ws_saved_line *line)
{
	const double share = ws_ratio(line->false_transfers, line->transfers);
	const double ns = fmax(ws_real(line->wait_ns), 0);
	const char *figures = ws_format_ns(line->wait_ns);
	struct ws_bar *bar;

	if (isfinite(share))
		figures = ws_phrase("%s, %s", figures, ws_format_sharing(line));
	bar = ws_bars_add(bars, line->name, figures, false);
	bar->ns[FALSE_SHARING] = isfinite(share) ? ns * share : 0;
	bar->ns[TRUE_SHARING] = isfinite(share) ? ns : 0;
	bar->ns[UNEXAMINED] = ns;
	bars->longest_ns = fmax(bars->longest_ns, ns);
}

static void add_variant(struct ws_bars *bars, const struct ws_variants *set,
			const struct ws_variant *variant)
{
	const double each = ws_metric(ws_variant_run(variant), WS_METRIC_transfers);
	const size_t most = set->count <= 4 ? MAX_LINES : set->count <= 40 ? MAX_LINES / 2 : 1;
	const char *remark = ", no transfers";
	struct ws_saved_lines list;

	ws_outcome_lines(ws_variant_run(variant), "lines", &list);
	if (list.count)
		remark = ws_phrase(", %s transfers for each task", ws_format_scaled(each));
	if (list.json)
		ws_bars_add(bars, ws_run_title(set, variant, remark), NULL, true);
	for (size_t i = 0; i < list.count && i < most; i++)
		add_line(bars, &list.at[i]);
	ws_saved_lines_free(&list);
}

int ws_plot_lines(const struct ws_canvas *canvas)
{
	struct ws_bars bars = { {
		.canvas = canvas,
		.title = "The busiest cache lines",
		.note = "A bar divides as its line's transfers do. Padding removes false sharing.",
		.legend = parts,
		.nr_legend = NR_PARTS,
	} };

	ws_for_each_variant(variant, canvas->set)
		add_variant(&bars, canvas->set, variant);
	if (!bars.longest_ns) {
		free(bars.at);
		return ws_complain(WS_EXIT_USAGE, "nothing to draw: it needs %s",
				   "a simulated run (--backend sim) on two or more CPUs");
	}

	ws_bars_begin(&bars, "# position, then the end of each part\n$lines",
		      "time waited, summed over threads", "");
	/* Every part is drawn from zero, over the one that ends beyond it. */
	fputs("plot", canvas->out);
	for (int part = NR_PARTS; part--;)
		fprintf(canvas->out,
			" $lines using %d:1:(0):%d:($1 - half):($1 + half) with %s lc '%s'%s",
			part + 2, part + 2, "boxxyerror", parts[part].colour,
			part ? ", \\\n " : "\n");
	return ws_picture_end(&bars.picture);
}
