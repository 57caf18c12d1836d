// SPDX-License-Identifier: GPL-2.0
/* Pairs of variants, each with the change in some metric from one to the other. */
#include <math.h>

#include "stats/compare.h"

struct ws_pair ws_pair_of(const struct ws_variant *before, const struct ws_variant *after,
			  enum ws_metric metric)
{
	struct ws_sample base = ws_variant_values(before == after ? NULL : before, metric);

	return (struct ws_pair){ before, after, ws_change(base, ws_variant_values(after, metric)),
				 metric };
}

void ws_pairs_add(struct ws_pairs *pairs, const struct ws_variant *before,
		  const struct ws_variant *after)
{
	ws_grow(pairs->at, pairs->count);
	pairs->at[pairs->count++] = ws_pair_of(before, after, WS_METRIC_time);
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

void ws_pairs_by_pauses(struct ws_pairs *pairs, const struct ws_variants *set)
{
	static const struct ws_setting unpaused = { "pause_us", "0" };
	json_auto_t *held = ws_need(json_copy(set->axes));

	json_object_update(held, set->followers);
	*pairs = (struct ws_pairs){ .axes = set->axes };
	ws_for_each_variant(variant, set)
		if (strcmp(ws_variant_get(variant, unpaused.name) ?: "0", unpaused.value) != 0)
			ws_pairs_add(pairs, ws_find_twin(set, variant, held, &unpaused), variant);
}

bool ws_pairs_compare(const struct ws_pairs *pairs)
{
	ws_for_each_pair(pair, pairs)
		if (pair->before != pair->after)
			return true;
	return false;
}

bool ws_pair_is_short(const struct ws_pair *pair)
{
	return !isnan(pair->change.p) &&
	       ws_least_p(pair->before->samples[pair->metric].count,
			  pair->after->samples[pair->metric].count) >= WS_ALPHA;
}
