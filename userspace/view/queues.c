// SPDX-License-Identifier: GPL-2.0
/* The body of a run's table: a row for each queue, then the totals that explain them. */
#include "view/caveats.h"
#include "view/number.h"
#include "view/table.h"
#include "view/view.h"

/* The five counts get the width that the other columns and the gaps leave on the page. */
#define NR_COUNTS 5
#define COUNTS_WIDTH 55

static void list_counts(const struct ws_counters *counters, u64 counts[NR_COUNTS])
{
	counts[0] = counters->push;
	counts[1] = counters->pop;
	counts[2] = counters->steal;
	counts[3] = counters->steal_moved;
	counts[4] = counters->overflow_push;
}

static const char *const count_titles[NR_COUNTS] = { "push", "pop", "steal", "moved", "overflow" };

/* Whether the counts fit the page without rounding. The totals are the longest figures. */
static bool fits_exactly(const struct ws_counters *total)
{
	u64 counts[NR_COUNTS];
	size_t width = 0;

	list_counts(total, counts);
	for (int i = 0; i < NR_COUNTS; i++)
		width += max_t(size_t, strlen(ws_format_count(counts[i]).text),
			       strlen(count_titles[i]));
	return width <= COUNTS_WIDTH;
}

static struct ws_figure share_of_time(const struct ws_counters *counters, u64 ns)
{
	return ws_format_share(ws_quotient(ws_time_share(counters, ns)));
}

static void add_figures(struct ws_table *table, const struct ws_counters *counters, bool exact)
{
	u64 counts[NR_COUNTS];

	list_counts(counters, counts);
	for (int i = 0; i < NR_COUNTS; i++)
		ws_table_cell(table, "%s",
			      exact ? ws_format_count(counts[i]).text :
				      ws_format_scaled(ws_real(counts[i])).text);
	ws_table_cell(table, "%s", share_of_time(counters, counters->exec_ns).text);
	ws_table_cell(table, "%s", share_of_time(counters, counters->search_ns).text);
	ws_table_cell(table, "%s", share_of_time(counters, counters->idle_ns).text);
}

static void print_rows(FILE *out, const struct ws_record *record)
{
	struct ws_table *table = ws_table_new(WS_PLAIN);
	bool exact = fits_exactly(&record->total);
	struct ws_counters workers;

	ws_table_column(table, "queue", WS_RIGHT);
	ws_table_column(table, "cpu", WS_RIGHT);
	for (int i = 0; i < NR_COUNTS; i++)
		ws_table_column(table, count_titles[i], WS_RIGHT);
	ws_table_column(table, "exec", WS_RIGHT);
	ws_table_column(table, "search", WS_RIGHT);
	ws_table_column(table, "idle", WS_RIGHT);

	ws_counters_clear(&workers);
	for (u32 i = 0; i < record->nr_workers; i++) {
		ws_table_row(table);
		ws_table_cell(table, "%u", i);
		ws_table_cell(table, "%u", record->rows[i].place.cpu);
		add_figures(table, &record->rows[i].counters, exact);
		ws_counters_add_thread(&workers, &record->rows[i].counters);
	}
	ws_table_row(table);
	ws_table_cell(table, "total");
	ws_table_cell(table, "%s", "");
	add_figures(table, &workers, exact);
	ws_table_finish(table, out);
}

static bool happened(u64 count)
{
	return count && count != WS_UNKNOWN;
}

static void print_totals(FILE *out, const struct ws_outcome *run)
{
	const struct ws_counters *total = &run->record->total;
	const struct ws_caveat_tag tag = ws_time_tag(run);

	if (total->steal_attempt != WS_UNKNOWN)
		ws_print_field(out, "steals", "%s attempts: %s won, %s empty, %s contended",
			       ws_format_count(total->steal_attempt).text,
			       ws_format_count(total->steal).text,
			       ws_format_count(total->steal_empty).text,
			       ws_format_count(total->steal_contended).text);
	if (happened(total->rescue))
		ws_print_field(out, "rescues", "%s", ws_format_count(total->rescue).text);
	if (happened(total->overflow_push))
		ws_print_field(out, "overflow",
			       "longest list %s; %s run in place, %s poured back, %s stolen",
			       ws_format_count(total->overflow_max).text,
			       ws_format_count(total->overflow_pop).text,
			       ws_format_count(total->overflow_refill).text,
			       ws_format_count(total->overflow_steal).text);
	if (happened(total->hidden_idle_ns))
		ws_print_field(out, "hidden",
			       "%s%s of searching and idling while work was out of reach",
			       ws_format_time(ws_real(total->hidden_idle_ns)).text, tag.text);
	if (happened(total->restrained_ns))
		ws_print_field(out, "restraint",
			       "%s%s of searching and idling while it held thieves back",
			       ws_format_time(ws_real(total->restrained_ns)).text, tag.text);
	if (happened(total->lock_wait_ns))
		ws_print_field(out, "locks", "%s%s of waiting for them, which counts as blocked",
			       ws_format_time(ws_real(total->lock_wait_ns)).text, tag.text);
	if (happened(total->left))
		ws_print_field(out, "left", "%s tasks were still queued",
			       ws_format_count(total->left).text);
	ws_print_field(out, "blocked", "%s%s; preemptions %s",
		       ws_format_time(ws_real(total->block_ns)).text, tag.text,
		       ws_format_count(total->preemptions).text);
	if (total->cpu_ns == WS_UNKNOWN)
		ws_print_field(out, "n/a", "%s", ws_outcome_why_unknown(run, "cpu_ns"));
}

void ws_print_queues(FILE *out, const struct ws_outcome *run)
{
	fputc('\n', out);
	print_rows(out, run->record);
	fputc('\n', out);
	print_totals(out, run);
}

static void print_group(FILE *out, const struct ws_counters *total, enum ws_group group,
			const char *title)
{
	struct ws_table *table = ws_table_new(WS_PLAIN);

	ws_table_column(table, title, WS_LEFT);
	ws_table_column(table, "total", WS_RIGHT);
	ws_table_column(table, "", WS_LEFT);
	for (size_t i = 0; i < WS_NR_COUNTERS; i++) {
		const struct ws_counter *counter = &ws_counter_table[i];
		bool external = group == WS_GROUP_PUSH && !strcmp(counter->name, "ext_push");

		if (counter->group != group && !external)
			continue;
		ws_table_row(table);
		ws_table_cell(table, "%s", counter->name);
		ws_table_count(table, ws_counter_get(total, i));
		ws_table_cell(table, "%s", counter->meaning);
	}
	fputc('\n', out);
	ws_table_finish(table, out);
}

void ws_print_groups(FILE *out, const struct ws_outcome *run)
{
	/* The collector's groups have sections of their own. */
	static const char *const titles[WS_NR_GROUPS] = {
		[WS_GROUP_CHUNK] = "array chunks",
		[WS_GROUP_PUSH] = "pushes",
		[WS_GROUP_PACKET] = "work packets",
	};

	for (int group = 0; group < WS_NR_GROUPS; group++)
		if (titles[group] && ws_outcome_has(run, group) && run->tasks != WS_UNKNOWN)
			print_group(out, &run->record->total, group, titles[group]);
}
