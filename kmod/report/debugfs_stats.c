// SPDX-License-Identifier: GPL-2.0
/*
 * The debugfs file "stats", which is for people. It has a table of the queues, a summary,
 * and then the run's other counters, latencies and events.
 */
#include "report/debugfs.h"
#include "report/derived.h"

#define WS_NAME_WIDTH 24
#define WS_CELL_WIDTH 14

static const u16 ws_queue_columns[] = {
	WS_COUNTER_INDEX(push),		 WS_COUNTER_INDEX(ext_push),
	WS_COUNTER_INDEX(pop),		 WS_COUNTER_INDEX(steal),
	WS_COUNTER_INDEX(steal_moved),	 WS_COUNTER_INDEX(stolen_from),
	WS_COUNTER_INDEX(steal_attempt), WS_COUNTER_INDEX(overflow_push),
};

/* The table of rounds and phases shows these core counters, and all of the run's other groups. */
static const u16 ws_core_rows[] = {
	WS_COUNTER_INDEX(pop),	     WS_COUNTER_INDEX(steal),	WS_COUNTER_INDEX(exec_ns),
	WS_COUNTER_INDEX(search_ns), WS_COUNTER_INDEX(idle_ns), WS_COUNTER_INDEX(block_ns),
};

static void ws_print_cell(struct ws_text *text, int width, u64 value)
{
	if (value == WS_UNKNOWN)
		ws_text_printf(text, " %*s", width, "n/a");
	else
		ws_text_printf(text, " %*llu", width, value);
}

static void ws_print_thousandths(struct ws_text *text, int width, u64 value)
{
	if (value == WS_UNKNOWN)
		ws_print_cell(text, width, value);
	else
		ws_text_printf(text, " %*llu.%03llu", max_t(int, width - 4, 0), value / 1000,
			       value % 1000);
}

/* A column is as wide as its total, which is its widest figure. A width of 0 leaves it out. */
static int ws_column_width(const struct ws_record *record, size_t counter)
{
	struct ws_text measure = ws_text_in(NULL, 0);

	if (counter == WS_COUNTER_INDEX(ext_push) && record->nr_rows == record->nr_workers)
		return 0;
	ws_print_cell(&measure, 0, ws_counter_get(&record->total, counter));
	return max_t(int, measure.length, strlen(ws_counter_table[counter].name) + 1);
}

/* Print one row of the table of queues, or its headings if @counters is NULL. */
static void ws_print_columns(const struct ws_record *record, const struct ws_counters *counters,
			     struct ws_text *text)
{
	for (size_t i = 0; i < ARRAY_SIZE(ws_queue_columns); i++) {
		size_t counter = ws_queue_columns[i];
		int width = ws_column_width(record, counter);

		if (width && counters)
			ws_print_cell(text, width, ws_counter_get(counters, counter));
		else if (width)
			ws_text_printf(text, " %*s", width, ws_counter_table[counter].name);
	}
	ws_text_printf(text, "\n");
}

static void ws_print_queues(const struct ws_record *record, struct ws_text *text)
{
	ws_text_printf(text, "queue  cpu");
	ws_print_columns(record, NULL, text);
	for (u32 i = 0; i < record->nr_rows; i++) {
		if (i < record->nr_workers)
			ws_text_printf(text, "%-5u", i);
		else
			ws_text_printf(text, "p%-4u", i - record->nr_workers);
		ws_text_printf(text, " %4d", (int)record->rows[i].place.cpu);
		ws_print_columns(record, &record->rows[i].counters, text);
	}
	ws_text_printf(text, "total    -");
	ws_print_columns(record, &record->total, text);
}

static void ws_print_label(struct ws_text *text, const char *name)
{
	ws_text_printf(text, "%-*s", WS_NAME_WIDTH, name);
}

static void ws_print_answers(const struct ws_record *record, struct ws_text *text)
{
	for (u32 i = 0; i < record->nr_answers; i++) {
		const struct ws_answer *answer = &record->answers[i];

		ws_print_label(text, answer->name);
		ws_print_cell(text, 0, answer->value);
		if (answer->expected != WS_UNKNOWN && answer->expected != answer->value)
			ws_text_printf(text, " (a whole round gives %llu)", answer->expected);
		ws_text_printf(text, "\n");
	}
}

static void ws_print_summary(const struct ws_record *record, struct ws_text *text)
{
	u64 tasks = ws_counters_tasks(&record->total);

	ws_text_printf(text, "\n%-*s ", WS_NAME_WIDTH, "workload");
	ws_shape_print(&record->config.workload, text);
	ws_text_printf(text, " on ");
	ws_param_print(&ws_params[WS_PARAM_deque], &record->config, text);
	ws_text_printf(text, "\n%-*s ", WS_NAME_WIDTH, "verdict");
	if (record->state == WS_STATE_DONE)
		ws_report_verdict(record->verdict, record->reason.text, text);
	else
		ws_text_printf(text, "none yet: %s\n", ws_state_name(record->state));
	ws_print_label(text, "rounds");
	ws_print_cell(text, 0, record->rounds);
	ws_text_printf(text, "\n%-*s", WS_NAME_WIDTH, "time, ms");
	ws_print_thousandths(text, 0, ws_scaled(record->elapsed_ns, 1, NSEC_PER_USEC));
	ws_text_printf(text, "\n%-*s", WS_NAME_WIDTH, "tasks a second");
	ws_print_cell(text, 0, ws_rounded(ws_per_second(tasks, record->elapsed_ns), 1));
	ws_text_printf(text, "\n%-*s", WS_NAME_WIDTH, "stolen, %");
	ws_print_thousandths(text, 0, ws_rounded(ws_stolen_share(&record->total), 100 * 1000));
	ws_text_printf(text, "\n");
	if (ws_record_serves(record)) {
		ws_print_label(text, "requests a second");
		ws_print_cell(text, 0, record->load.achieved);
		ws_text_printf(text, " of");
		ws_print_cell(text, 0, record->load.offered);
		ws_text_printf(text, " offered\n");
	}
	ws_print_answers(record, text);
	if (record->total.push == WS_UNKNOWN)
		ws_text_printf(text, "n/a: counters=off\n");
	ws_for_each_caveat(caveat, ws_record_caveats(record))
		ws_text_printf(text, "%-*s %s\n", WS_NAME_WIDTH, ws_caveats[caveat].name,
			       ws_caveats[caveat].meaning);
}

static bool ws_has_last_round(const struct ws_record *record)
{
	return record->state == WS_STATE_DONE && record->rounds > 1;
}

/* A single phase is the same as the total. */
static u32 ws_phases_shown(const struct ws_record *record)
{
	return record->state == WS_STATE_DONE && record->nr_phases > 1 ? record->nr_phases : 0;
}

static void ws_print_counter_row(const struct ws_record *record, size_t counter,
				 struct ws_text *text)
{
	ws_print_label(text, ws_counter_table[counter].name);
	ws_print_cell(text, WS_CELL_WIDTH, ws_counter_get(&record->total, counter));
	if (ws_has_last_round(record))
		ws_print_cell(text, WS_CELL_WIDTH, ws_counter_get(&record->last_round, counter));
	for (u32 i = 0; i < ws_phases_shown(record); i++)
		ws_print_cell(text, WS_CELL_WIDTH,
			      ws_counter_get(&record->phases[i].counters, counter));
	ws_text_printf(text, "\n");
}

static void ws_print_counter_table(const struct ws_record *record, struct ws_text *text)
{
	u32 groups = record->groups & ~BIT(WS_GROUP_CORE), i;

	ws_text_printf(text, "\n%-*s %*s", WS_NAME_WIDTH, "counter", WS_CELL_WIDTH, "all rounds");
	if (ws_has_last_round(record))
		ws_text_printf(text, " %*s", WS_CELL_WIDTH, "last round");
	for (i = 0; i < ws_phases_shown(record); i++)
		ws_text_printf(text, " %*s", WS_CELL_WIDTH, record->phases[i].name);
	ws_text_printf(text, "\n");

	if (ws_phases_shown(record)) {
		ws_print_label(text, "elapsed_ns");
		ws_print_cell(text, WS_CELL_WIDTH, record->elapsed_ns);
		if (ws_has_last_round(record))
			ws_text_printf(text, " %*s", WS_CELL_WIDTH, "-");
		for (i = 0; i < record->nr_phases; i++)
			ws_print_cell(text, WS_CELL_WIDTH, record->phases[i].elapsed_ns);
		ws_text_printf(text, "\n");
	}
	for (i = 0; i < ARRAY_SIZE(ws_core_rows); i++)
		ws_print_counter_row(record, ws_core_rows[i], text);
	for (i = 0; i < WS_NR_COUNTERS; i++) {
		if (groups & BIT(ws_counter_table[i].group))
			ws_print_counter_row(record, i, text);
	}
}

/* Start a table with a blank line, then @name above the labels and @over above the cells. */
static void ws_print_headings(struct ws_text *text, const char *name, const char *const *over,
			      u32 count)
{
	ws_text_printf(text, "\n%-*s", WS_NAME_WIDTH, name);
	for (u32 i = 0; i < count; i++)
		ws_text_printf(text, " %*s", WS_CELL_WIDTH, over[i]);
	ws_text_printf(text, "\n");
}

static void ws_print_percentiles(const char *name, const struct ws_percentiles *percentiles,
				 struct ws_text *text)
{
	if (!percentiles->samples)
		return;
	ws_print_label(text, name);
	ws_print_cell(text, WS_CELL_WIDTH, percentiles->samples);
	ws_print_cell(text, WS_CELL_WIDTH, percentiles->p50_ns);
	ws_print_cell(text, WS_CELL_WIDTH, percentiles->p99_ns);
	ws_print_cell(text, WS_CELL_WIDTH, percentiles->p999_ns);
	ws_print_cell(text, WS_CELL_WIDTH, percentiles->max_ns);
	ws_text_printf(text, "\n");
}

static void ws_print_latencies(const struct ws_record *record, struct ws_text *text)
{
	static const char *const headings[] = { "samples", "p50_ns", "p99_ns", "p999_ns",
						"max_ns" };

	if (record->wait.samples || record->late.samples || record->overshoot.samples)
		ws_print_headings(text, "", headings, ARRAY_SIZE(headings));
	ws_for_each_latency(kind)
		ws_print_percentiles(ws_latency_labels[kind].name, &record->latency[kind], text);
	ws_print_percentiles("overshoot", &record->overshoot, text);
}

static void ws_print_events(const struct ws_record *record, struct ws_text *text)
{
	static const char *const headings[] = { "count", "per task", "enabled_ns", "running_ns" };
	u64 tasks = ws_counters_tasks(&record->total);

	if (record->config.events.count)
		ws_print_headings(text, "event", headings, ARRAY_SIZE(headings));
	for (u32 i = 0; i < record->config.events.count; i++) {
		const struct ws_reading *reading = &record->events[i];
		const char *problem = ws_reading_problem(reading);
		const bool multiplexed = ws_reading_multiplexed(reading);
		const u64 each = ws_rounded(ws_event_over_tasks(record, i, tasks), 1000);

		ws_print_label(text, record->config.events.event[i].name);
		if (problem) {
			ws_text_printf(text, " %*s (%s)\n", WS_CELL_WIDTH, "n/a", problem);
			continue;
		}
		ws_print_cell(text, WS_CELL_WIDTH, reading->value);
		ws_print_thousandths(text, WS_CELL_WIDTH, each);
		ws_print_cell(text, WS_CELL_WIDTH, reading->enabled_ns);
		ws_print_cell(text, WS_CELL_WIDTH, reading->running_ns);
		ws_text_printf(text, "%s\n", multiplexed ? " multiplexed" : "");
	}
}

void ws_report_stats(const struct ws_record *record, struct ws_text *text)
{
	if (!record) {
		ws_text_printf(text,
			       "Nothing has run. Write start to /sys/module/wsbench/control.\n");
		return;
	}
	ws_print_queues(record, text);
	ws_print_summary(record, text);
	ws_print_counter_table(record, text);
	ws_print_latencies(record, text);
	ws_print_events(record, text);
}
