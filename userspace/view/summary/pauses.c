// SPDX-License-Identifier: GPL-2.0
/* What injected pauses cost: the slowdown of each variant, and the time that work lay stranded. */
#include "view/summary/report.h"
#include "view/view.h"

/* In fewer periods than this, chance decides how much of a run is paused. */
#define ENOUGH_PERIODS 10

#define UNSEEN "the design does not show what a paused worker keeps from thieves"

#define TOO_SHORT \
	"so chance decides how much of it is paused. Raise rounds, or lower pause_period_us"

static bool is_too_short(const struct ws_outcome *run)
{
	const char *period_us = ws_outcome_get(run, "pause_period_us") ?: "0";

	return ws_real(run->record->elapsed_ns) <
	       ENOUGH_PERIODS * strtod(period_us, NULL) * NSEC_PER_USEC;
}

void ws_print_pauses(FILE *out, const struct ws_outcome *run)
{
	const struct ws_counters *total = &run->record->total;
	const char *tag = ws_time_tag(run);

	if (!ws_outcome_has(run, WS_GROUP_PAUSE) || total->pauses == WS_UNKNOWN)
		return;
	fputc('\n', out);
	ws_print_field(out, "pauses", "%s injected, for %s%s: %s of the workers' time",
		       ws_format_count(total->pauses), ws_format_ns(total->pause_ns), tag,
		       ws_format_share(ws_metric(run, WS_METRIC_paused)));
	if (total->stranded_ns == WS_UNKNOWN)
		ws_print_field(out, "stranded", "n/a: %s", UNSEEN);
	else
		ws_print_field(out, "stranded",
			       "%s%s in which a paused worker hid tasks while others had none",
			       ws_format_ns(total->stranded_ns), tag);
	if (is_too_short(run))
		ws_print_folded(out, 2, "The run lasted under %d periods, %s.", ENOUGH_PERIODS,
				TOO_SHORT);
}

static const char *unpaused_time(const struct ws_pair *pair)
{
	return pair->before ? ws_cell_estimate(pair->before, WS_METRIC_time) : "n/a";
}

static void print_notes(const struct ws_report *report, const struct ws_pairs *pairs)
{
	bool unmatched = false, unseen = false, too_short = false;

	ws_for_each_pair(pair, pairs) {
		const struct ws_counters *total = &pair->after->runs[0]->record->total;

		unmatched |= !pair->before;
		too_short |= pair->after->typical && is_too_short(pair->after->typical);
		unseen |= total->pause_ns != WS_UNKNOWN && total->stranded_ns == WS_UNKNOWN;
	}
	ws_report_line(report, "paused is a share of the workers' time. %s",
		       "Work is stranded while a paused worker hides tasks and another has none.");
	if (too_short)
		ws_report_line(report,
			       "Do not trust this table: a run lasted under %d periods, %s.",
			       ENOUGH_PERIODS, TOO_SHORT);
	if (unseen)
		ws_report_line(report, "stranded is n/a where %s.", UNSEEN);
	if (unmatched)
		ws_report_line(report, "A slowdown needs an unpaused run: use -L pause_us=0,%s.",
			       ws_variant_get(pairs->at->after, "pause_us"));
}

void ws_report_pauses(const struct ws_report *report, const struct ws_variants *set)
{
	struct ws_column columns[WS_NR_METRICS] = {
		{ "unpaused", unpaused_time },
		{ "slowdown", ws_cell_change },
		{ "p", ws_cell_p },
	};
	struct ws_column *figures = &columns[3];
	struct ws_pairs pairs;

	ws_pairs_by_pauses(&pairs, set);
	if (pairs.count) {
		const size_t count = ws_family_columns(figures, &pairs, WS_FAMILY_pauses);

		figures->leads = true;
		ws_report_gap(report);
		ws_report_line(report, "Pauses, each variant against its own unpaused run:");
		ws_report_table(report, &pairs, columns, figures - columns + count);
		ws_report_gap(report);
		print_notes(report, &pairs);
	}
	free(pairs.at);
}
