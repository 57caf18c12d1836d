// SPDX-License-Identifier: GPL-2.0
/* The last lines of a sweep over workers: for each series, how many workers are enough. */
#include "view/summary/report.h"

/* More series than this get a row of a table each, in place of a sentence. */
#define MOST_SENTENCES 4

struct series {
	const struct ws_variant *last;
	struct ws_scaling scaling;
	const char *obstacle;
};

/* Each reason to doubt what a series shows. */
static char *list_doubts(const struct ws_scaling *scaling)
{
	char *doubts = ws_caveat_names(scaling->caveats, ", ");

	if (scaling->disturbed)
		ws_append(&doubts, ", ", "disturbed");
	if (!scaling->latest)
		ws_append(&doubts, ", ", "untested");
	return doubts;
}

static const char *conclude(const struct ws_scaling *scaling)
{
	const double percent = 100 * WS_WORTHWHILE_GAIN;
	char *text;

	if (scaling->knee == scaling->most)
		text = ws_sprintf("still gaining at %u workers, the most that were timed.",
				  scaling->most);
	else
		text = ws_sprintf("past %u worker%s, more gain under %.0f%% (up to %u).",
				  scaling->knee, ws_plural(scaling->knee), percent, scaling->most);
	if (scaling->slowdown >= 1 + WS_WORTHWHILE_GAIN)
		ws_append(&text, " ", "%u take %.2f times as long as %u.", scaling->most,
			  scaling->slowdown, scaling->knee);
	if (scaling->earliest < scaling->latest)
		ws_append(&text, " ",
			  "Within the noise, the gains may end anywhere from %u to %u%s.",
			  scaling->earliest, scaling->latest,
			  scaling->latest == scaling->most ? " or beyond" : "");
	if (scaling->crowded)
		ws_append(&text, " ", "From %u on, threads shared CPUs.", scaling->crowded);
	if (scaling->untimed)
		ws_append(&text, " ", "This leaves out %u variant%s without a time.",
			  scaling->untimed, ws_plural(scaling->untimed));
	return ws_keep(text);
}

/* Why the times of this series say nothing about its workers, or NULL if they do. */
static const char *obstacle(const struct ws_variant *last, const struct ws_scaling *scaling)
{
	if (scaling->caveats & BIT(WS_CAVEAT_EMULATED))
		return "emulated times cannot show what more workers gain.";
	if (scaling->caveats & BIT(WS_CAVEAT_UNACCOUNTED))
		return "a part of the heap cannot show how many workers the whole of it can use.";
	if (ws_record_serves(last->runs[0]->record))
		return "the schedule of requests sets the time, so compare the latencies.";
	return NULL;
}

/* The sentence also stands for @others series, which have the same obstacle. */
static void print_sentence(const struct ws_report *report, const struct series *series,
			   json_t *axes, size_t others)
{
	const char *label = ws_variant_label(series->last, axes);
	const char *doubts = ws_keep(list_doubts(&series->scaling));

	ws_report_line(report, "Scaling%s%s%s%s: %s", *label ? " with " : "", label,
		       *doubts ? ws_phrase(" (%s)", doubts) : "",
		       others ? ws_phrase(" and %zu more", others) : "",
		       series->obstacle ?: conclude(&series->scaling));
}

static const char *format_workers(const struct ws_scaling *scaling, u32 workers)
{
	return ws_phrase("%u%s", workers, workers == scaling->most ? "+" : "");
}

static void add_row(struct ws_table *table, const struct series *series, json_t *axes)
{
	const struct ws_scaling *scaling = &series->scaling;
	char *notes __free(free) = list_doubts(scaling);

	if (scaling->earliest < scaling->latest)
		ws_append(&notes, ", ", "%u to %s within the noise", scaling->earliest,
			  format_workers(scaling, scaling->latest));
	if (scaling->crowded)
		ws_append(&notes, ", ", "CPUs shared from %u", scaling->crowded);
	if (scaling->untimed)
		ws_append(&notes, ", ", "%u without a time", scaling->untimed);
	ws_for_each_key(name, axes)
		ws_table_cells(table, ws_variant_get(series->last, name) ?: "-");
	ws_table_cells(table, format_workers(scaling, scaling->knee),
		       ws_phrase("%u", scaling->most), ws_phrase("%.2fx", scaling->slowdown),
		       notes);
}

static void print_table(const struct ws_report *report, const struct series *all, size_t count,
			json_t *axes)
{
	struct ws_table *table = ws_table_new(report->style, NULL);

	ws_report_line(report, "Scaling: past \"enough\" workers, more gain under %.0f%%%s %s",
		       100 * WS_WORTHWHILE_GAIN, ", and + means still gaining.",
		       "\"takes\" is the time on the most workers over the time on enough.");
	ws_for_each_key(name, axes)
		ws_table_column(table, name, WS_LEFT);
	ws_table_column(table, "enough", WS_RIGHT);
	ws_table_column(table, "most", WS_RIGHT);
	ws_table_column(table, "takes", WS_RIGHT);
	ws_table_column(table, "notes", WS_LEFT);
	for (size_t i = 0; i < count; i++)
		if (!all[i].obstacle)
			add_row(table, &all[i], axes);
	ws_report_gap(report);
	ws_table_finish(table, report->out);
}

static size_t count_with(const struct series *all, size_t count, const char *obstacle)
{
	size_t found = 0;

	for (size_t i = 0; i < count; i++)
		found += all[i].obstacle == obstacle;
	return found;
}

void ws_report_scaling(const struct ws_report *report, const struct ws_variants *set)
{
	struct series *all __free(free) = ws_need(calloc(set->count + 1, sizeof(*all)));
	json_auto_t *axes = ws_series_axes(set);
	size_t count = 0;

	ws_for_each_variant(last, set) {
		if (!ws_measure_scaling(&all[count].scaling, set, last))
			continue;
		all[count].last = last;
		all[count].obstacle = obstacle(last, &all[count].scaling);
		count++;
	}
	if (count)
		ws_report_gap(report);
	for (size_t i = 0; i < count; i++) {
		const size_t alike = count_with(all, count, all[i].obstacle);

		if (alike <= MOST_SENTENCES)
			print_sentence(report, &all[i], axes, 0);
		else if (all[i].obstacle && !count_with(all, i, all[i].obstacle))
			print_sentence(report, &all[i], axes, alike - 1);
	}
	if (count_with(all, count, NULL) > MOST_SENTENCES)
		print_table(report, all, count, axes);
}
