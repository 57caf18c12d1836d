// SPDX-License-Identifier: GPL-2.0
/* What injected pauses cost: in one run, and against the same configuration without them. */
#include <stdlib.h>

#include "stats/pauses.h"
#include "report/derived.h"
#include "util/real.h"

double ws_injected_ns(const struct ws_counters *worker)
{
	return worker->pause_ns == WS_UNKNOWN ? 0 : ws_real(worker->pause_ns);
}

double ws_paused_share(const struct ws_outcome *run)
{
	const struct ws_record *record = run->record;

	return ws_ratio(record->total.pause_ns, record->elapsed_ns) / record->nr_workers;
}

double ws_stranded_share(const struct ws_outcome *run)
{
	return ws_ratio(run->record->total.stranded_ns, run->record->total.pause_ns);
}

double ws_stranded_ns(const struct ws_outcome *run)
{
	return ws_quotient(ws_per_round(run->record, run->record->total.stranded_ns));
}

double ws_median_of_runs(const struct ws_variant *variant,
			 double (*figure)(const struct ws_outcome *run))
{
	double *values = ws_need(calloc(variant->nr_runs, sizeof(*values)));
	bool known = !variant->bad;
	double median;

	for (size_t i = 0; i < variant->nr_runs; i++) {
		values[i] = figure(variant->runs[i]);
		known &= isfinite(values[i]);
	}
	median = known ? ws_median(ws_sample_sort(values, variant->nr_runs)) : NAN;
	free(values);
	return median;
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
