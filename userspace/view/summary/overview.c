// SPDX-License-Identifier: GPL-2.0
/* The summary of a large sweep on a terminal: a row for each case, and a column for each choice. */
#include "view/page/page.h"
#include "view/summary/report.h"

/* Up to this many variants, each has a row of its own. */
#define MOST_ROWS 40

#define CELL_WIDTH strlen("~1.00x")
#define BEST_WIDTH strlen("  1.00 ms")

/* The names of the NAME=VALUE words in @label, or else their values. */
static const char *halves(const char *label, bool names)
{
	char *text = NULL;

	while (*label) {
		const size_t name = strcspn(label, "= "), word = strcspn(label, " ");
		const size_t skipped = names ? 0 : name + (name < word);

		ws_append(&text, " ", "%.*s", (int)(names ? name : word - skipped),
			  label + skipped);
		label += word + !!label[word];
	}
	return ws_keep(text) ?: "";
}

static const char *cell(const struct ws_grid *grid, size_t choice, size_t which, size_t best)
{
	const struct ws_variant *variant = ws_grid_at(grid, choice, which);
	const double ratio = ws_grid_median(grid, choice, which) /
			     ws_grid_median(grid, best, which);

	if (!variant || variant->bad)
		return variant ? ws_verdict_name(variant->bad->record->verdict) : "-";
	if (!isfinite(ratio))
		return "n/a";
	if (choice == best)
		return "least";
	return ws_phrase("%s%s", ws_grid_beats(grid, best, choice, which) ? "" : "~",
			 ws_format_ratio(ratio));
}

/* Print as many choices from @first on as fit the page, and return the next. */
static size_t print_part(FILE *out, const struct ws_grid *grid, size_t first)
{
	struct ws_table *table = ws_table_with(WS_PLAIN, halves(grid->cases[0], true), ">least");
	size_t width = strlen(halves(grid->cases[0], true)), end;

	for (size_t i = 0; i < grid->nr_cases; i++)
		width = max_t(size_t, width, strlen(halves(grid->cases[i], false)));
	for (end = first; end < grid->nr_choices; end++) {
		const char *title = halves(grid->choices[end], false);

		width += 2 + max_t(size_t, strlen(title), CELL_WIDTH);
		if (end > first && width + BEST_WIDTH > WS_PAGE_WIDTH)
			break;
		ws_table_column(table, title, WS_RIGHT);
	}
	for (size_t i = 0; i < grid->nr_cases; i++) {
		const size_t best = ws_grid_best(grid, i, 0);

		ws_table_cells(table, halves(grid->cases[i], false),
			       ws_format_time(ws_grid_median(grid, best, i)));
		for (size_t choice = first; choice < end; choice++)
			ws_table_cells(table, cell(grid, choice, i, best));
	}
	fputc('\n', out);
	ws_table_finish(table, out);
	return end;
}

bool ws_report_overview(const struct ws_report *report, const struct ws_variants *set)
{
	struct ws_grid grid;
	bool suits;

	if (report->style != WS_PLAIN || set->count <= MOST_ROWS)
		return false;
	ws_grid_init(&grid, set, NULL);
	suits = grid.nr_choices > 1 && grid.nr_cases > 1;
	for (size_t first = 0; suits && first < grid.nr_choices;)
		first = print_part(report->out, &grid, first);
	if (suits) {
		ws_report_gap(report);
		ws_report_line(
			report, "Each %s's median %s, over the least of its row. ~ %s. %s",
			halves(grid.choices[0], true),
			grid.metric == WS_METRIC_time ? "time" : "finish p99",
			ws_grid_is_testable(&grid) ? "cannot tell" : "too few runs for a test",
			"--baseline, --format markdown or --format html lists every variant.");
		ws_report_line(report, "%s", ws_answer(&grid, WS_ANSWER_BEST));
	}
	ws_grid_free(&grid);
	return suits;
}
