// SPDX-License-Identifier: GPL-2.0
/* The summary of many runs: a row for each variant, as plain text or Markdown. */
#include "view/view.h"
#include "view/summary/report.h"

static const char *runs(const struct ws_pair *pair)
{
	return ws_cell_runs(pair->after);
}

static const char *median_time(const struct ws_pair *pair)
{
	return ws_cell_estimate(pair->after, WS_METRIC_time);
}

static const char *speed_up(const struct ws_pair *pair)
{
	double ratio = ws_variant_speed_up(pair->after).median;

	if (!pair->after->alone || pair->after->alone == pair->after)
		return "";
	return isfinite(ratio) ? ws_phrase("%.2fx", ratio) : "n/a";
}

static void print_table(const struct ws_report *report, const struct ws_pairs *pairs)
{
	struct ws_column columns[WS_NR_METRICS] = { { "n", runs }, { "time", median_time } };
	size_t count = 2, figures;

	if (ws_pairs_compare(pairs))
		columns[count++] = (struct ws_column){ "change", ws_cell_change };
	columns[count++] = (struct ws_column){ "p", ws_cell_p };
	columns[count++] = (struct ws_column){ "speed-up", speed_up };
	figures = ws_family_columns(&columns[count], pairs, WS_FAMILY_summary);
	columns[count].leads = true;
	ws_report_table(report, pairs, columns, count + figures);
}

/* Word @suggestion. If the sweep has already tried it, say what came of it. */
static const char *advise(const struct ws_variants *set, const struct ws_variant *variant,
			  const struct ws_setting *suggestion)
{
	const char *name = suggestion->name, *value = suggestion->value;
	json_auto_t *held = ws_need(json_copy(set->axes));
	struct ws_pair pair;

	json_object_del(held, "copy");
	pair = ws_pair_of(variant, ws_find_twin(set, variant, held, suggestion), WS_METRIC_time);
	if (!pair.after)
		return ws_phrase("Try %s=%s.", name, value);
	if (isnan(pair.change.p))
		return ws_phrase("These runs cannot tell whether %s=%s helps.", name, value);
	if (ws_pair_is_short(&pair))
		return ws_phrase("With %s=%s it took %.2f times as long, which is untested.", name,
				 value, pair.change.ratio);
	if (!pair.change.significant || pair.change.ratio >= 1)
		return ws_phrase("With %s=%s it was not measurably faster.", name, value);
	return ws_phrase("With %s=%s it took %.1f%% less time.", name, value,
			 100 * (1 - pair.change.ratio));
}

/* Print one line for @cause, from the median run of the variant that lost most to it. */
static void print_loss(const struct ws_report *report, const struct ws_variants *set,
		       const struct ws_cause *cause)
{
	const struct ws_variant *worst = NULL;
	struct ws_loss most = {};
	size_t count = 0;
	const char *advice;

	ws_for_each_variant(variant, set) {
		const struct ws_outcome *run = variant->typical ?: variant->bad;
		const struct ws_loss loss = run ? ws_find_loss(set->result, run, cause) :
						  (struct ws_loss){};
		const bool worse = loss.share != most.share ? loss.share > most.share :
							      loss.extent > most.extent;

		if (loss.text && (!count++ || worse)) {
			most = loss;
			worst = variant;
		}
	}
	if (!worst)
		return;
	advice = most.suggestion ? advise(set, worst, most.suggestion) : NULL;
	ws_report_line(report, "Lost time%s%s%s: %s%s%s", *worst->label ? " with " : "",
		       worst->label, count > 1 ? ws_phrase(" (the worst of %zu)", count) : "",
		       most.text, advice ? " " : "", advice ?: "");
}

static void print_notes(const struct ws_report *report, const struct ws_variants *set)
{
	bool uncounted = false, stolen_again = false;

	ws_for_each_variant(variant, set) {
		uncounted |= variant->typical && variant->typical->tasks == WS_UNKNOWN;
		stolen_again |= ws_median(variant->samples[WS_METRIC_stolen]) > 1;
	}
	if (stolen_again)
		ws_report_line(report, "%s.", WS_STOLEN_AGAIN);
	if (uncounted)
		ws_report_line(report, "n/a: not measured with counters=off.");
	ws_report_troubles(report, set);

	/* The line on disturbed runs has already told of preemption. */
	for (const struct ws_cause *cause = ws_causes; cause->find; cause++)
		if (!cause->is_preemption)
			print_loss(report, set, cause);
}

int ws_print_variants(const struct ws_view *view, enum ws_style style)
{
	const struct ws_report report = { view->out, style };
	struct ws_variants set;
	struct ws_pairs pairs;
	bool brief;
	int status;

	ws_variants_init(&set, view->result);
	status = ws_variants_choose_baseline(&set, view->baseline);
	if (!status) {
		ws_pairs_by_baseline(&pairs, &set);
		ws_report_origin(&report, &set);
		ws_report_settings(&report, &set);
		brief = !view->baseline && ws_report_overview(&report, &set);
		if (!brief) {
			print_table(&report, &pairs);
			ws_report_changes(&report, &pairs);
		}
		print_notes(&report, &set);
		if (!brief)
			ws_report_families(&report, &pairs);
		ws_report_pauses(&report, &set);
		ws_report_events(&report, &pairs);
		ws_report_scaling(&report, &set);
		free(pairs.at);
	}
	ws_variants_free(&set);
	return status;
}
