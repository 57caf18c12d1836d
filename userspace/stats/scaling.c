// SPDX-License-Identifier: GPL-2.0
/* Finding the number of workers past which more gain little. */
#include <math.h>

#include "stats/compare.h"

struct point {
	u32 workers;
	struct ws_estimate time;
};

/* How to read two intervals, when asking what more workers gain. */
enum reading {
	MEDIANS,
	LEAST_GAIN,
	MOST_GAIN
};

json_t *ws_series_axes(const struct ws_variants *set)
{
	json_t *names = ws_need(json_copy(set->axes));

	json_object_del(names, json_object_get(names, "workers") ? "workers" : "cpus");
	return names;
}

static double speed_up(const struct point *from, const struct point *to, enum reading reading)
{
	if (reading == LEAST_GAIN)
		return from->time.low / to->time.high;
	if (reading == MOST_GAIN)
		return from->time.high / to->time.low;
	return from->time.median / to->time.median;
}

/* From 15 workers to 16, even perfect scaling gains little. Half of that still counts. */
static bool keeps_pace(const struct point *from, const struct point *to, enum reading reading)
{
	return speed_up(from, to, reading) - 1 >= ((double)to->workers / from->workers - 1) / 2;
}

/* A curve may stall and then rise again, so each point is set against all that follow it. */
static const struct point *find_knee(const struct point *knee, const struct point *end,
				     enum reading reading)
{
	const struct point *later = knee + 1;

	while (later < end) {
		if (speed_up(knee, later, reading) >= 1 + WS_WORTHWHILE_GAIN)
			later = ++knee;
		later++;
	}
	return keeps_pace(knee, end - 1, reading) ? end - 1 : knee;
}

/* Insert in order of workers. Of several lists of as many CPUs, the fastest counts. */
static void add_point(struct point *points, size_t *count, struct point point)
{
	size_t at = 0;

	while (at < *count && points[at].workers < point.workers)
		at++;
	if (at == *count || points[at].workers > point.workers)
		memmove(&points[at + 1], &points[at], ((*count)++ - at) * sizeof(point));
	else if (points[at].time.median <= point.time.median)
		return;
	points[at] = point;
}

static void find_knees(struct ws_scaling *scaling, const struct point *points, size_t count)
{
	const struct point *end = points + count, *knee = find_knee(points, end, MEDIANS);

	scaling->knee = knee->workers;
	scaling->most = end[-1].workers;
	scaling->slowdown = speed_up(end - 1, knee, MEDIANS);
	for (const struct point *point = points; point < end; point++)
		if (isnan(point->time.low))
			return;
	scaling->earliest = find_knee(points, end, LEAST_GAIN)->workers;
	scaling->latest = find_knee(points, end, MOST_GAIN)->workers;
}

static bool ends_series(const struct ws_variants *set, const struct ws_variant *last, json_t *axes)
{
	ws_for_each_variant(other, set) {
		const u32 ours = ws_variant_workers(last), theirs = ws_variant_workers(other);

		if ((theirs > ours || (theirs == ours && other > last)) &&
		    ws_variants_agree(last, other, axes))
			return false;
	}
	return true;
}

static size_t gather(struct ws_scaling *scaling, struct point *points,
		     const struct ws_variants *set, const struct ws_variant *last, json_t *axes)
{
	size_t count = 0;

	ws_for_each_variant(variant, set) {
		struct point point = { .workers = ws_variant_workers(variant) };

		if (!ws_variants_agree(last, variant, axes))
			continue;
		point.time = ws_estimate(ws_variant_sample(variant));
		if (isnan(point.time.median)) {
			scaling->untimed++;
			continue;
		}
		add_point(points, &count, point);
		scaling->caveats |= variant->caveats;
		scaling->disturbed |= variant->nr_disturbed > 0;
		if (ws_outcome_shares_cpus(variant->runs[0]))
			scaling->crowded = min_t(u32, scaling->crowded ?: point.workers,
						 point.workers);
	}
	return count;
}

bool ws_measure_scaling(struct ws_scaling *scaling, const struct ws_variants *set,
			const struct ws_variant *last)
{
	struct point *points __free(free) = ws_need(calloc(set->count, sizeof(*points)));
	json_auto_t *axes = ws_series_axes(set);
	size_t count = 0;

	*scaling = (struct ws_scaling){};
	if (json_object_size(axes) < json_object_size(set->axes) && ends_series(set, last, axes))
		count = gather(scaling, points, set, last, axes);
	if (count > 1)
		find_knees(scaling, points, count);
	return count > 1;
}
