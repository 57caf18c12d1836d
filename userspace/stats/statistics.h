/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Statistics for timings. They assume no distribution and drop no outlier, as
 * times are skewed and often have two peaks.
 */
#ifndef WS_STATISTICS_H
#define WS_STATISTICS_H

#include "base/platform.h"

/* The significance level of every interval and test. */
#define WS_ALPHA 0.05

/* An interval needs this many values, and a significant test needs this many on each side. */
#define WS_RUNS_FOR_INTERVAL 6
#define WS_RUNS_FOR_TEST 4

/* Values in rising order, none of them NaN. */
struct ws_sample {
	const double *values;
	size_t count;
};

/* A median and its 95% interval. A member is NaN if there are too few values to give it. */
struct ws_estimate {
	double median;
	double low;
	double high;
};

/* @ratio is the median after, over the median before. It and @p are NaN if a sample is empty. */
struct ws_change {
	double ratio;
	double p;
	bool significant;
};

/* Sort @values in place, and return them as a sample. */
struct ws_sample ws_sample_sort(double *values, size_t count);

/*
 * The lower quartile of some timings, which this sorts, or NaN if there are none. A simulated
 * machine has no neighbours, so it is fitted to and checked against the less disturbed runs.
 */
double ws_undisturbed(double *times, size_t count);

double ws_median(struct ws_sample sample);
struct ws_estimate ws_estimate(struct ws_sample sample);

/* The distance from the median to the further end of its interval, as a share of the median. */
double ws_estimate_margin(struct ws_estimate estimate);

/* The two-sided p-value of the Mann-Whitney U test: exact for small samples, with ties too. */
double ws_mann_whitney(struct ws_sample a, struct ws_sample b);

/* The p-value of the Kruskal-Wallis test that those @samples which have values are alike. */
double ws_kruskal_wallis(const struct ws_sample *samples, size_t count);

/* The least p-value that samples of these sizes can have. */
double ws_least_p(size_t m, size_t n);

struct ws_change ws_change(struct ws_sample before, struct ws_sample after);

/* Fill @order with the numbers below @count, in a random order. */
void ws_shuffle(size_t *order, size_t count, u64 *seed);

#endif
