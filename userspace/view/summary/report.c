// SPDX-License-Identifier: GPL-2.0
/* The sentences around a table of variants: what a reviewer must know to trust it. */
#include "view/summary/report.h"
#include "view/view.h"

#define MOST_TROUBLES 10

void ws_report_line(const struct ws_report *report, const char *format, ...)
{
	char *text __free(free) = NULL;
	va_list args;

	va_start(args, format);
	text = ws_vsprintf(format, args);
	va_end(args);
	if (report->style == WS_PLAIN)
		ws_print_folded(report->out, 2, "%s%s", report->prefix ?: "", text);
	else
		fprintf(report->out, report->style == WS_HTML ? "<p>%s%s</p>\n" : "- %s%s\n",
			report->prefix ?: "", ws_harmless(report->style, text));
}

void ws_report_gap(const struct ws_report *report)
{
	fputc('\n', report->out);
}

static const char *describe_machine(json_t *machine)
{
	static const char *const facts[] = { "kernel", "preemption", "host_kernel", "governor",
					     "hypervisor" };
	json_int_t cpus = llround(json_number_value(json_object_get(machine, "cpus")));
	const char *cpu = ws_json_string(machine, "cpu");
	char *text = ws_sprintf("%s", cpu ?: "unknown CPU");

	if (cpus)
		ws_append(&text, ", ", "%lld CPU%s", cpus, ws_plural(cpus));
	for (size_t i = 0; i < ARRAY_SIZE(facts); i++) {
		const char *value = ws_json_string(machine, facts[i]);

		if (value)
			ws_append(&text, ", ", "%s %s", facts[i], value);
	}
	return ws_keep(text);
}

void ws_report_origin(const struct ws_report *report, const struct ws_variants *set)
{
	const char *backend = ws_json_string(set->common, "backend");
	const struct ws_result *result = set->result;
	const json_t *experiment = json_object_get(result->json, "experiment");
	const json_t *skipped = json_object_get(experiment, "skipped");
	const char *first = json_string_value(json_array_get(skipped, 0));
	size_t ok = 0;

	ws_for_each_variant(variant, set)
		ok += variant->samples[WS_METRIC_time].count;
	ws_report_line(report, "%zu run%s of %zu variant%s, %s ok, on %s%s backend",
		       result->nr_runs, ws_plural(result->nr_runs), set->count,
		       ws_plural(set->count),
		       ok == result->nr_runs ? "all" : ws_phrase("only %zu", ok),
		       backend ? "the " : "", backend ?: "more than one");
	ws_report_line(report, "%s%s", describe_machine(result->machine), ws_barrier_tag(result));
	if (first)
		ws_report_line(report, "skipped: %s%s", first,
			       json_array_size(skipped) > 1 ?
				       ws_phrase(", and %zu more", json_array_size(skipped) - 1) :
				       "");
	ws_report_caveats(report, set);
}

/*
 * If @axis alone decides the value of @follower, return a phrase such as "steal=half with
 * deque=split,go; steal=one with deque=abp". Otherwise return NULL.
 */
static const char *explain_follower(const struct ws_variants *set, const char *follower,
				    const char *axis)
{
	json_auto_t *seen = ws_need(json_object());
	json_auto_t *causes = ws_need(json_object());
	char *text = NULL;

	ws_for_each_variant(variant, set) {
		const char *value = ws_variant_get(variant, follower);
		const char *cause = ws_variant_get(variant, axis) ?: "-";
		const char *earlier = ws_json_string(seen, cause), *others;

		if (!value || (earlier && strcmp(earlier, value) == 0))
			continue;
		if (earlier)
			return NULL;
		json_object_set_new(seen, cause, json_string(value));
		others = ws_json_string(causes, value);
		json_object_set_new(causes, value,
				    json_string(others ? ws_phrase("%s,%s", others, cause) :
							 cause));
	}
	ws_for_each_key(value, causes)
		ws_append(&text, "; ", "%s=%s with %s=%s", follower, value, axis,
			  ws_json_string(causes, value));
	return ws_keep(text);
}

void ws_report_settings(const struct ws_report *report, const struct ws_variants *set)
{
	u64 defaults = U64_MAX;
	char *common = NULL;

	ws_for_each_variant(variant, set)
		defaults &= ws_default_params(set->result, variant->runs[0]);
	ws_for_each_key(name, set->common)
		if (strcmp(name, "backend") != 0 && strcmp(name, "step") != 0)
			ws_append_setting(&common, name, ws_json_string(set->common, name),
					  defaults);
	if (common)
		ws_report_line(report, "%s", ws_keep(common));

	ws_for_each_key(name, set->followers) {
		const char *text = NULL;

		ws_for_each_key(axis, set->axes)
			text = text ?: explain_follower(set, name, axis);
		ws_report_line(report, "%s",
			       text ?: ws_phrase("%s differs between variants too", name));
	}
}

const char *ws_change_word(enum ws_metric metric, bool rise)
{
	if (ws_metric_is_time(metric))
		return rise ? "slower" : "faster";
	return rise ? "higher" : "lower";
}

static void print_extreme(const struct ws_report *report, size_t count, const struct ws_pair *pair)
{
	if (pair)
		ws_report_line(report, "%zu %s, at most %s (%s).", count,
			       ws_change_word(pair->metric, pair->change.ratio > 1),
			       ws_cell_change(pair), pair->after->label);
}

void ws_report_changes(const struct ws_report *report, const struct ws_pairs *pairs)
{
	const bool per_round = pairs->count && ws_metric_is_per_round(pairs->at->metric) &&
			       pairs->at->after->runs[0]->record->rounds > 1;
	size_t compared = 0, untested = 0, rises = 0, falls = 0;
	const struct ws_pair *highest = NULL, *lowest = NULL;
	bool no_interval = false;
	char *key = NULL;
	u32 caveats = 0;

	ws_for_each_pair(pair, pairs) {
		double ratio = pair->change.significant ? pair->change.ratio : 1;

		compared += !isnan(pair->change.p);
		rises += ratio > 1;
		falls += ratio < 1;
		if (ratio > (highest ? highest->change.ratio : 1))
			highest = pair;
		if (ratio < (lowest ? lowest->change.ratio : 1))
			lowest = pair;
		caveats |= pair->after->caveats | (pair->before ? pair->before->caveats : 0);
		untested += ws_pair_is_short(pair);
		no_interval |= !pair->after->bad && pair->after->nr_runs < WS_RUNS_FOR_INTERVAL;
	}
	if (compared)
		ws_append(&key, " ", "+ is %s, - %s", ws_change_word(pairs->at->metric, true),
			  ws_change_word(pairs->at->metric, false));
	if (compared > untested)
		ws_append(&key, ", ", "~ cannot tell (Mann-Whitney, p >= 0.05)");
	if (untested)
		ws_append(&key, ", ", "? untested");
	ws_report_gap(report);
	ws_report_line(report, "Medians%s, with 95%% intervals.%s",
		       per_round ? " for one round" : "",
		       key ? ws_phrase(" %s.", ws_keep(key)) : "");
	if (untested || no_interval)
		ws_report_line(report, "Too few runs: a test needs %d and an interval %d. %s",
			       WS_RUNS_FOR_TEST, WS_RUNS_FOR_INTERVAL,
			       caveats & BIT(WS_CAVEAT_CUT_SHORT) ? "Let the experiment finish." :
								    "Use -r 10.");
	if (compared > 2) {
		print_extreme(report, rises, highest);
		print_extreme(report, falls, lowest);
	}
}

static void report_sharing(const struct ws_report *report, const struct ws_variants *set)
{
	const struct ws_variant *first = NULL;
	size_t count = 0;

	ws_for_each_variant(variant, set)
		if (ws_outcome_shares_cpus(variant->runs[0]) && !count++)
			first = variant;
	if (first)
		ws_report_line(report, "Threads shared CPUs%s%s%s: %s.",
			       *first->label ? " with " : "", first->label,
			       count > 1 ? ws_phrase(" (the first of %zu)", count) : "",
			       ws_describe_threads(first->runs[0]));
}

static void report_disturbed(const struct ws_report *report, const struct ws_variants *set)
{
	size_t disturbed = 0;
	bool preempted = false;
	u32 caveats = 0;
	char *causes;

	ws_for_each_variant(variant, set) {
		for (size_t i = 0; i < variant->nr_runs && variant->nr_disturbed; i++) {
			const struct ws_outcome *run = variant->runs[i];
			u32 own = ws_run_caveats(run) & WS_DISTURBING_CAVEATS;

			if (run->record->verdict != WS_VERDICT_OK || !ws_disturbed(run))
				continue;
			disturbed++;
			caveats |= own;
			preempted |= !own;
		}
	}
	if (!disturbed)
		return;
	causes = ws_caveat_names(caveats, ", ");
	if (preempted)
		ws_append(&causes, ", ", "preempted or late");
	ws_report_line(report, "! %zu of %zu runs were disturbed (%s). They are counted.",
		       disturbed, set->result->nr_runs, ws_keep(causes));
}

void ws_report_troubles(const struct ws_report *report, const struct ws_variants *set)
{
	size_t bad = 0;

	ws_for_each_variant(variant, set) {
		const struct ws_record *record = variant->bad ? variant->bad->record : NULL;

		if (!record || ++bad > MOST_TROUBLES)
			continue;
		ws_report_line(report, "%s%sno time, as %zu of %zu runs did not end well; %s: %s",
			       variant->label, *variant->label ? ": " : "",
			       variant->nr_runs - variant->samples[WS_METRIC_time].count,
			       variant->nr_runs, ws_verdict_name(record->verdict),
			       record->reason.text);
	}
	if (bad > MOST_TROUBLES)
		ws_report_line(report, "%zu more variants have failed or aborted runs.",
			       bad - MOST_TROUBLES);
	report_sharing(report, set);
	report_disturbed(report, set);
}
