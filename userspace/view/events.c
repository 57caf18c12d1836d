// SPDX-License-Identifier: GPL-2.0
/* The perf events of a run: totals, figures per task, and notes on how far to trust them. */
#include "view/view.h"

/* This many events fit across the page: a count takes up to 17 columns, and a name up to 25. */
#define EVENTS_ACROSS 3

double ws_event_per_task(const struct ws_outcome *run, u32 event)
{
	const struct ws_fraction each = ws_event_over_tasks(run->record, event, run->tasks);

	return run->event_problems[event] ? NAN : ws_real(each.part) * ws_ratio(1, each.whole);
}

static const char *estimate(const struct ws_reading *reading, double value)
{
	if (ws_reading_multiplexed(reading))
		return ws_phrase("~%s", ws_format_scaled(value));
	return ws_format_count(isnan(value) ? WS_UNKNOWN : reading->value);
}

static const char *note(const struct ws_outcome *run, u32 event, const char *name)
{
	const struct ws_reading *reading = &run->record->events[event];
	const double running = ws_ratio(reading->running_ns, reading->enabled_ns);
	const char *mode = reading->user_only ? "user mode only" : "";

	if (run->event_problems[event])
		return run->event_problems[event];
	if (ws_reading_multiplexed(reading))
		return ws_phrase("multiplexed: scaled up from %.1f%%%s%s",
				 floor(1000 * running) / 10, *mode ? "; " : "", mode);
	return strstr(name, "-clock") ? ws_phrase("nanoseconds%s", ws_time_tag(run)) : mode;
}

static void print_totals(FILE *out, const struct ws_outcome *run)
{
	const struct ws_record *record = run->record;
	struct ws_table *table = ws_table_with(WS_PLAIN, "event", ">total", ">per task", "");

	for (u32 i = 0; i < record->config.events.count; i++) {
		const double total = run->event_problems[i] ? NAN :
							      ws_real(ws_scaled_event(record, i));
		const char *name = record->config.events.event[i].name;

		ws_table_cells(table, name, estimate(&record->events[i], total),
			       ws_format_scaled(ws_event_per_task(run, i)), note(run, i, name));
	}
	fputc('\n', out);
	ws_table_finish(table, out);
}

static void print_threads(FILE *out, const struct ws_record *record, const u32 *events, u32 count)
{
	struct ws_table *table = ws_table_with(WS_PLAIN, ">thread");
	const struct ws_reading *reading;

	for (u32 i = 0; i < count; i++)
		ws_table_column(table, record->config.events.event[events[i]].name, WS_RIGHT);
	for (u32 row = 0; row < record->nr_rows; row++) {
		ws_table_cell(table, "%u", row);
		for (u32 i = 0; i < count; i++) {
			reading = &record->rows[row].events[events[i]];
			ws_table_cells(table,
				       estimate(reading, ws_real(ws_scaled_reading(reading))));
		}
	}
	fputc('\n', out);
	ws_table_finish(table, out);
}

/* On a hybrid CPU, an event may count on some cores and have no total. */
static bool counted_anywhere(const struct ws_record *record, u32 event)
{
	for (u32 row = 0; row < record->nr_rows; row++)
		if (!ws_reading_problem(&record->rows[row].events[event]))
			return true;
	return false;
}

void ws_print_events(FILE *out, const struct ws_outcome *run)
{
	const struct ws_record *record = run->record;
	u32 counted[WS_MAX_EVENTS], count = 0;

	if (!record->config.events.count)
		return;
	print_totals(out, run);
	for (u32 i = 0; i < record->config.events.count; i++)
		if (record->nr_rows > 1 && counted_anywhere(record, i))
			counted[count++] = i;
	for (u32 i = 0; i < count; i += EVENTS_ACROSS)
		print_threads(out, record, counted + i, min_t(u32, count - i, EVENTS_ACROSS));
}
