/* SPDX-License-Identifier: GPL-2.0 */
/* What injected pauses cost: in one run, and against the same configuration without them. */
#ifndef WS_STATS_PAUSES_H
#define WS_STATS_PAUSES_H

#include "stats/pairs.h"

/* The time in which pause_us kept a worker off its CPU. It is 0 in a run without pauses. */
double ws_injected_ns(const struct ws_counters *worker);

/* The share of the workers' time that was paused, and the share of that which stranded work. */
double ws_paused_share(const struct ws_outcome *run);
double ws_stranded_share(const struct ws_outcome *run);

/* The stranded time in one round, over all workers. */
double ws_stranded_ns(const struct ws_outcome *run);

/* The median of one of these figures over @variant's runs. NaN if a run lacks it or ended badly. */
double ws_median_of_runs(const struct ws_variant *variant,
			 double (*figure)(const struct ws_outcome *run));

/*
 * Pair each paused variant with the one that differs from it only by having no pauses, or with
 * NULL if there is none. The caller frees @pairs->at.
 */
void ws_pairs_by_pauses(struct ws_pairs *pairs, const struct ws_variants *set);

#endif
