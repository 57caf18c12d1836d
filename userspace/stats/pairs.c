// SPDX-License-Identifier: GPL-2.0
/* Pairs of variants, each with the change in some metric from one to the other. */
#include <math.h>
#include <stdlib.h>

#include "stats/pairs.h"

struct ws_pair ws_pair_by(const struct ws_pair *pair, enum ws_metric metric)
{
	const struct ws_variant *before = pair->before, *after = pair->after;
	struct ws_sample base = ws_variant_values(before == after ? NULL : before, metric);

	return (struct ws_pair){ before, after, ws_change(base, ws_variant_values(after, metric)),
				 metric };
}

void ws_pairs_add(struct ws_pairs *pairs, const struct ws_variant *before,
		  const struct ws_variant *after)
{
	const struct ws_pair pair = { .before = before, .after = after };

	pairs->at = ws_need(reallocarray(pairs->at, pairs->count + 1, sizeof(*pairs->at)));
	pairs->at[pairs->count++] = ws_pair_by(&pair, WS_METRIC_time);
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

/* A result from before there were pauses has no pause_us. */
static bool is_paused(const struct ws_variant *variant)
{
	return strcmp(ws_variant_get(variant, "pause_us") ?: "0", "0") != 0;
}

static const struct ws_variant *find_unpaused(const struct ws_variants *set,
					      const struct ws_variant *variant, json_t *held)
{
	ws_for_each_variant(other, set)
		if (!is_paused(other) && ws_variants_agree(variant, other, held))
			return other;
	return NULL;
}

void ws_pairs_by_pauses(struct ws_pairs *pairs, const struct ws_variants *set)
{
	json_t *held = ws_need(json_copy(set->axes));

	json_object_update(held, set->followers);
	json_object_del(held, "pause_us");
	*pairs = (struct ws_pairs){ .axes = set->axes };
	ws_for_each_variant(variant, set)
		if (is_paused(variant))
			ws_pairs_add(pairs, find_unpaused(set, variant, held), variant);
	json_decref(held);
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
