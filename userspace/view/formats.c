// SPDX-License-Identifier: GPL-2.0
/* The table of formats, and that of the sections which show one run in full. */
#include "view/page/page.h"
#include "view/summary/report.h"

const struct ws_format ws_formats[] = {
	{ "table", "for people", ws_print_table },
	{ "json", "everything, as -o saves it", ws_print_json },
	{ "csv", "a row for each run, with its totals", ws_print_csv },
	{ "csv-queues", "a row for each queue and producer of each run", ws_print_csv_queues },
	{ "markdown", "the summary of the runs, to paste into a review", ws_print_markdown },
	{ "html", "one page with the answers, pictures and tables", ws_print_html },
	{ "gobench", "a line for each run, for Go's benchstat", ws_print_gobench },
	{ "hotspot", "HotSpot's GC Task Stats, with today's columns", ws_print_hotspot },
	{ "hotspot-2010", "the same, with the columns of 2010", ws_print_hotspot_2010 },
	{ "steals", "steals by distance, and by thief and victim", ws_print_steals },
	{ "lines", "the cache lines that moved most between a simulated run's CPUs",
	  ws_print_lines },
};

const size_t ws_nr_formats = ARRAY_SIZE(ws_formats);

static void (*const sections[])(FILE *out, const struct ws_outcome *run) = {
	ws_print_queues,     ws_print_totals,	     ws_print_pauses, ws_print_groups,
	ws_print_refinement, ws_print_deduplication, ws_print_phases, ws_print_latencies,
	ws_print_distances,  ws_print_small_matrix,  ws_print_events, ws_print_top_lines,
};

static int print_summary(const struct ws_view *view, enum ws_style style)
{
	return (ws_result_steps(view->result) ? ws_print_steps : ws_print_variants)(view, style);
}

int ws_print_markdown(const struct ws_view *view)
{
	return print_summary(view, WS_MARKDOWN);
}

int ws_print_table(const struct ws_view *view)
{
	const struct ws_outcome *run;

	if (view->result->nr_runs > 1 || view->baseline || ws_result_steps(view->result))
		return print_summary(view, WS_PLAIN);
	run = view->result->runs[0];
	ws_print_heading(view->out, view->result, run);
	for (size_t i = 0; i < ARRAY_SIZE(sections); i++)
		sections[i](view->out, run);
	ws_print_losses(view->out, view->result, run);
	return WS_EXIT_OK;
}

/* main() reports a failure to write. */
int ws_print_json(const struct ws_view *view)
{
	return ws_result_write(view->result, view->out) ? WS_EXIT_OK : WS_EXIT_UNABLE;
}
