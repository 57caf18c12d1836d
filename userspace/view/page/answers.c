// SPDX-License-Identifier: GPL-2.0
/* What a sweep shows, in one sentence with its figure. docs/survey.md gives the rules. */
#include "view/page/page.h"

const char *ws_format_ratio(double ratio)
{
	if (ratio < 0.1)
		return ws_phrase("%.2gx", ratio);
	return ws_phrase("%.*fx", ratio < 10 ? 2 : ratio < 100, ratio);
}

/* NAME=VALUE words, without the names that a reader does not need. */
static const char *shorten(const char *label)
{
	char *copy __free(free) = ws_need(strdup(label)), *rest = copy, *word, *text = NULL;

	while ((word = strtok_r(rest, " ", &rest))) {
		const bool plain = !strncmp(word, "deque=", 6) || !strncmp(word, "workload=", 9);

		ws_append(&text, " ", "%s", plain ? strchr(word, '=') + 1 : word);
	}
	return ws_keep(text) ?: "";
}

static const char *name(const struct ws_grid *grid, size_t choice)
{
	const char *label = grid->choices[choice];

	if (!strcmp(label, "backend=kernel"))
		return "the module";
	return strcmp(label, "backend=user") ? shorten(label) : "user threads";
}

static const char *where(const struct ws_grid *grid, size_t which)
{
	const char *label = grid->cases[which];

	if (grid->nr_cases == 1)
		return "";
	return ws_phrase(strncmp(label, "workload=", 9) ? " with %s" : " on %s", shorten(label));
}

/* "takes 1.20x the time", or the same for a latency. */
static const char *word_ratio(const struct ws_grid *grid, const char *figure)
{
	return ws_phrase(grid->metric == WS_METRIC_time ? "takes %s the time" :
							  "has %s the 99th percentile",
			 figure);
}

static const char *describe_gap(const struct ws_grid *grid, const struct ws_gap *gap)
{
	return ws_phrase("%s%s", word_ratio(grid, ws_format_ratio(gap->ratio)),
			 where(grid, gap->which));
}

static const char *list_tied(const struct ws_grid *grid, const struct ws_ranking *ranking)
{
	char *list = NULL;

	if (ranking->nr_tied >
	    (strchr(grid->choices[0], ' ') ? 2 : ARRAY_SIZE(ranking->first_tied)))
		return ws_phrase("%zu others", ranking->nr_tied);
	for (size_t i = 0; i < ranking->nr_tied; i++)
		ws_append(&list, ws_joint(i, ranking->nr_tied), "%s",
			  name(grid, ranking->first_tied[i]));
	return ws_keep(list);
}

static const char *answer_best(const struct ws_grid *grid)
{
	const struct ws_ranking ranking = ws_rank(grid);
	const struct ws_gap *furthest = &ranking.furthest, *behind = &ranking.behind;
	const bool doubtful = behind->ratio > fmax(grid->least_lead, ranking.tied.ratio * 1.001);
	const char *leader = name(grid, ranking.leader);
	const char *at_worst = ws_phrase("%s of %s%s",
					 word_ratio(grid, ws_format_ratio(behind->ratio)),
					 name(grid, behind->choice), where(grid, behind->which));
	char *text;

	if (isnan(behind->ratio) || grid->nr_choices - ranking.nr_untimed < 2)
		return "cannot tell, as too few variants have a figure in every case";
	if (ranking.beaten.ratio)
		text = ws_sprintf("nothing wins everywhere: %s comes closest, and at worst %s",
				  leader, at_worst);
	else if (doubtful)
		text = ws_sprintf("cannot tell: %s comes closest, but within noise it %s", leader,
				  at_worst);
	else if (!furthest->ratio)
		text = ws_sprintf(
			"cannot tell the %zu choices apart: their medians are within %s of %s",
			ranking.nr_tied + 1, ws_format_ratio(ranking.tied.ratio), leader);
	else if (ranking.nr_tied)
		text = ws_sprintf("cannot tell %s from %s (within %s)", leader,
				  list_tied(grid, &ranking), ws_format_ratio(ranking.tied.ratio));
	else
		text = ws_sprintf(ws_grid_is_brief(grid) ? "%s leads: the next best, %s, %s" :
							   "choose %s: the next best, %s, %s",
				  leader, name(grid, ranking.closest.choice),
				  describe_gap(grid, &ranking.closest));
	if (furthest->ratio && (ranking.beaten.ratio || doubtful || ranking.nr_tied))
		ws_append(&text, ranking.beaten.ratio || doubtful ? "; " : ", but ", "%s %s",
			  name(grid, furthest->choice), describe_gap(grid, furthest));
	if (ranking.nr_untimed)
		ws_append(&text, "; ", "%s has no figure%s", name(grid, ranking.untimed.choice),
			  where(grid, ranking.untimed.which));
	if (ranking.nr_untimed > 1)
		ws_append(&text, ", ", "and %zu more lack one", ranking.nr_untimed - 1);
	return ws_keep(text);
}

/* The first choice against the best of the others, in the case that suits it most and least. */
static const char *answer_first(const struct ws_grid *grid)
{
	struct ws_gap ends[2] = { { .ratio = INFINITY }, {} };
	bool shown[2] = {}, any = false;
	size_t untimed = 0;
	char *text;

	for (size_t i = 0; i < grid->nr_cases; i++) {
		const size_t other = ws_grid_best(grid, i, 1);
		const double ratio = ws_grid_median(grid, 0, i) / ws_grid_median(grid, other, i);
		const bool differs = ws_grid_beats(grid, 0, other, i) ||
				     ws_grid_beats(grid, other, 0, i);

		any |= differs;
		untimed += isnan(ratio);
		for (int end = 0; end < 2; end++) {
			if (end ? ratio > ends[1].ratio : ratio < ends[0].ratio) {
				ends[end] = (struct ws_gap){ other, i, ratio };
				shown[end] = differs;
			}
		}
	}
	if (!ends[1].ratio)
		return ws_phrase("cannot tell, as no case has a figure for both %s and another",
				 name(grid, 0));
	text = any ? ws_sprintf("%s", name(grid, 0)) :
		     ws_sprintf("cannot tell %s from %s: it", name(grid, 0),
				grid->nr_choices > 2 ? "the best of the others" : name(grid, 1));
	ws_append(&text, " ", "%s of %s%s%s", word_ratio(grid, ws_format_ratio(ends[0].ratio)),
		  name(grid, ends[0].choice), where(grid, ends[0].which),
		  any && !shown[0] ? " (within noise)" : "");
	if (ends[0].which != ends[1].which)
		ws_append(&text, " ", "at best, and %s that of %s%s%s at worst",
			  ws_format_ratio(ends[1].ratio), name(grid, ends[1].choice),
			  where(grid, ends[1].which), any && !shown[1] ? " (within noise)" : "");
	if (untimed)
		ws_append(&text, "; ", "%zu of %zu cases lack a figure", untimed, grid->nr_cases);
	return ws_keep(text);
}

static double speed_up(const struct ws_variant *variant)
{
	return ws_variant_speed_up(variant).median;
}

/* Whether @after is faster than @before, beyond noise. */
static bool gains(const struct ws_grid *grid, const struct ws_variant *before,
		  const struct ws_variant *after)
{
	const struct ws_change change = ws_change(ws_variant_sample(after),
						  ws_variant_sample(before));

	return change.significant && change.ratio > grid->least_lead;
}

/* The speed-ups of the other series, on the workers of @last. */
static void add_other_series(char **text, const struct ws_grid *grid, const struct ws_variant *last)
{
	double least = NAN, most = NAN;

	ws_for_each_variant(other, grid->set) {
		if (other != last && ws_variant_workers(other) == ws_variant_workers(last)) {
			least = fmin(least, speed_up(other));
			most = fmax(most, speed_up(other));
		}
	}
	if (least > 0)
		ws_append(text, "; ",
			  strcmp(ws_format_ratio(least), ws_format_ratio(most)) ?
				  "the rest reach %s to %s" :
				  "the rest reach %s",
			  ws_format_ratio(least), ws_format_ratio(most));
}

/* The first series, which has the default design in a survey. */
static const char *answer_scaling(const struct ws_grid *grid)
{
	json_auto_t *axes = ws_series_axes(grid->set);
	const struct ws_variant *last = NULL, *peak = NULL;
	struct ws_scaling scaling = {};
	const char *series, *figure;
	char *text;

	ws_for_each_variant(variant, grid->set) {
		if (!ws_variants_agree(variant, grid->set->at, axes) || !(speed_up(variant) > 0))
			continue;
		if (!last || ws_variant_workers(variant) > ws_variant_workers(last))
			last = variant;
		if (!peak || speed_up(variant) > speed_up(peak))
			peak = variant;
	}
	if (!last || last == last->alone)
		return "cannot tell, as one worker or all the others have no time";
	if (last->caveats & BIT(WS_CAVEAT_UNACCOUNTED))
		return "cannot tell, as only a part of the heap was marked";
	series = shorten(ws_variant_label(last, axes));
	if (peak == peak->alone || !gains(grid, last, peak))
		peak = last;
	figure = ws_phrase("%s runs %s as fast on %u workers as on one", *series ? series : "it",
			   ws_format_ratio(speed_up(peak)), ws_variant_workers(peak));

	if (!gains(grid, peak->alone, peak) && !gains(grid, peak, peak->alone))
		text = ws_sprintf("cannot tell: within noise, %s", figure);
	else if (ws_variant_is_brief(last) && !last->runs[0]->record->graph_hash)
		text = ws_sprintf("cannot tell how far a longer run would scale, but %s", figure);
	else
		text = ws_sprintf("%s", figure);
	if (peak != last)
		ws_append(&text, ", ", "and only %s on %u", ws_format_ratio(speed_up(last)),
			  ws_variant_workers(last));
	else if (!ws_variant_is_brief(last) && ws_measure_scaling(&scaling, grid->set, last) &&
		 scaling.latest && scaling.latest < scaling.most)
		ws_append(&text, ", ", "and past %u more gain under %.0f%%", scaling.latest,
			  100 * WS_WORTHWHILE_GAIN);
	add_other_series(&text, grid, last);
	return ws_keep(text);
}

/* One choice is the real machine, and the other its model. */
static const char *answer_error(const struct ws_grid *grid)
{
	double *errors __free(free) = ws_need(calloc(grid->nr_cases, sizeof(*errors)));
	const size_t model = !ws_outcome_simulated(grid->set->at->runs[0]);
	struct ws_gap worst = {};
	size_t count = 0;

	for (size_t i = 0; i < grid->nr_cases; i++) {
		const double ratio = ws_grid_median(grid, model, i) /
				     ws_grid_median(grid, !model, i);

		if (isnan(ratio) || ws_outcome_shares_cpus(ws_grid_at(grid, model, i)->runs[0]))
			continue;
		errors[count++] = fabs(ratio - 1);
		if (fmax(ratio, 1 / ratio) > worst.ratio)
			worst = (struct ws_gap){ model, i, fmax(ratio, 1 / ratio) };
	}
	if (!count)
		return "cannot tell, as no case has both a real and a simulated time";
	return ws_phrase("over %zu of %zu cases the model's median error is %.0f%%, %s %s%s", count,
			 grid->nr_cases, 100 * ws_median(ws_sample_sort(errors, count)),
			 "and its worst is", ws_format_ratio(worst.ratio),
			 where(grid, worst.which));
}

static const char *conclude(const struct ws_grid *grid, enum ws_answer_kind kind, u32 caveats)
{
	if (caveats & BIT(WS_CAVEAT_EMULATED))
		return "cannot tell, as emulated times say nothing of real hardware";
	if (caveats & BIT(WS_CAVEAT_INFLATED))
		return "cannot tell, as these times rest on wake-ups, which hosting slows down";
	if (grid->nr_choices < 2 && kind != WS_ANSWER_SCALING && caveats & BIT(WS_CAVEAT_CUT_SHORT))
		return "cannot tell, as the experiment was cut short";
	if (grid->set->count == 1 && kind != WS_ANSWER_SCALING && ws_grid_sample(grid, 0, 0).count)
		return ws_phrase("the %s is %s",
				 grid->metric == WS_METRIC_time ? "time" : "99th percentile",
				 ws_format_time(ws_grid_median(grid, 0, 0)));
	if (kind != WS_ANSWER_SCALING && grid->nr_choices < 2)
		return grid->set->count == 1 ? "cannot tell, as the one variant has no figure" :
					       "these runs compare no designs or policies";
	if (kind == WS_ANSWER_ERROR)
		return answer_error(grid);
	if (!ws_grid_is_testable(grid) &&
	    (kind != WS_ANSWER_SCALING || grid->set->at->nr_runs < WS_RUNS_FOR_TEST))
		return "cannot tell, as there are too few runs for a test";
	if (kind == WS_ANSWER_SCALING)
		return answer_scaling(grid);
	return kind == WS_ANSWER_FIRST ? answer_first(grid) : answer_best(grid);
}

const char *ws_answer(const struct ws_grid *grid, enum ws_answer_kind kind)
{
	const u32 caveats = ws_result_caveats(grid->set->result);
	const char *text = conclude(grid, kind, caveats);
	const char *workers = ws_json_string(grid->set->common, "workers");
	const char *design = ws_json_string(grid->set->common, "deque");
	const char *workload = ws_json_string(grid->set->common, "workload");
	char *scope __free(free) = NULL;

	/* A name keeps its case, so the sentence starts with where it holds. */
	if (caveats & BIT(WS_CAVEAT_SIMULATED) && kind != WS_ANSWER_ERROR)
		ws_append(&scope, " ", "in simulation");
	if (design)
		ws_append(&scope, " ", "for %s", design);
	if (workload && !grid->set->at->runs[0]->record->graph_hash)
		ws_append(&scope, " ", "on %.*s",
			  (int)(grid->metric == WS_METRIC_time ? strlen(workload) :
								 strcspn(workload, ":")),
			  workload);
	if (workers)
		ws_append(&scope, " ", "with %s worker%s", workers,
			  strcmp(workers, "1") ? "s" : "");
	if (!scope)
		scope = ws_sprintf("in these runs");
	*scope = toupper(*scope);
	return ws_phrase("%s, %s.", scope, text);
}
