// SPDX-License-Identifier: GPL-2.0
/* The before-and-after tables of wsbench compare. */
#include "view/reports.h"
#include "view/summary/report.h"

static const char *before_value(const struct ws_pair *pair)
{
	return ws_cell_estimate(pair->before, pair->metric);
}

static const char *after_value(const struct ws_pair *pair)
{
	return ws_cell_estimate(pair->after, pair->metric);
}

static const char *runs(const struct ws_pair *pair)
{
	return ws_phrase("%s+%s", ws_cell_runs(pair->before), ws_cell_runs(pair->after));
}

/* A change for the worse is in capitals. */
static const char *verdict(const struct ws_pair *pair)
{
	const bool worse = ws_metrics[pair->metric].better != WS_NEITHER && ws_worsening(pair) > 1;
	char *word;

	if (!pair->change.significant || pair->change.ratio == 1)
		return "";
	word = ws_sprintf("%s", ws_change_word(pair->metric, pair->change.ratio > 1));
	for (char *at = word; worse && *at; at++)
		*at = toupper(*at);
	return ws_keep(word);
}

/* Name a row that fails the gate, or that passes although its table calls it slower. */
static void explain_row(const struct ws_gate *gate, const struct ws_gate_row *row)
{
	const struct ws_pair *pair = &row->pair;
	char *text __free(free) = ws_sprintf("%s%s", pair->after->label,
					     *pair->after->label ? ":" : "");
	const double ratio = ws_metrics[pair->metric].better == WS_HIGHER ? 1 / row->ratio :
									    row->ratio;
	const bool net = fabs(ratio / pair->change.ratio - 1) > 1e-9;
	struct ws_pair judged = *pair;

	if (pair->metric != WS_METRIC_time)
		ws_append(&text, " ", "%s", ws_metrics[pair->metric].name);
	if (row->slower)
		judged.change = (struct ws_change){ net ? ratio : pair->change.ratio, 0, true };
	ws_append(&text, " ", "%s", ws_cell_change(&judged));

	if (row->slower)
		ws_note("%s is %s than the %g%% allowed%s", text,
			ws_metric_is_time(pair->metric) ? "slower" : "worse", gate->allowed,
			net ? ", without the time that the host took" : "");
	else if (!gate->unlike && pair->change.significant &&
		 ws_worsening(pair) > 1 + gate->allowed / 100)
		ws_note("%s does not fail the gate: it may be chance among %zu row%s%s", text,
			gate->nr_rows, ws_plural(gate->nr_rows),
			row->drift > 1 ? ", or drift between the files" : "");
}

static void apply_gate(struct ws_gate *gate)
{
	const size_t slower = ws_gate_judge(gate);
	double drift = 1;

	ws_for_each_gate_row(row, gate) {
		explain_row(gate, row);
		drift = fmax(drift, row->drift);
	}
	if (!slower && drift > 1 + gate->allowed / 100)
		ws_note("warning: with this much noise, a slowdown of %.0f%% could pass as drift",
			ceil(100 * (drift - 1)));
}

static bool is_by_time(const struct ws_comparison *comparison)
{
	return comparison->nr_metrics == 1 && comparison->metrics[0] == WS_METRIC_time;
}

static void choose_metric(struct ws_pairs *pairs, enum ws_metric metric)
{
	for (struct ws_pair *at = pairs->at; at < pairs->at + pairs->count; at++)
		*at = ws_pair_of(at->before, at->after, metric);
}

static void add_rows(struct ws_gate *gate, const struct ws_comparison *comparison,
		     struct ws_pairs *pairs)
{
	bool scheduled = false;

	gate->unlike = gate->unlike || ws_warn_mixed_pairs(pairs);
	for (size_t i = 0; i < comparison->nr_metrics; i++) {
		choose_metric(pairs, comparison->metrics[i]);
		ws_gate_add(gate, pairs);
	}
	ws_for_each_pair(pair, pairs)
		scheduled |= ws_record_serves(pair->after->runs[0]->record);
	if (scheduled && is_by_time(comparison) && !isnan(gate->allowed))
		ws_note("warning: the schedule sets serve's time; to gate on latency, add %s",
			"--metric finish_p99");
}

/* Print a table for each metric. */
static void print_tables(const struct ws_report *report, const struct ws_comparison *comparison,
			 struct ws_pairs *pairs)
{
	const struct ws_column columns[] = {
		{ comparison->baseline ? "base" : "old", before_value },
		{ "new", after_value },
		{ "change", ws_cell_change },
		{ "p", ws_cell_p },
		{ "n", runs },
		{ "new is", verdict },
	};

	for (size_t i = 0; i < comparison->nr_metrics; i++) {
		if (!is_by_time(comparison)) {
			ws_report_gap(report);
			ws_report_line(report, "By %s:", ws_metrics[comparison->metrics[i]].name);
		}
		choose_metric(pairs, comparison->metrics[i]);
		ws_report_table(report, pairs, columns, ARRAY_SIZE(columns));
		ws_report_changes(report, pairs);
	}
}

static int compare_files(const struct ws_report *report, const struct ws_comparison *comparison,
			 struct ws_gate *gate)
{
	const struct ws_variants *old = &comparison->sides[0].set, *new = &comparison->sides[1].set;
	const struct ws_report of_old = { report->out, report->style, "old: " };
	const struct ws_report of_new = { report->out, report->style, "new: " };
	struct ws_pairs pairs;
	const int status = ws_match(&pairs, old, new, comparison->ignored);

	if (!status) {
		gate->apart = true;
		gate->missing = old->count - pairs.count;
		add_rows(gate, comparison, &pairs);
	}
	if (!status && !comparison->json) {
		ws_report_origin(&of_old, old);
		ws_report_origin(&of_new, new);
		ws_report_settings(report, new);
		ws_report_differences(report, &pairs);
		print_tables(report, comparison, &pairs);
		if (gate->missing)
			ws_report_line(report, "The new lacks %zu of the old's %zu variants.",
				       gate->missing, old->count);
		ws_report_troubles(&of_old, old);
		ws_report_troubles(&of_new, new);
		ws_report_families(report, &pairs);
		ws_report_events(report, &pairs);
	}
	free(pairs.at);
	return status;
}

/* Runs that were interleaved on one machine are compared only with each other. */
static int compare_within(const struct ws_report *report, const struct ws_comparison *comparison,
			  struct ws_side *side, struct ws_gate *gate)
{
	const char *baseline = comparison->baseline;
	struct ws_variants *set = &side->set;
	struct ws_pairs pairs = { .axes = set->axes };
	int status = ws_variants_choose_baseline(set, baseline);

	ws_for_each_variant(variant, set)
		if (variant->baseline && variant->baseline != variant)
			ws_pairs_add(&pairs, variant->baseline, variant);
	if (!status && !pairs.count)
		status = ws_complain(WS_EXIT_USAGE, "%s: nothing to compare with %s", side->path,
				     baseline);
	if (!status) {
		ws_for_each_variant(variant, set)
			if (!variant->baseline)
				ws_note("left out, as its baseline was not run: %s",
					variant->label);
		add_rows(gate, comparison, &pairs);
	}
	if (!status && !comparison->json) {
		if (side > comparison->sides)
			ws_report_gap(report);
		ws_report_line(report, "In %s, against %s:", side->path, baseline);
		ws_report_origin(report, set);
		ws_report_settings(report, set);
		print_tables(report, comparison, &pairs);
		ws_report_troubles(report, set);
		ws_report_families(report, &pairs);
		ws_report_events(report, &pairs);
	}
	free(pairs.at);
	return status;
}

int ws_print_comparison(FILE *out, struct ws_comparison *comparison, struct ws_gate *gate)
{
	const struct ws_report report = { .out = out, .style = comparison->style, .both = true };
	struct ws_side *sides = comparison->sides;
	int status = WS_EXIT_OK;

	if (comparison->nr_sides == 2 && ws_warn_machines(sides[0].result, sides[1].result))
		gate->unlike = !comparison->baseline;
	if (!comparison->baseline)
		status = compare_files(&report, comparison, gate);
	for (int i = 0; comparison->baseline && i < comparison->nr_sides && !status; i++)
		status = compare_within(&report, comparison, &sides[i], gate);
	if (!status && !isnan(gate->allowed))
		apply_gate(gate);
	return status;
}
