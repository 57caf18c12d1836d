// SPDX-License-Identifier: GPL-2.0
/* The last lines of a sweep over workers: for each series, how many workers are enough. */
#include "view/summary/report.h"

/* Name the series, and each reason to doubt its line. */
static const char *describe_series(const struct ws_variants *set, const struct ws_variant *last,
				   const struct ws_scaling *scaling)
{
	json_auto_t *axes = ws_series_axes(set);
	const char *label = ws_variant_label(last, axes);
	char *doubts __free(free) = ws_caveat_names(scaling->caveats, ", ");
	char *text = ws_sprintf("Scaling%s%s", *label ? " with " : "", label);

	if (scaling->disturbed)
		ws_append(&doubts, ", ", "disturbed");
	if (!scaling->latest)
		ws_append(&doubts, ", ", "untested");
	if (*doubts)
		ws_append(&text, " ", "(%s)", doubts);
	return ws_keep(text);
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

void ws_report_scaling(const struct ws_report *report, const struct ws_variants *set)
{
	size_t count = 0;

	ws_for_each_variant(last, set) {
		struct ws_scaling scaling;

		if (!ws_measure_scaling(&scaling, set, last))
			continue;
		if (!count++)
			ws_report_gap(report);
		ws_report_line(report, "%s: %s", describe_series(set, last, &scaling),
			       obstacle(last, &scaling) ?: conclude(&scaling));
	}
}
