/* SPDX-License-Identifier: GPL-2.0 */
/* Pairs of variants, each with the change in time from one to the other. */
#ifndef WS_PAIRS_H
#define WS_PAIRS_H

#include "stats/variants.h"

/* A row of a table. @before is NULL or @after itself where there is nothing to compare. */
struct ws_pair {
	const struct ws_variant *before;
	const struct ws_variant *after;
	struct ws_change change;
};

/* Rows are labelled with @after's values of @axes. */
struct ws_pairs {
	struct ws_pair *at;
	size_t count;
	json_t *axes;
};

#define ws_for_each_pair(pair, pairs)                                                           \
	for (const struct ws_pair *(pair) = (pairs)->at; (pair) < (pairs)->at + (pairs)->count; \
	     (pair)++)

void ws_pairs_add(struct ws_pairs *pairs, const struct ws_variant *before,
		  const struct ws_variant *after);

/* Each variant with its baseline, and after it. Free @pairs->at. */
void ws_pairs_by_baseline(struct ws_pairs *pairs, const struct ws_variants *set);

/* Whether @pair has a p-value, but too few runs for it ever to be significant. */
bool ws_pair_is_short(const struct ws_pair *pair);

#endif
