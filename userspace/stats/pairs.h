/* SPDX-License-Identifier: GPL-2.0 */
/* Pairs of variants, each with the change in some metric from one to the other. */
#ifndef WS_PAIRS_H
#define WS_PAIRS_H

#include "stats/variants.h"

/*
 * @change leads from @before to @after. If there is nothing to compare @after with,
 * @before is NULL or @after itself.
 */
struct ws_pair {
	const struct ws_variant *before;
	const struct ws_variant *after;
	struct ws_change change;
	enum ws_metric metric; /* the time, unless ws_pair_by() made the pair */
};

/* A list of pairs. A view labels each pair with the values that its @after has for @axes. */
struct ws_pairs {
	struct ws_pair *at;
	size_t count;
	json_t *axes;
};

#define ws_for_each_pair(pair, pairs)                                                           \
	for (const struct ws_pair *(pair) = (pairs)->at; (pair) < (pairs)->at + (pairs)->count; \
	     (pair)++)

/* The same two variants, with the change in @metric. */
struct ws_pair ws_pair_by(const struct ws_pair *pair, enum ws_metric metric);

void ws_pairs_add(struct ws_pairs *pairs, const struct ws_variant *before,
		  const struct ws_variant *after);

/*
 * Pair each variant with its baseline. The pairs are grouped by baseline, and the baseline
 * comes first in its group. The caller frees @pairs->at.
 */
void ws_pairs_by_baseline(struct ws_pairs *pairs, const struct ws_variants *set);

/*
 * Pair each paused variant with the one that differs from it only by having no pauses, or with
 * NULL if there is none. The caller frees @pairs->at.
 */
void ws_pairs_by_pauses(struct ws_pairs *pairs, const struct ws_variants *set);

/* Whether any of @pairs is more than a baseline beside itself. */
bool ws_pairs_compare(const struct ws_pairs *pairs);

/* The ratio of @pair's change, turned so that above 1 is worse. */
static inline double ws_worsening(const struct ws_pair *pair)
{
	const double ratio = pair->change.ratio;

	return ws_metrics[pair->metric].better == WS_HIGHER ? 1 / ratio : ratio;
}

/* Whether @pair has a p-value, but too few runs for it ever to be significant. */
bool ws_pair_is_short(const struct ws_pair *pair);

#endif
