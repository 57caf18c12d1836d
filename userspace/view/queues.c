// SPDX-License-Identifier: GPL-2.0
/* The body of a run's table: a row for each queue, then the totals that explain them. */
#include "view/view.h"

/* The five counts get the width that the other columns and the gaps leave on the page. */
#define COUNTS_WIDTH 55

static const struct {
	const char *title;
	size_t counter;
} counts[] = {
	{ "push", WS_COUNTER_INDEX(push) },
	{ "pop", WS_COUNTER_INDEX(pop) },
	{ "steal", WS_COUNTER_INDEX(steal) },
	{ "moved", WS_COUNTER_INDEX(steal_moved) },
	{ "overflow", WS_COUNTER_INDEX(overflow_push) },
};

/* Whether the counts fit the page without rounding. The totals are the longest figures. */
static bool fits_exactly(const struct ws_counters *total)
{
	size_t width = 0;

	for (size_t i = 0; i < ARRAY_SIZE(counts); i++)
		width += max_t(size_t,
			       strlen(ws_format_count(ws_counter_get(total, counts[i].counter))),
			       strlen(counts[i].title));
	return width <= COUNTS_WIDTH;
}

static const char *share_of_time(const struct ws_counters *counters, u64 ns)
{
	return ws_format_share(ws_quotient(ws_time_share(counters, ns)));
}

static void add_figures(struct ws_table *table, const struct ws_counters *counters, bool exact)
{
	for (size_t i = 0; i < ARRAY_SIZE(counts); i++) {
		const u64 count = ws_counter_get(counters, counts[i].counter);

		ws_table_cells(table,
			       exact ? ws_format_count(count) : ws_format_scaled(ws_real(count)));
	}
	ws_table_cells(table, share_of_time(counters, counters->exec_ns),
		       share_of_time(counters, counters->search_ns),
		       share_of_time(counters, counters->idle_ns));
}

void ws_print_queues(FILE *out, const struct ws_outcome *run)
{
	const struct ws_record *record = run->record;
	struct ws_table *table = ws_table_with(WS_PLAIN, ">queue", ">cpu");
	bool exact = fits_exactly(&record->total);
	struct ws_counters workers;

	for (size_t i = 0; i < ARRAY_SIZE(counts); i++)
		ws_table_column(table, counts[i].title, WS_RIGHT);
	ws_table_column(table, "exec", WS_RIGHT);
	ws_table_column(table, "search", WS_RIGHT);
	ws_table_column(table, "idle", WS_RIGHT);

	ws_counters_clear(&workers);
	for (u32 i = 0; i < record->nr_workers; i++) {
		ws_table_cell(table, "%u", i);
		ws_table_cell(table, "%u", record->rows[i].place.cpu);
		add_figures(table, &record->rows[i].counters, exact);
		ws_counters_add_thread(&workers, &record->rows[i].counters);
	}
	ws_table_cells(table, "total", "");
	add_figures(table, &workers, exact);
	fputc('\n', out);
	ws_table_finish(table, out);
}

static bool happened(u64 count)
{
	return count && count != WS_UNKNOWN;
}

void ws_print_totals(FILE *out, const struct ws_outcome *run)
{
	const struct ws_counters *total = &run->record->total;
	const char *tag = ws_time_tag(run);

	fputc('\n', out);
	if (total->steal_attempt != WS_UNKNOWN)
		ws_print_field(out, "steals", "%s attempts: %s won, %s empty, %s contended",
			       ws_format_count(total->steal_attempt), ws_format_count(total->steal),
			       ws_format_count(total->steal_empty),
			       ws_format_count(total->steal_contended));
	if (happened(total->rescue))
		ws_print_field(out, "rescues", "%s", ws_format_count(total->rescue));
	if (happened(total->overflow_push))
		ws_print_field(out, "overflow",
			       "longest list %s; %s run in place, %s poured back, %s stolen",
			       ws_format_count(total->overflow_max),
			       ws_format_count(total->overflow_pop),
			       ws_format_count(total->overflow_refill),
			       ws_format_count(total->overflow_steal));
	if (happened(total->hidden_idle_ns))
		ws_print_field(out, "hidden",
			       "%s%s of searching and idling while work was out of reach",
			       ws_format_ns(total->hidden_idle_ns), tag);
	if (happened(total->restrained_ns))
		ws_print_field(out, "restraint",
			       "%s%s of searching and idling while it held thieves back",
			       ws_format_ns(total->restrained_ns), tag);
	if (happened(total->lock_wait_ns))
		ws_print_field(out, "locks", "%s%s of waiting for them, which counts as blocked",
			       ws_format_ns(total->lock_wait_ns), tag);
	if (happened(total->left))
		ws_print_field(out, "left", "%s tasks were still queued",
			       ws_format_count(total->left));
	ws_print_field(out, "blocked", "%s%s; preemptions %s", ws_format_ns(total->block_ns), tag,
		       ws_format_count(total->preemptions));
	if (total->cpu_ns == WS_UNKNOWN)
		ws_print_field(out, "n/a", "%s", ws_outcome_why_unknown(run, "cpu_ns"));
}

static void print_group(FILE *out, const struct ws_counters *total, enum ws_group group,
			const char *title)
{
	struct ws_table *table = ws_table_with(WS_PLAIN, title, ">total", "");

	for (size_t i = 0; i < WS_NR_COUNTERS; i++) {
		const struct ws_counter *counter = &ws_counter_table[i];
		bool external = group == WS_GROUP_PUSH && !strcmp(counter->name, "ext_push");

		if (counter->group != group && !external)
			continue;
		ws_table_cells(table, counter->name, ws_format_count(ws_counter_get(total, i)),
			       counter->meaning);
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
