/* SPDX-License-Identifier: GPL-2.0 */
/* How many workers are enough. A series is the variants that differ only in their workers. */
#ifndef WS_SCALING_H
#define WS_SCALING_H

#include "stats/variants.h"

/* More workers are worth having if they raise the speed by this share. */
#define WS_WORTHWHILE_GAIN 0.10

/*
 * What a series shows. Only the numbers of workers that have a time count. The knee is the
 * fewest workers on which no greater number makes a worthwhile gain. If it is @most, the
 * series was still gaining where it ended.
 */
struct ws_scaling {
	u32 knee;	 /* by the medians */
	u32 earliest;	 /* the least that the knee may be, by the times' intervals */
	u32 latest;	 /* and the greatest; both are 0 if there are too few runs for intervals */
	u32 most;	 /* the greatest number of workers that has a time */
	double slowdown; /* the time on @most, over that at the knee */
	u32 crowded;	 /* the fewest workers that had to share CPUs, or 0 */
	u32 untimed;	 /* how many variants have no time */
	u32 caveats;
	bool disturbed;
};

/* The axes of @set, without the one that sets the number of workers. A new reference. */
json_t *ws_series_axes(const struct ws_variants *set);

/*
 * Measure the series that ends with @last. Return false if @last is not the variant of its
 * series with most workers, or if fewer than two numbers of workers have a time.
 */
bool ws_measure_scaling(struct ws_scaling *scaling, const struct ws_variants *set,
			const struct ws_variant *last);

#endif
