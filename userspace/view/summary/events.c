// SPDX-License-Identifier: GPL-2.0
/* The events of many runs: a table of each variant's median for one task. */
#include "view/summary/report.h"
#include "view/view.h"

/* The event's number in @run, or -1. */
static int find_event(const struct ws_outcome *run, const char *name)
{
	const struct ws_events *events = &run->record->config.events;

	for (u32 i = 0; i < events->count; i++)
		if (!strcmp(events->event[i].name, name))
			return (int)i;
	return -1;
}

/* The median is n/a unless every run counted the event. */
static const char *median_of(const struct ws_variant *variant, const char *name)
{
	double *values __free(free) = ws_need(calloc(variant->nr_runs, sizeof(*values)));
	bool scaled = false;
	size_t count = 0;

	if (find_event(variant->runs[0], name) < 0)
		return "-";
	for (; count < variant->nr_runs; count++) {
		const struct ws_outcome *run = variant->runs[count];
		int event = find_event(run, name);

		values[count] = event < 0 ? NAN : ws_event_per_task(run, event);
		if (variant->bad || isnan(values[count]))
			return "n/a";
		scaled |= ws_reading_multiplexed(&run->record->events[event]);
	}
	return ws_phrase("%s%s", scaled ? "~" : "",
			 ws_format_scaled(ws_median(ws_sample_sort(values, count))));
}

static const char *figures(const struct ws_pair *pair, const struct ws_column *column)
{
	const char *after = median_of(pair->after, column->title);

	return column->both ? ws_phrase("%s -> %s", median_of(pair->before, column->title), after) :
			      after;
}

/* Add each event of @variant to @notes, with a warning about its count or else null. */
static void gather(json_t *notes, const struct ws_variant *variant)
{
	for (size_t i = 0; i < variant->nr_runs; i++) {
		const struct ws_outcome *run = variant->runs[i];
		const struct ws_record *record = run->record;

		for (u32 event = 0; event < record->config.events.count; event++) {
			const char *name = record->config.events.event[event].name;
			const char *note = run->event_problems[event];

			if (!note && ws_reading_multiplexed(&record->events[event]))
				note = "~ is multiplexed, and scaled up";
			if (!note && record->events[event].user_only)
				note = "user mode only";
			if (!ws_json_string(notes, name))
				ws_json_set(notes, name, note ? json_string(note) : json_null());
		}
	}
}

void ws_report_events(const struct ws_report *report, const struct ws_pairs *pairs)
{
	json_auto_t *notes = ws_need(json_object());
	struct ws_column *columns __free(free) = NULL;
	size_t count = 0;

	ws_for_each_pair(pair, pairs) {
		gather(notes, pair->after);
		if (report->both)
			gather(notes, pair->before);
	}
	columns = ws_need(calloc(json_object_size(notes) + 1, sizeof(*columns)));
	ws_for_each_key(name, notes)
		columns[count++] = (struct ws_column){ name, NULL, figures, .both = report->both };
	if (count) {
		ws_report_gap(report);
		ws_report_line(report, "Events for each task, as medians:");
		ws_report_table(report, pairs, columns, count);
	}
	ws_for_each_key(name, notes)
		if (ws_json_string(notes, name))
			ws_report_line(report, "%s: %s", name, ws_json_string(notes, name));
}
