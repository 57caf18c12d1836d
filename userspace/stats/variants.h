/* SPDX-License-Identifier: GPL-2.0 */
/* A variant is the runs of a result that share one configuration. Each can have a baseline. */
#ifndef WS_VARIANTS_H
#define WS_VARIANTS_H

#include "result/metrics.h"
#include "stats/statistics.h"

/* The runs of one configuration. Every figure comes from those whose verdict is ok. */
struct ws_variant {
	json_t *settings; /* strings: parameters, "backend"; at times "model", "graph", "copy" */
	char *label;	  /* NAME=VALUE for each of the axes of its set */
	const struct ws_outcome **runs;
	size_t nr_runs;
	size_t nr_disturbed;
	u32 caveats;	 /* of any of its runs, or of the experiment */
	size_t position; /* in the experiment */

	const struct ws_outcome *typical; /* the run of median time, or NULL */
	const struct ws_outcome *bad;	  /* a failed run, else an aborted one, else NULL */
	struct ws_sample samples[WS_NR_METRICS];
	double medians[WS_NR_METRICS];

	const struct ws_variant *baseline; /* may be itself, or NULL */
	const struct ws_variant *alone;	   /* the same on one worker, or NULL */
};

/*
 * The variants of one result. Each setting is a key of just one of @axes, @followers and
 * @common.
 */
struct ws_variants {
	const struct ws_result *result;
	struct ws_variant *at;
	size_t count;
	json_t *axes;	   /* enough to tell the variants apart */
	json_t *followers; /* these differ too, as defaults that depend on an axis do */
	json_t *common;	   /* with the one value that each has, wherever it applies */
};

#define ws_for_each_variant(variant, set)                                                     \
	for (struct ws_variant * (variant) = (set)->at; (variant) < (set)->at + (set)->count; \
	     (variant)++)

/* A set of settings' names is the keys of an object. */
#define ws_for_each_key(key, object)                                                    \
	for (const char *(key) = json_object_iter_key(json_object_iter(object)); (key); \
	     (key) = json_object_iter_key(json_object_iter_next(object,                 \
								json_object_key_to_iter(key))))

/* Group the runs into variants, in the order of the experiment. @result must outlast @set. */
void ws_variants_init(struct ws_variants *set, const struct ws_result *result);
void ws_variants_free(struct ws_variants *set);

/*
 * Give each variant the baseline that has these NAME=VALUE @words and is
 * otherwise the same. With NULL, it is the first variant that did the same work.
 */
int ws_variants_choose_baseline(struct ws_variants *set, const char *words);

/* Return the value of the setting @name, or NULL if it does not apply. */
const char *ws_variant_get(const struct ws_variant *variant, const char *name);

/* Whether each of @names is the same wherever it applies to both. */
bool ws_variants_agree(const struct ws_variant *a, const struct ws_variant *b, json_t *names);

/*
 * The first variant that has @setting, and agrees with @variant on the rest of @held, or NULL.
 * A parameter that does not apply counts as 0. This removes the setting's name from @held.
 */
const struct ws_variant *ws_find_twin(const struct ws_variants *set,
				      const struct ws_variant *variant, json_t *held,
				      const struct ws_setting *setting);

/* Return a new string with NAME=VALUE for each of @names that applies to @variant. */
char *ws_variant_label(const struct ws_variant *variant, json_t *names);

/*
 * Return the values that may be compared. There are none if any run failed or aborted,
 * because the runs that beat a time-out are the fast ones, and would bias the sample.
 */
static inline struct ws_sample ws_variant_values(const struct ws_variant *variant,
						 enum ws_metric metric)
{
	return variant && !variant->bad ? variant->samples[metric] : (struct ws_sample){ 0 };
}

/* The same for its times. */
static inline struct ws_sample ws_variant_sample(const struct ws_variant *variant)
{
	return ws_variant_values(variant, WS_METRIC_time);
}

/* The run to show: the median, or else the first, which may explain why none ended well. */
static inline const struct ws_outcome *ws_variant_run(const struct ws_variant *variant)
{
	return variant->typical ?: variant->runs[0];
}

static inline u32 ws_variant_workers(const struct ws_variant *variant)
{
	return variant->runs[0]->record->nr_workers;
}

/* The speed-up of @variant over the median time of the same configuration on one worker. */
struct ws_estimate ws_variant_speed_up(const struct ws_variant *variant);

#endif
