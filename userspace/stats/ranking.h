/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A sweep as a grid. A choice is what a user may pick, such as a design or a size. A case is what
 * that choice must suit, such as a workload or a number of workers.
 */
#ifndef WS_STATS_RANKING_H
#define WS_STATS_RANKING_H

#include "stats/compare.h"

/* Code alignment alone moves a real or a simulated time this much, so a smaller lead is a tie. */
#define WS_LEAST_LEAD 1.07
#define WS_LEAST_SIMULATED_LEAD 1.03

/* Choices and cases are NAME=VALUE labels, in the order of the experiment. */
struct ws_grid {
	const struct ws_variants *set;
	enum ws_metric metric; /* the time, or else the tail latency of requests */
	double least_lead;
	const char **choices;
	const char **cases;
	size_t nr_choices;
	size_t nr_cases;
	const struct ws_variant **cells;
};

/* Unless @axis is NULL, that setting alone is the choice. */
void ws_grid_init(struct ws_grid *grid, const struct ws_variants *set, const char *axis);
void ws_grid_free(struct ws_grid *grid);

/* The variant for @choice in the case @which, or NULL. */
static inline const struct ws_variant *ws_grid_at(const struct ws_grid *grid, size_t choice,
						  size_t which)
{
	return grid->cells[which * grid->nr_choices + choice];
}

static inline struct ws_sample ws_grid_sample(const struct ws_grid *grid, size_t choice,
					      size_t which)
{
	return ws_variant_values(ws_grid_at(grid, choice, which), grid->metric);
}

static inline double ws_grid_median(const struct ws_grid *grid, size_t choice, size_t which)
{
	return ws_median(ws_grid_sample(grid, choice, which));
}

/* The choice with the least median in the case @which, of those from number @from on. */
size_t ws_grid_best(const struct ws_grid *grid, size_t which, size_t from);

/* Whether @winner is faster beyond noise. All the cases share the test's one chance in twenty. */
bool ws_grid_beats(const struct ws_grid *grid, size_t winner, size_t loser, size_t which);

/* Whether every variant that has a figure has enough runs to pass that test. */
bool ws_grid_is_testable(const struct ws_grid *grid);

/* Whether @variant's rounds are too short for its workers, and whether any of @grid's are. */
bool ws_variant_is_brief(const struct ws_variant *variant);
bool ws_grid_is_brief(const struct ws_grid *grid);

/* A difference between the leader and @choice. @ratio is at least 1, or 0 if there is none. */
struct ws_gap {
	size_t choice;
	size_t which;
	double ratio;
};

struct ws_ranking {
	size_t leader;		/* the choice whose worst case is closest to that case's best */
	struct ws_gap behind;	/* that worst case; the ratio is NaN if no choice has all cases */
	struct ws_gap beaten;	/* the leader's greatest loss beyond noise */
	struct ws_gap furthest; /* and its greatest win */
	struct ws_gap closest;	/* the worst case of the choice that comes closest to it */
	struct ws_gap tied;	/* the greatest difference from a choice that it never beats */
	size_t nr_tied;
	size_t first_tied[5];
	size_t nr_untimed;     /* choices that lack a figure in some case */
	struct ws_gap untimed; /* the first of those, without a ratio */
};

struct ws_ranking ws_rank(const struct ws_grid *grid);

#endif
