// SPDX-License-Identifier: GPL-2.0
/* Where stolen tasks came from: by distance, and as a matrix of thieves and victims. */
#include "view/view.h"

/* The most workers whose matrix fits a page. */
#define PAGE_SIDE 12

void ws_print_distances(FILE *out, const struct ws_outcome *run)
{
	const struct ws_counters *total = &run->record->total;
	const u64 steals[] = { total->steal_core, total->steal_cache, total->steal_node,
			       total->steal_remote };
	struct ws_table *table;
	u64 all = 0;

	for (size_t i = 0; i < ARRAY_SIZE(steals); i++)
		if (steals[i] == WS_UNKNOWN || check_add_overflow(all, steals[i], &all))
			return;
	if (!all)
		return;

	table = ws_table_with(WS_PLAIN, "victim on", ">same core", ">same cache", ">same node",
			      ">other node");
	ws_table_cells(table, "steals");
	for (size_t i = 0; i < ARRAY_SIZE(steals); i++)
		ws_table_cell(table, "%s (%s)", ws_format_count(steals[i]),
			      ws_format_share(ws_ratio(steals[i], all)));
	fputc('\n', out);
	ws_table_finish(table, out);
}

/* With @exact, counts are printed in full, at any width. Otherwise each has three digits. */
static void print_matrix(FILE *out, const struct ws_record *record, bool exact)
{
	struct ws_table *table = ws_table_with(WS_PLAIN, ">thief \\ victim");
	const u64 *tasks = ws_record_matrix(record);

	for (u32 victim = 0; victim < record->matrix_side; victim++)
		ws_table_column(table, ws_phrase("%u", victim), WS_RIGHT);
	for (u32 thief = 0; thief < record->matrix_side; thief++) {
		ws_table_cell(table, "%u", thief);
		for (u32 victim = 0; victim < record->matrix_side; victim++, tasks++) {
			if (victim == thief && !*tasks)
				ws_table_cell(table, "-");
			else if (exact)
				ws_table_cells(table, ws_format_count(*tasks));
			else
				ws_table_cells(table, ws_format_scaled(ws_real(*tasks)));
		}
	}
	fputc('\n', out);
	ws_table_finish(table, out);
}

/* With two workers the matrix is left out, as it would only repeat the table of queues. */
void ws_print_small_matrix(FILE *out, const struct ws_outcome *run)
{
	const struct ws_record *record = run->record;

	if (record->matrix_side > 2 && record->matrix_side <= PAGE_SIDE && record->total.steal &&
	    record->total.steal != WS_UNKNOWN)
		print_matrix(out, record, false);
}

int ws_print_steals(const struct ws_view *view)
{
	for (size_t i = 0; i < view->result->nr_runs; i++) {
		const struct ws_outcome *run = view->result->runs[i];

		if (i)
			fputc('\n', view->out);
		ws_print_heading(view->out, view->result, run);
		ws_print_distances(view->out, run);
		if (run->record->matrix_side && run->record->total.steal != WS_UNKNOWN)
			print_matrix(view->out, run->record, true);
		else
			fputs("\nThe steal matrix is n/a: this run did not count one.\n",
			      view->out);
	}
	return 0;
}
