// SPDX-License-Identifier: GPL-2.0
/* Pairs of variants, each with the change in time from one to the other. */
#include <math.h>
#include <stdlib.h>

#include "stats/pairs.h"

void ws_pairs_add(struct ws_pairs *pairs, const struct ws_variant *before,
		  const struct ws_variant *after)
{
	struct ws_sample base = ws_variant_sample(before == after ? NULL : before);

	pairs->at = ws_need(reallocarray(pairs->at, pairs->count + 1, sizeof(*pairs->at)));
	pairs->at[pairs->count++] = (struct ws_pair){ before, after,
						      ws_change(base, ws_variant_sample(after)) };
}

static int compare_pairs(const void *left, const void *right)
{
	const struct ws_pair *a = left, *b = right;
	ptrdiff_t groups = (a->before ?: a->after) - (b->before ?: b->after);
	int heads = (b->before == b->after) - (a->before == a->after);

	return groups ?: heads ?: a->after - b->after;
}

void ws_pairs_by_baseline(struct ws_pairs *pairs, const struct ws_variants *set)
{
	*pairs = (struct ws_pairs){ .axes = set->axes };
	ws_for_each_variant(variant, set)
		ws_pairs_add(pairs, variant->baseline, variant);
	if (pairs->count)
		qsort(pairs->at, pairs->count, sizeof(*pairs->at), compare_pairs);
}

bool ws_pair_is_short(const struct ws_pair *pair)
{
	return !isnan(pair->change.p) &&
	       !ws_can_differ(pair->before->times.count, pair->after->times.count);
}
