/* SPDX-License-Identifier: GPL-2.0 */
/* The variants of a sweep, and what can be concluded from comparing them. */
#ifndef WS_STATS_COMPARE_H
#define WS_STATS_COMPARE_H

#include "result/metrics.h"
#include "stats/statistics.h"

/*
 * variants.c:
 * A variant is the runs of a result that share one configuration. Each can have a baseline.
 */

/* The runs of one configuration. Every figure comes from those whose verdict is ok. */
struct ws_variant {
	json_t *settings;  /* strings: parameters, backend; at times model, step, graph and more */
	const char *label; /* NAME=VALUE for each of the axes of its set */
	const struct ws_outcome **runs;
	size_t nr_runs;
	size_t nr_disturbed;
	u32 caveats;	 /* of any of its runs, or of the experiment */
	size_t position; /* in the experiment */

	const struct ws_outcome *typical; /* the run of median time, or NULL */
	const struct ws_outcome *bad;	  /* a failed run, else an aborted one, else NULL */
	struct ws_sample samples[WS_NR_METRICS];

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

/* NAME=VALUE for each of @names that applies to @variant, as a phrase. */
const char *ws_variant_label(const struct ws_variant *variant, json_t *names);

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

/* Put @metric of the runs that ended well in @values. With @net, a time is less the host's. */
struct ws_sample ws_variant_gather(double *values, const struct ws_variant *variant,
				   enum ws_metric metric, bool net);

/* The speed-up of @variant over the median time of the same configuration on one worker. */
struct ws_estimate ws_variant_speed_up(const struct ws_variant *variant);

/* pairs.c: pairs of variants, each with the change in some metric from one to the other. */

/*
 * @change leads from @before to @after. If there is nothing to compare @after with,
 * @before is NULL or @after itself.
 */
struct ws_pair {
	const struct ws_variant *before;
	const struct ws_variant *after;
	struct ws_change change;
	enum ws_metric metric;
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

struct ws_pair ws_pair_of(const struct ws_variant *before, const struct ws_variant *after,
			  enum ws_metric metric);

/* Add a pair by time. */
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

/* match.c: pairing the variants of two results by configuration. */

/*
 * Pair each variant of @new with the one of @old that differs in nothing but the keys of
 * @ignored, the backend, the list of CPUs and the limits. A variant without a partner is
 * left out. The caller frees @pairs->at.
 */
void ws_pairs_by_configuration(struct ws_pairs *pairs, const struct ws_variants *old,
			       const struct ws_variants *new, json_t *ignored);

/* Return a new object whose keys are the settings in which the two variants differ. */
json_t *ws_differences(const struct ws_variant *old, const struct ws_variant *new);

/*
 * Find the first variant of @set with the fewest differences that keep it from being paired with
 * @variant. They are the keys of the new object *@names.
 */
const struct ws_variant *ws_nearest_variant(const struct ws_variants *set,
					    const struct ws_variant *variant, json_t *ignored,
					    json_t **names);

/* gate.c: the gate of wsbench compare, which decides its exit status. */

/* One of the files that are compared. */
struct ws_side {
	const char *path;
	struct ws_result *result;
	struct ws_variants set;
};

/* One pair by one metric. ws_gate_judge() fills in the other members. */
struct ws_gate_row {
	struct ws_pair pair;
	double ratio; /* of the medians, without the time that the host took; above 1 is worse */
	double drift; /* the ratio that the machine alone may have caused; at least 1 */
	bool slower;
	bool decided; /* it is slower, or has the runs to have shown that */
};

struct ws_gate {
	double allowed; /* the slowdown that passes, in percent; NaN lets any pass */
	bool apart;	/* the two sides ran at different times, and were not interleaved */
	bool unlike;	/* one side is simulated, and the other is not or has another model */
	size_t missing; /* variants of the old file that the new one lacks */
	struct ws_gate_row *rows; /* the owner frees them */
	size_t nr_rows;
};

#define ws_for_each_gate_row(row, gate)                                                         \
	for (struct ws_gate_row * (row) = (gate)->rows; (row) < (gate)->rows + (gate)->nr_rows; \
	     (row)++)

/* Add a row for each of @pairs. Their variants must outlast @gate. */
void ws_gate_add(struct ws_gate *gate, const struct ws_pairs *pairs);

/* Once every row has been added, mark those that are slower than allowed, and count them. */
size_t ws_gate_judge(struct ws_gate *gate);

/* The exit status, once the rows have been judged. The old side comes first. */
int ws_gate_conclude(const struct ws_gate *gate, const struct ws_side *sides, int nr_sides);

/*
 * scaling.c:
 * How many workers are enough. A series is the variants that differ only in their workers.
 */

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

/*
 * losses.c:
 * The time that a run's workers lost because they had no CPU. Without counters, it is NaN.
 */

/*
 * How much longer @worker was busy than it had a CPU. It is a lower bound on the time for which it
 * was preempted, and may be negative, since cpu_ns also holds the time spent spinning while idle.
 */
double ws_busy_beyond_cpu_ns(const struct ws_counters *worker);

/* The part of a thread's block_ns in which it waited for locks; 0 if that was not counted. */
double ws_lock_wait_ns(const struct ws_counters *thread);

/* A shorter round mostly times the start and the end of that many @workers. */
double ws_shortest_round_ns(u32 workers);

bool ws_outcome_is_sliced(const struct ws_outcome *run);

/* A lower bound on the share of their time in which workers had something to do but no CPU. */
double ws_taken_share(const struct ws_outcome *run);

/* The share of the run that the worst preempted or late *@worker lost; 0 if none lost much. */
double ws_worst_preemption(const struct ws_outcome *run, u32 *worker);

/* Whether something outside the run kept one of its threads off its CPU. */
bool ws_disturbed(const struct ws_outcome *run);

/* The share of the workers' time that they lost in that way; 0 if the counters do not show it. */
double ws_host_share(const struct ws_outcome *run);

/* What a run of workload=tasks lost, as shares of the workers' time. Any figure may be NaN. */
struct ws_task_losses {
	double span;  /* too few tasks were ready, whatever the queue */
	double grain; /* queueing, joining and stealing tasks that are small */
	double queue; /* the rest of the time without a task, as for a poor order */
	double work_ns;
	double span_ns;
	double mean_ns;
};

struct ws_task_losses ws_task_losses(const struct ws_outcome *run);

#endif
