// SPDX-License-Identifier: GPL-2.0
/* Ranking the choices of a sweep over all its cases, no further than the runs show. */
#include <math.h>

#include "stats/ranking.h"
#include "util/json.h"

/* The settings that a user chooses. All others describe a case that the choice must suit. */
static const char *const choosable[] = { "deque",	 "size",      "pad",	   "pad_scope",
					 "overflow",	 "victim",    "steal",	   "rescue_us",
					 "heartbeat_us", "terminate", "restraint", "affinity_scope",
					 "chunk",	 "chunking",  "order",	   "copy" };

/* The index of @label among the *@count @labels, to which it is added if it is new. */
static size_t place(const char **labels, size_t *count, const char *label)
{
	const size_t index = ws_word_index(labels, *count, label);

	if (index == *count)
		labels[(*count)++] = label;
	return index;
}

void ws_grid_init(struct ws_grid *grid, const struct ws_variants *set, const char *axis)
{
	json_auto_t *choices = ws_need(json_object());
	json_auto_t *cases = ws_need(json_object());
	const bool serves = set->count && ws_record_serves(set->at->runs[0]->record);

	*grid = (struct ws_grid){ .set = set,
				  .metric = serves ? WS_METRIC_finish_p99 : WS_METRIC_time };
	grid->least_lead = ws_json_string(set->common, "model") &&
					   ws_json_string(set->common, "backend") ?
				   WS_LEAST_SIMULATED_LEAD :
				   WS_LEAST_LEAD;
	ws_for_each_key(name, set->axes) {
		const bool chosen = axis ? !strcmp(name, axis) :
					   ws_word_index(choosable, ARRAY_SIZE(choosable), name) <
						    ARRAY_SIZE(choosable);

		ws_json_set(chosen ? choices : cases, name, json_true());
	}
	if (!json_object_size(choices) && !json_object_del(cases, "backend"))
		ws_json_set(choices, "backend", json_true());

	grid->choices = ws_need(calloc(set->count + 1, sizeof(*grid->choices)));
	grid->cases = ws_need(calloc(set->count + 1, sizeof(*grid->cases)));
	ws_for_each_variant(variant, set) {
		place(grid->choices, &grid->nr_choices, ws_variant_label(variant, choices));
		place(grid->cases, &grid->nr_cases, ws_variant_label(variant, cases));
		if (ws_record_serves(variant->runs[0]->record) != serves)
			grid->metric = WS_METRIC_time;
	}
	grid->cells = ws_need(calloc(grid->nr_choices * grid->nr_cases + 1, sizeof(set->at)));
	ws_for_each_variant(variant, set)
		grid->cells[place(grid->cases, &grid->nr_cases, ws_variant_label(variant, cases)) *
				    grid->nr_choices +
			    place(grid->choices, &grid->nr_choices,
				  ws_variant_label(variant, choices))] = variant;
}

void ws_grid_free(struct ws_grid *grid)
{
	free(grid->choices);
	free(grid->cases);
	free(grid->cells);
}

size_t ws_grid_best(const struct ws_grid *grid, size_t which, size_t from)
{
	size_t best = from;

	for (size_t i = from; i < grid->nr_choices; i++)
		if (ws_grid_median(grid, i, which) < ws_grid_median(grid, best, which) ||
		    isnan(ws_grid_median(grid, best, which)))
			best = i;
	return best;
}

bool ws_grid_is_testable(const struct ws_grid *grid)
{
	for (size_t i = 0; i < grid->nr_choices * grid->nr_cases; i++) {
		const size_t count = ws_variant_values(grid->cells[i], grid->metric).count;

		if (count && ws_least_p(count, count) >= WS_ALPHA / (double)grid->nr_cases)
			return false;
	}
	return true;
}

bool ws_variant_is_brief(const struct ws_variant *variant)
{
	return ws_median(ws_variant_sample(variant)) <
	       ws_shortest_round_ns(ws_variant_workers(variant));
}

bool ws_grid_is_brief(const struct ws_grid *grid)
{
	ws_for_each_variant(variant, grid->set)
		if (ws_variant_is_brief(variant))
			return true;
	return false;
}

bool ws_grid_beats(const struct ws_grid *grid, size_t winner, size_t loser, size_t which)
{
	const struct ws_change change = ws_change(ws_grid_sample(grid, winner, which),
						  ws_grid_sample(grid, loser, which));

	return change.ratio > grid->least_lead && change.p < WS_ALPHA / (double)grid->nr_cases;
}

/* Among many equal choices some pair seems to differ, so first they are tested all at once. */
static bool choices_differ(const struct ws_grid *grid, size_t which)
{
	struct ws_sample *samples __free(free) =
		ws_need(calloc(grid->nr_choices, sizeof(*samples)));

	for (size_t i = 0; i < grid->nr_choices; i++)
		samples[i] = ws_grid_sample(grid, i, which);
	return grid->nr_choices == 2 ||
	       ws_kruskal_wallis(samples, grid->nr_choices) < WS_ALPHA / (double)grid->nr_cases;
}

static void note_gap(struct ws_gap *widest, struct ws_gap gap)
{
	if (gap.ratio > widest->ratio)
		*widest = gap;
}

/* The case in which @choice is furthest behind the best. The ratio is NaN if a case is missing. */
static struct ws_gap worst_case(const struct ws_grid *grid, const size_t *best, size_t choice)
{
	struct ws_gap worst = {};

	for (size_t i = 0; i < grid->nr_cases; i++) {
		const double least = ws_grid_median(grid, best[i], i);
		const struct ws_gap gap = { best[i], i, ws_grid_median(grid, choice, i) / least };

		if (isnan(gap.ratio) && !isnan(least))
			return gap;
		note_gap(&worst, gap);
	}
	return worst;
}

static void choose_leader(struct ws_ranking *ranking, const struct ws_grid *grid, bool *timed)
{
	size_t *best __free(free) = ws_need(calloc(grid->nr_cases, sizeof(*best)));

	for (size_t i = 0; i < grid->nr_cases; i++)
		best[i] = ws_grid_best(grid, i, 0);
	for (size_t i = 0; i < grid->nr_choices; i++) {
		const struct ws_gap worst = worst_case(grid, best, i);

		timed[i] = worst.ratio > 0;
		if (!timed[i] && !ranking->nr_untimed++)
			ranking->untimed = (struct ws_gap){ i, worst.which };
		if (timed[i] && !(ranking->behind.ratio <= worst.ratio)) {
			ranking->leader = i;
			ranking->behind = worst;
		}
	}
}

/* Set @other against the leader. Only in the cases that @differ can either beat the other. */
static void add_rival(struct ws_ranking *ranking, const struct ws_grid *grid, const bool *differ,
		      size_t other, bool timed)
{
	struct ws_gap lost = {}, worst = {}, apart = {};

	for (size_t i = 0; i < grid->nr_cases; i++) {
		const double ratio = ws_grid_median(grid, other, i) /
				     ws_grid_median(grid, ranking->leader, i);

		note_gap(&worst, (struct ws_gap){ other, i, ratio });
		note_gap(&apart, (struct ws_gap){ other, i, fmax(ratio, 1 / ratio) });
		if (differ[i] && ws_grid_beats(grid, ranking->leader, other, i))
			note_gap(&lost, (struct ws_gap){ other, i, ratio });
		if (differ[i] && ws_grid_beats(grid, other, ranking->leader, i))
			note_gap(&ranking->beaten, (struct ws_gap){ other, i, 1 / ratio });
	}
	note_gap(&ranking->furthest, lost);
	if (timed && worst.ratio < ranking->closest.ratio)
		ranking->closest = worst;
	if (lost.ratio || !timed)
		return;
	note_gap(&ranking->tied, apart);
	if (ranking->nr_tied < ARRAY_SIZE(ranking->first_tied))
		ranking->first_tied[ranking->nr_tied] = other;
	ranking->nr_tied++;
}

struct ws_ranking ws_rank(const struct ws_grid *grid)
{
	struct ws_ranking ranking = { .behind.ratio = NAN, .closest.ratio = INFINITY };
	bool *differ __free(free) = ws_need(calloc(grid->nr_cases, sizeof(*differ)));
	bool *timed __free(free) = ws_need(calloc(grid->nr_choices, sizeof(*timed)));

	choose_leader(&ranking, grid, timed);
	if (isnan(ranking.behind.ratio))
		return ranking;
	for (size_t i = 0; i < grid->nr_cases; i++)
		differ[i] = choices_differ(grid, i);
	for (size_t other = 0; other < grid->nr_choices; other++)
		if (other != ranking.leader)
			add_rival(&ranking, grid, differ, other, timed[other]);
	return ranking;
}
