// SPDX-License-Identifier: GPL-2.0
/* wsbench compare: a before-and-after table, and a gate for continuous integration. */
#include <stdlib.h>

#include "commands/table.h"
#include "view/summary/match.h"
#include "util/json.h"
#include "util/words.h"

static const struct ws_option ignore_option = {
	.name = "ignore",
	.value = "NAME",
	.help = "pair variants although this parameter differs; may be repeated",
};

static const struct ws_option gate_option = {
	.name = "fail-if-slower",
	.value = "PERCENT",
	.help = "exit with 3 if a variant is significantly slower, by more than this",
};

static const struct ws_option style_option = {
	.name = "format",
	.value = "NAME",
	.help = "table (the default) or markdown",
};

struct side {
	const char *path;
	struct ws_result *result;
	struct ws_variants set;
};

struct comparison {
	struct ws_report report;
	struct side sides[2];
	int nr_sides;
	double allowed; /* in percent, or NaN */
	size_t compared;
	size_t slower;
	size_t undecidable;
	size_t missing; /* variants of the old file that the new one lacks */
};

static struct ws_figure before_time(const struct ws_pair *pair)
{
	return ws_cell_time(pair->before);
}

static struct ws_figure after_time(const struct ws_pair *pair)
{
	return ws_cell_time(pair->after);
}

static struct ws_figure runs(const struct ws_pair *pair)
{
	return ws_figure("%s+%s", ws_cell_runs(pair->before).text, ws_cell_runs(pair->after).text);
}

static struct ws_figure verdict(const struct ws_pair *pair)
{
	if (!pair->change.significant || pair->change.ratio == 1)
		return (struct ws_figure){};
	return ws_figure(pair->change.ratio > 1 ? "SLOWER" : "faster");
}

static void judge(struct comparison *comparison, const struct ws_pairs *pairs)
{
	ws_for_each_pair(pair, pairs) {
		char *label;

		comparison->compared++;
		comparison->undecidable += ws_pair_is_short(pair);
		if (isnan(comparison->allowed) || !pair->change.significant ||
		    pair->change.ratio <= 1 + comparison->allowed / 100)
			continue;
		comparison->slower++;
		label = ws_variant_label(pair->after, pairs->axes);
		ws_note("%s%s%s is slower than the %g%% allowed", label, *label ? ": " : "",
			ws_cell_change(pair).text, comparison->allowed);
		free(label);
	}
}

static void print_pairs(const struct ws_report *report, const struct ws_pairs *pairs,
			const char *before)
{
	const struct ws_column columns[] = {
		{ .title = before, .cell = before_time },
		{ .title = "new", .cell = after_time },
		{ .title = "change", .cell = ws_cell_change },
		{ .title = "p", .cell = ws_cell_p },
		{ .title = "n", .cell = runs },
		{ .title = "new is", .cell = verdict },
	};

	ws_report_table(report, pairs, columns, ARRAY_SIZE(columns));
	ws_report_gap(report);
	ws_report_changes(report, pairs);
}

static int compare_files(struct comparison *comparison, const struct ws_args *args)
{
	const struct ws_variants *old = &comparison->sides[0].set, *new = &comparison->sides[1].set;
	const struct ws_report *report = &comparison->report;
	json_t *ignored = ws_need(json_object());
	struct ws_pairs pairs;
	const char *name;
	int status;

	for (int i = 0; (name = ws_args_nth(args, &ignore_option, i)); i++) {
		char *copy = ws_need(strdup(name));

		json_object_set(ignored, ws_lower(copy), json_true());
		free(copy);
	}
	status = ws_match(&pairs, old, new, ignored);
	if (!status) {
		ws_report_origin(report, "old: ", old);
		ws_report_origin(report, "new: ", new);
		ws_report_settings(report, new);
		ws_report_differences(report, &pairs);
		print_pairs(report, &pairs, "old");
		comparison->missing = old->count - pairs.count;
		if (comparison->missing)
			ws_report_line(report, "The new lacks %zu of the old's %zu variants.",
				       comparison->missing, old->count);
		ws_report_troubles(report, "old: ", old);
		ws_report_troubles(report, "new: ", new);
		ws_report_events(report, &pairs, true);
		judge(comparison, &pairs);
	}
	free(pairs.at);
	json_decref(ignored);
	return status;
}

static void note_no_baseline(const struct ws_variants *set)
{
	ws_for_each_variant(variant, set) {
		char *label = ws_variant_label(variant, set->axes);

		if (!variant->baseline)
			ws_note("left out, as its baseline was not run: %s", label);
		free(label);
	}
}

/* Runs that were interleaved on one machine are compared only with each other. */
static int compare_within(struct comparison *comparison, struct side *side, const char *baseline)
{
	struct ws_variants *set = &side->set;
	const char *path = side->path;
	const struct ws_report *report = &comparison->report;
	struct ws_pairs pairs = { .axes = set->axes };
	int status = ws_variants_choose_baseline(set, baseline);

	ws_for_each_variant(variant, set)
		if (variant->baseline && variant->baseline != variant)
			ws_pairs_add(&pairs, variant->baseline, variant);
	if (!status && !pairs.count)
		status = ws_complain(WS_EXIT_USAGE, "%s: nothing to compare with %s", path,
				     baseline);
	if (!status) {
		note_no_baseline(set);
		if (comparison->compared)
			ws_report_gap(report);
		ws_report_line(report, "In %s, against %s:", path, baseline);
		ws_report_origin(report, "", set);
		ws_report_settings(report, set);
		print_pairs(report, &pairs, "base");
		ws_report_troubles(report, "", set);
		ws_report_events(report, &pairs, true);
		judge(comparison, &pairs);
	}
	free(pairs.at);
	return status;
}

static int read_options(struct comparison *comparison, const struct ws_args *args)
{
	const char *style = ws_args_get(args, &style_option) ?: "table";
	const char *percent = ws_args_get(args, &gate_option);
	char *end;

	if (!strcasecmp(style, "markdown"))
		comparison->report.style = WS_MARKDOWN;
	else if (strcasecmp(style, "table") != 0)
		return ws_complain(WS_EXIT_USAGE, "--format %s: must be table or markdown", style);
	if (!percent)
		return WS_EXIT_OK;
	comparison->allowed = strtod(percent, &end);
	if (end == percent || end[*end == '%'] || !isfinite(comparison->allowed) ||
	    comparison->allowed < 0)
		return ws_complain(WS_EXIT_USAGE,
				   "--fail-if-slower %s: must be a percentage, such as 3 or 2.5%%",
				   percent);
	return WS_EXIT_OK;
}

static int load_side(struct side *side, const struct ws_args *args)
{
	int status = ws_result_load(&side->result, side->path) ?: ws_args_where(args, side->result);
	char *caveats;

	if (status)
		return status;
	caveats = ws_caveat_names(ws_result_caveats(side->result), ", ");
	if (*caveats)
		ws_note("warning: %s has caveats: %s", side->path, caveats);
	free(caveats);
	ws_variants_init(&side->set, side->result);
	return WS_EXIT_OK;
}

static int load(struct comparison *comparison, const struct ws_args *args)
{
	struct side *old = &comparison->sides[0], *new = &comparison->sides[1];
	int status;

	comparison->nr_sides = args->nr_operands;
	old->path = args->operands[0];
	new->path = args->operands[1];
	if (!new->path)
		return load_side(old, args);
	status = load_side(old, args) ?: load_side(new, args);
	if (!status)
		ws_warn_machines(old->result, new->result);
	return status;
}

/* A gate that could not have failed, or that saw only some of the runs, has not passed. */
static int check_gate_is_whole(const struct comparison *comparison)
{
	int status = WS_EXIT_OK;

	for (int i = 0; i < comparison->nr_sides; i++) {
		const struct side *side = &comparison->sides[i];

		if (ws_result_caveats(side->result) & BIT(WS_CAVEAT_CUT_SHORT))
			status = ws_complain(
				WS_EXIT_USAGE,
				"--fail-if-slower: %s was cut short; run it again to its end",
				side->path);
	}
	if (comparison->missing)
		status = ws_complain(WS_EXIT_USAGE,
				     "--fail-if-slower: %s lacks %zu variant%s of %s; %s",
				     comparison->sides[1].path, comparison->missing,
				     ws_plural(comparison->missing), comparison->sides[0].path,
				     "run the same variants, or choose some with --where");
	if (comparison->undecidable)
		status = ws_complain(WS_EXIT_USAGE,
				     "--fail-if-slower: too few runs to tell; each side needs %d",
				     WS_RUNS_FOR_TEST);
	return status;
}

static int conclude(const struct comparison *comparison)
{
	for (int i = 0; i < comparison->nr_sides; i++)
		if (ws_result_status(comparison->sides[i].result))
			return WS_EXIT_FAILED;
	if (comparison->slower)
		return WS_EXIT_SLOWER;
	return isnan(comparison->allowed) ? WS_EXIT_OK : check_gate_is_whole(comparison);
}

static int compare_command(const struct ws_args *args)
{
	struct comparison comparison = { .report.out = stdout, .allowed = NAN };
	char *baseline = ws_args_baseline(args);
	int status;

	status = ws_args_expect(args, baseline ? 1 : 2, 2) ?: read_options(&comparison, args);
	status = status ?: load(&comparison, args);
	if (!status && !baseline)
		status = compare_files(&comparison, args);
	for (int i = 0; i < comparison.nr_sides && !status && baseline; i++)
		status = compare_within(&comparison, &comparison.sides[i], baseline);
	status = status ?: conclude(&comparison);

	for (int i = 0; i < comparison.nr_sides; i++) {
		ws_variants_free(&comparison.sides[i].set);
		ws_result_free(comparison.sides[i].result);
	}
	free(baseline);
	return status;
}

static const struct ws_usage usage = {
	.name = "compare",
	.operands = "OLD.json NEW.json",
	.summary = "compare two saved results, variant by variant",
	.details = "With --baseline, each variant is compared with the baseline in its own file,\n"
		   "and one file is enough.",
	.options = { &ws_option_where, &ws_option_baseline, &ignore_option, &gate_option,
		     &style_option },
};

const struct ws_command ws_compare_command = {
	.usage = &usage,
	.run = compare_command,
};
