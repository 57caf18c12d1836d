// SPDX-License-Identifier: GPL-2.0
/* The perf events of a run: totals, figures per task, and notes on how far to trust them. */
#include "view/events.h"
#include "report/derived.h"
#include "view/caveats.h"
#include "view/number.h"
#include "view/table.h"
#include "view/view.h"

/* This many events fit across the page: a count takes up to 17 columns, and a name up to 25. */
#define EVENTS_ACROSS 3

double ws_event_per_task(const struct ws_outcome *run, u32 event)
{
	const struct ws_fraction each = ws_event_over_tasks(run->record, event, run->tasks);

	return run->event_problems[event] ? NAN : ws_real(each.part) * ws_ratio(1, each.whole);
}

static void estimate_cell(struct ws_table *table, const struct ws_reading *reading, double value)
{
	if (ws_reading_multiplexed(reading))
		ws_table_cell(table, "~%s", ws_format_scaled(value).text);
	else
		ws_table_count(table, isnan(value) ? WS_UNKNOWN : reading->value);
}

static void note_cell(struct ws_table *table, const struct ws_outcome *run, u32 event)
{
	const struct ws_reading *reading = &run->record->events[event];
	const char *problem = run->event_problems[event];
	const char *name = run->record->config.events.event[event].name;
	const char *mode = reading->user_only ? "user mode only" : "";

	if (problem)
		ws_table_cell(table, "%s", problem);
	else if (ws_reading_multiplexed(reading))
		ws_table_cell(table, "multiplexed: scaled up from %.1f%%%s%s",
			      floor(1000 * ws_ratio(reading->running_ns, reading->enabled_ns)) / 10,
			      *mode ? "; " : "", mode);
	else if (strstr(name, "-clock"))
		ws_table_cell(table, "nanoseconds%s", ws_time_tag(run).text);
	else
		ws_table_cell(table, "%s", mode);
}

static void print_totals(FILE *out, const struct ws_outcome *run)
{
	const struct ws_record *record = run->record;
	struct ws_table *table = ws_table_new(WS_PLAIN);
	double total;
	u32 i;

	ws_table_column(table, "event", WS_LEFT);
	ws_table_column(table, "total", WS_RIGHT);
	ws_table_column(table, "per task", WS_RIGHT);
	ws_table_column(table, "", WS_LEFT);
	for (i = 0; i < record->config.events.count; i++) {
		total = run->event_problems[i] ? NAN : ws_real(ws_scaled_event(record, i));
		ws_table_row(table);
		ws_table_cell(table, "%s", record->config.events.event[i].name);
		estimate_cell(table, &record->events[i], total);
		ws_table_cell(table, "%s", ws_format_scaled(ws_event_per_task(run, i)).text);
		note_cell(table, run, i);
	}
	fputc('\n', out);
	ws_table_finish(table, out);
}

static void print_threads(FILE *out, const struct ws_record *record, const u32 *events, u32 count)
{
	struct ws_table *table = ws_table_new(WS_PLAIN);
	const struct ws_reading *reading;
	u32 row, i;

	ws_table_column(table, "thread", WS_RIGHT);
	for (i = 0; i < count; i++)
		ws_table_column(table, record->config.events.event[events[i]].name, WS_RIGHT);
	for (row = 0; row < record->nr_rows; row++) {
		ws_table_row(table);
		ws_table_cell(table, "%u", row);
		for (i = 0; i < count; i++) {
			reading = &record->rows[row].events[events[i]];
			estimate_cell(table, reading, ws_real(ws_scaled_reading(reading)));
		}
	}
	fputc('\n', out);
	ws_table_finish(table, out);
}

/* On a hybrid CPU, an event may count on some cores and have no total. */
static bool counted_anywhere(const struct ws_record *record, u32 event)
{
	u32 row;

	for (row = 0; row < record->nr_rows; row++)
		if (!ws_reading_problem(&record->rows[row].events[event]))
			return true;
	return false;
}

void ws_print_events(FILE *out, const struct ws_outcome *run)
{
	const struct ws_record *record = run->record;
	u32 counted[WS_MAX_EVENTS], count = 0, i;

	if (!record->config.events.count)
		return;
	print_totals(out, run);
	for (i = 0; i < record->config.events.count; i++)
		if (record->nr_rows > 1 && counted_anywhere(record, i))
			counted[count++] = i;
	for (i = 0; i < count; i += EVENTS_ACROSS)
		print_threads(out, record, counted + i, min_t(u32, count - i, EVENTS_ACROSS));
}
