// SPDX-License-Identifier: GPL-2.0
/* The debugfs files that scripts read. Most have a name and a value on each line. */
#include "report/debugfs.h"
#include "report/derived.h"

static void ws_print_figure(struct ws_text *text, const char *name, const char *suffix, u64 value)
{
	if (value == WS_UNKNOWN)
		ws_text_printf(text, "%s%s n/a\n", name, suffix);
	else
		ws_text_printf(text, "%s%s %llu\n", name, suffix, value);
}

void ws_report_counters(const struct ws_counters *counters, u32 groups, struct ws_text *text)
{
	for (size_t i = 0; i < WS_NR_COUNTERS; i++) {
		if (ws_counter_reported(groups, i))
			ws_print_figure(text, ws_counter_table[i].name, "",
					ws_counter_get(counters, i));
	}
}

static void ws_print_readings(const struct ws_events *events, const struct ws_reading *readings,
			      struct ws_text *text)
{
	for (u32 i = 0; i < events->count; i++) {
		const char *problem = ws_reading_problem(&readings[i]);
		const char *name = events->event[i].name;

		if (problem) {
			ws_text_printf(text, "%s n/a (%s)\n", name, problem);
			continue;
		}
		ws_print_figure(text, name, "", readings[i].value);
		ws_print_figure(text, name, ".enabled_ns", readings[i].enabled_ns);
		ws_print_figure(text, name, ".running_ns", readings[i].running_ns);
	}
}

void ws_report_row(const struct ws_row *row, u32 groups, const struct ws_events *events,
		   struct ws_text *text)
{
	ws_report_counters(&row->counters, groups, text);
	ws_print_readings(events, row->events, text);
}

static void ws_print_percentiles(const char *name, const struct ws_percentiles *percentiles,
				 struct ws_text *text)
{
	if (!percentiles->samples)
		return;
	ws_print_figure(text, name, ".samples", percentiles->samples);
	ws_print_figure(text, name, ".p50_ns", percentiles->p50_ns);
	ws_print_figure(text, name, ".p99_ns", percentiles->p99_ns);
	ws_print_figure(text, name, ".p999_ns", percentiles->p999_ns);
	ws_print_figure(text, name, ".max_ns", percentiles->max_ns);
}

void ws_report_status(const struct ws_status *status, const struct ws_record *record,
		      struct ws_text *text)
{
	ws_text_printf(text, "state %s\nrun %llu\nverdict %s\n", ws_state_name(status->state),
		       status->run, ws_verdict_name(status->verdict));
	if (status->reason && *status->reason)
		ws_text_printf(text, "reason %s\n", status->reason);
	if (status->error && *status->error)
		ws_text_printf(text, "error %s\n", status->error);
	if (!record)
		return;

	ws_print_figure(text, "rounds", "", record->rounds);
	ws_print_figure(text, "elapsed_ns", "", record->elapsed_ns);
	ws_print_figure(text, "tasks", "", ws_counters_tasks(&record->total));
	for (u32 i = 0; i < record->nr_answers; i++)
		ws_print_figure(text, "answer.", record->answers[i].name, record->answers[i].value);
	if (ws_record_serves(record)) {
		ws_print_figure(text, "load", ".offered_per_s", record->load.offered);
		ws_print_figure(text, "load", ".achieved_per_s", record->load.achieved);
	}
	ws_for_each_latency(kind)
		ws_print_percentiles(ws_latency_labels[kind].name, &record->latency[kind], text);
	ws_print_percentiles("overshoot", &record->overshoot, text);
	ws_print_readings(&record->config.events, record->events, text);
	ws_for_each_caveat(caveat, ws_record_caveats(record))
		ws_text_printf(text, "caveat.%s 1\n", ws_caveats[caveat].name);
}

void ws_report_verdict(enum ws_verdict verdict, const char *reason, struct ws_text *text)
{
	if (verdict == WS_VERDICT_NONE)
		ws_text_printf(text, "%s\n", ws_state_name(WS_STATE_IDLE));
	else if (verdict == WS_VERDICT_OK)
		ws_text_printf(text, "%s\n", ws_verdict_name(verdict));
	else
		ws_text_printf(text, "%s: %s\n", ws_verdict_name(verdict), reason);
}

void ws_report_threads(const struct ws_record *record, struct ws_text *text)
{
	for (u32 i = 0; record && i < record->nr_rows; i++) {
		const struct ws_row *row = &record->rows[i];

		ws_text_printf(text, "%s %u tid %d cpu %d\n", ws_role_name(row->role),
			       i < record->nr_workers ? i : i - record->nr_workers, row->tid,
			       (int)row->place.cpu);
	}
}

void ws_report_region(const struct ws_region *region, struct ws_text *text)
{
	ws_text_printf(text, "0x%llx %llu ", region->address, region->size);
	if (region->queue < 0)
		ws_text_printf(text, "-");
	else
		ws_text_printf(text, "%d", region->queue);
	ws_text_printf(text, " %s %s\n", region->name, region->writer);
}
