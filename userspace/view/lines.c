// SPDX-License-Identifier: GPL-2.0
/* The cache-line transfers of simulated runs: how many, whose, and on which lines. */
#include "view/view.h"
#include "view/summary/report.h"

/* A run's table has this many of the busiest lines. */
#define TOP_LINES 3

/* With more workers than this, their transfers are a grid with this many to a row. */
#define GRID_COLUMNS 16

/* A longer list of CPUs is cut, and counted. */
#define LONGEST_CPU_LIST 24

/* A line's name is folded beside its figures, which ws_table cannot do. */
#define FIGURES "%8s  %11s  %-19s  "
#define FIGURES_WIDTH 44

static const char *per_task(u64 transfers, u64 tasks)
{
	return ws_format_scaled(ws_ratio(transfers, tasks));
}

const char *ws_format_sharing(const struct ws_saved_line *line)
{
	const double share = ws_ratio(line->false_transfers, line->transfers);

	if (!line->sharing || !isfinite(share))
		return ws_phrase("%s", line->sharing ?: "n/a");
	return ws_phrase("%s (%.0f%% false)", line->sharing, 100 * share);
}

static void print_total(FILE *out, const struct ws_outcome *run)
{
	const u64 transfers = run->record->total.line_transfers;

	if (transfers == WS_UNKNOWN)
		ws_print_field(out, "transfers", "n/a (%s)",
			       ws_outcome_why_unknown(run, "line_transfers"));
	else
		ws_print_field(out, "transfers", "%s of cache lines between CPUs: %s for each task",
			       ws_format_count(transfers), per_task(transfers, run->tasks));
}

static void print_threads(FILE *out, const struct ws_record *record, u32 first)
{
	struct ws_table *table = ws_table_with(WS_PLAIN, "thread", ">cpu", ">tasks", ">transfers",
					       ">per task");

	for (u32 i = first; i < record->nr_rows; i++) {
		const struct ws_row *row = &record->rows[i];
		const u64 tasks = ws_counters_tasks(&row->counters);

		ws_table_cell(table, "%s %u", ws_role_name(row->role),
			      i < record->nr_workers ? i : i - record->nr_workers);
		ws_table_cell(table, "%u", row->place.cpu);
		ws_table_cells(table, ws_format_count(tasks),
			       ws_format_count(row->counters.line_transfers),
			       per_task(row->counters.line_transfers, tasks));
	}
	fputc('\n', out);
	ws_table_finish(table, out);
}

/* The gaps of a ws_table would make this wider than the page. */
static void print_grid(FILE *out, const struct ws_record *record)
{
	fputs("\nTransfers for each worker, whose number is its row's plus its column's:\n    ",
	      out);
	for (u32 i = 0; i < GRID_COLUMNS; i++)
		fprintf(out, " %5s", ws_phrase("+%u", i));
	for (u32 i = 0; i < record->nr_workers; i++) {
		if (i % GRID_COLUMNS == 0)
			fprintf(out, "\n%4u", i);
		fprintf(out, " %5s",
			ws_format_scaled(ws_real(record->rows[i].counters.line_transfers)));
	}
	fputc('\n', out);
}

static void print_workers(FILE *out, const struct ws_record *record)
{
	const u32 in_grid = record->nr_workers > GRID_COLUMNS ? record->nr_workers : 0;

	if (record->total.line_transfers == WS_UNKNOWN)
		return;
	if (in_grid)
		print_grid(out, record);
	if (in_grid < record->nr_rows)
		print_threads(out, record, in_grid);
}

static void print_cpus(FILE *out, const char *label, const char *list)
{
	struct ws_cpu_set set;
	const char *cut;

	if (!list)
		return;
	cut = strlen(list) > LONGEST_CPU_LIST ? memrchr(list, ',', LONGEST_CPU_LIST) : NULL;
	if (cut && ws_cpu_set_parse(&set, ws_span_of(list)))
		ws_print_folded(out, FIGURES_WIDTH, "%*s%s: %.*s,... (%u CPUs)", FIGURES_WIDTH, "",
				label, (int)(cut - list), list, ws_cpu_set_count(&set));
	else
		ws_print_folded(out, FIGURES_WIDTH, "%*s%s: %s", FIGURES_WIDTH, "", label,
				*list ? list : "none");
}

/* A field's owner, as in "queue 3: top", is given only where it changes. */
static void print_fields(FILE *out, const struct ws_saved_line *line)
{
	const char *previous = "";
	const json_t *item;
	char *list __free(free) = NULL;
	size_t i;

	json_array_foreach(line->fields, i, item) {
		const char *field = json_string_value(item), *colon = strstr(field, ": ");
		const size_t owner = colon ? colon + strlen(": ") - field : 0;

		ws_append(&list, ", ", "%s",
			  strncmp(field, previous, owner) ? field : field + owner);
		previous = field;
	}
	if (list && strcmp(list, line->name) != 0)
		ws_print_folded(out, FIGURES_WIDTH + 2, "%*sfields: %s", FIGURES_WIDTH, "", list);
}

/* Print the first @most of the list @key, and return how many that was. */
static size_t print_list(FILE *out, const struct ws_outcome *run, const char *key,
			 const char *title, size_t most, bool details)
{
	struct ws_saved_lines list;

	ws_outcome_lines(run, key, &list);
	most = min_t(size_t, most, list.count);
	if (most)
		fprintf(out, "\n" FIGURES "%s\n", "waited", "transfers", "sharing", title);
	for (const struct ws_saved_line *line = list.at; line < list.at + most; line++) {
		const bool several = line->lines != WS_UNKNOWN && line->lines > 1;

		ws_print_folded(out, FIGURES_WIDTH + 2, FIGURES "%s%s", ws_format_ns(line->wait_ns),
				ws_format_count(line->transfers), ws_format_sharing(line),
				line->name,
				several ? ws_phrase(" (%s lines)", ws_format_count(line->lines)) :
					  "");
		if (!details)
			continue;
		print_fields(out, line);
		print_cpus(out, "readers", line->readers);
		print_cpus(out, "writers", line->writers);
	}
	ws_saved_lines_free(&list);
	return most;
}

void ws_print_top_lines(FILE *out, const struct ws_outcome *run)
{
	if (!ws_outcome_simulated(run))
		return;
	fputc('\n', out);
	print_total(out, run);
	print_list(out, run, "lines", "busiest lines (--format lines has more)", TOP_LINES, false);
}

/* Return whether any line was listed. */
static bool print_run(FILE *out, const struct ws_outcome *run)
{
	size_t listed;

	if (!ws_outcome_simulated(run)) {
		fputs("Lines are n/a: only simulated runs have them. Run it with --backend sim.\n",
		      out);
		return false;
	}
	print_total(out, run);
	print_workers(out, run->record);
	listed = print_list(out, run, "lines", "busiest lines", SIZE_MAX, true);
	listed += print_list(out, run, "line_groups", "lines with the same fields, together",
			     SIZE_MAX, false);
	return listed;
}

static bool print_variants(FILE *out, const struct ws_result *result)
{
	const struct ws_report report = { out, WS_PLAIN };
	struct ws_variants set;
	bool listed = false;

	ws_variants_init(&set, result);
	ws_report_origin(&report, &set);
	ws_report_settings(&report, &set);
	ws_report_troubles(&report, &set);
	ws_for_each_variant(variant, &set) {
		const struct ws_outcome *run = ws_variant_run(variant);

		ws_report_gap(&report);
		ws_report_line(&report, "== %s%sthe %s run of %zu, %s, %s", variant->label,
			       *variant->label ? ": " : "", variant->typical ? "median" : "first",
			       variant->nr_runs, ws_format_ns(run->record->elapsed_ns),
			       ws_verdict_name(run->record->verdict));
		listed |= print_run(out, run);
	}
	ws_variants_free(&set);
	return listed;
}

int ws_print_lines(const struct ws_view *view)
{
	const struct ws_result *result = view->result;
	FILE *out = view->out;
	bool listed;

	if (result->nr_runs > 1) {
		listed = print_variants(out, result);
	} else {
		ws_print_heading(out, result, result->runs[0]);
		fputc('\n', out);
		listed = print_run(out, result->runs[0]);
	}
	if (!listed)
		return WS_EXIT_OK;
	fputc('\n', out);
	ws_print_folded(out, 0, "%s %s %s",
			"The time waited is summed over threads. Readers and writers are CPUs.",
			"A transfer is false sharing if padding would have avoided it.",
			"Sharing is n/a for a line that was seldom written.");
	return WS_EXIT_OK;
}
