// SPDX-License-Identifier: GPL-2.0
/* Medians, their intervals from order statistics, and the Mann-Whitney U test. */
#include <math.h>

#include "base/random.h"
#include "stats/statistics.h"
#include "util/message.h"

/*
 * The exact test takes about (m * n)^2 steps, for m values in the smaller sample
 * and n in both. This bound on m * n admits 25 against 25.
 */
#define EXACT_LIMIT 1250

static int compare_doubles(const void *left, const void *right)
{
	double a = *(const double *)left, b = *(const double *)right;

	return (a > b) - (a < b);
}

struct ws_sample ws_sample_sort(double *values, size_t count)
{
	if (count)
		qsort(values, count, sizeof(*values), compare_doubles);
	return (struct ws_sample){ values, count };
}

double ws_undisturbed(double *times, size_t count)
{
	return count ? ws_sample_sort(times, count).values[count / 4] : NAN;
}

double ws_median(struct ws_sample sample)
{
	if (!sample.count)
		return NAN;
	return (sample.values[(sample.count - 1) / 2] + sample.values[sample.count / 2]) / 2;
}

/* The chance of @heads in @tosses of a fair coin. */
static double binomial(size_t heads, size_t tosses)
{
	return exp(lgamma(tosses + 1) - lgamma(heads + 1) - lgamma(tosses - heads + 1) -
		   tosses * M_LN2);
}

/*
 * Each value falls below the true median with a chance of one half. So the chance that the
 * median lies below the value at index k is that of at most k heads in as many coin tosses
 * as there are values. The interval steps inwards for as long as that chance stays within
 * alpha / 2.
 */
struct ws_estimate ws_estimate(struct ws_sample sample)
{
	struct ws_estimate estimate = { ws_median(sample), NAN, NAN };
	double tail = 0;

	for (size_t k = 0; k < sample.count; k++) {
		tail += binomial(k, sample.count);
		if (tail > WS_ALPHA / 2)
			break;
		estimate.low = sample.values[k];
		estimate.high = sample.values[sample.count - 1 - k];
	}
	return estimate;
}

double ws_estimate_margin(struct ws_estimate estimate)
{
	return fmax(estimate.high - estimate.median, estimate.median - estimate.low) /
	       estimate.median;
}

/* Ranks are doubled, so that the mean rank which tied values share is a whole number. */
struct ranking {
	size_t sum;		   /* of the smaller sample's ranks */
	double ties;		   /* t^3 - t, summed over each group of t equal values */
	size_t ranks[EXACT_LIMIT]; /* of the first values of both samples, rising */
};

static size_t count_equal(struct ws_sample sample, size_t from, double value)
{
	size_t end = from;

	while (end < sample.count && sample.values[end] == value)
		end++;
	return end - from;
}

static void rank(struct ranking *ranking, struct ws_sample small, struct ws_sample large)
{
	size_t i = 0, j = 0;

	while (i < small.count || j < large.count) {
		double value = fmin(i < small.count ? small.values[i] : INFINITY,
				    j < large.count ? large.values[j] : INFINITY);
		size_t ours = count_equal(small, i, value), theirs = count_equal(large, j, value);
		size_t below = i + j, tied = ours + theirs, shared = 2 * below + tied + 1, k;

		for (k = below; k < below + tied && k < EXACT_LIMIT; k++)
			ranking->ranks[k] = shared;
		ranking->sum += ours * shared;
		ranking->ties += pow(tied, 3) - tied;
		i += ours;
		j += theirs;
	}
}

/* The exact one-sided p-value: count, for each sum, the ways to draw @m of the @n ranks. */
static double exact_tail(const struct ranking *ranking, size_t m, size_t n)
{
	size_t width = 2 * m * n + 1, i, drawn, sum;
	double *ways __free(free) = ws_need(calloc((m + 1) * width, sizeof(*ways)));
	double below = 0, above = 0, all = 0;

	ways[0] = 1;
	for (i = 0; i < n; i++) {
		size_t next = ranking->ranks[i];

		for (drawn = i < m ? i + 1 : m; drawn; drawn--)
			for (sum = next; sum <= drawn * next; sum++)
				ways[drawn * width + sum] += ways[(drawn - 1) * width + sum - next];
	}
	for (sum = 0; sum < width; sum++) {
		double count = ways[m * width + sum];

		all += count;
		below += sum <= ranking->sum ? count : 0;
		above += sum >= ranking->sum ? count : 0;
	}
	return fmin(below, above) / all;
}

/* The normal approximation, corrected for ties and for continuity. */
static double normal_tail(const struct ranking *ranking, double m, double n)
{
	double variance = m * (n - m) / 12 * (n + 1 - ranking->ties / (n * (n - 1)));
	double distance = fabs(ranking->sum - m * (n + 1)) / 2 - 0.5;

	return variance > 0 ? erfc(distance / sqrt(2 * variance)) / 2 : 1;
}

double ws_mann_whitney(struct ws_sample a, struct ws_sample b)
{
	struct ws_sample small = a.count < b.count ? a : b, large = a.count < b.count ? b : a;
	size_t m = small.count, n = a.count + b.count;
	struct ranking ranking = { 0 };
	double tail;

	if (!m)
		return NAN;
	rank(&ranking, small, large);
	tail = m * n <= EXACT_LIMIT ? exact_tail(&ranking, m, n) : normal_tail(&ranking, m, n);
	return tail > 0.5 ? 1 : 2 * tail;
}

/* How many values of @sample are less than @value, or with @or_equal no greater. */
static size_t count_below(struct ws_sample sample, double value, bool or_equal)
{
	size_t low = 0, high = sample.count;

	while (low < high) {
		const size_t middle = (low + high) / 2;

		if (sample.values[middle] < value || (or_equal && sample.values[middle] == value))
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

/* The chi-squared tail is Wilson and Hilferty's approximation. Ties make the test more cautious. */
double ws_kruskal_wallis(const struct ws_sample *samples, size_t count)
{
	double *values __free(free) = NULL;
	double spread = 0, freedom = -1, variance;
	struct ws_sample all = {};

	for (size_t i = 0; i < count; i++) {
		for (size_t j = 0; j < samples[i].count; j++) {
			ws_grow(values, all.count);
			values[all.count++] = samples[i].values[j];
		}
	}
	all = ws_sample_sort(values, all.count);
	for (const struct ws_sample *sample = samples; sample < samples + count; sample++) {
		double excess = 0; /* of the sum of its ranks, over the mean */

		for (size_t j = 0; j < sample->count; j++)
			excess += ((double)count_below(all, sample->values[j], false) +
				   count_below(all, sample->values[j], true) - all.count) /
				  2;
		spread += sample->count ? excess * excess / sample->count : 0;
		freedom += !!sample->count;
	}
	spread *= 12.0 / all.count / (all.count + 1);
	variance = 2 / (9 * freedom);
	return erfc((cbrt(spread / freedom) - 1 + variance) / sqrt(2 * variance)) / 2;
}

/* It is that of samples that do not overlap: 2 of the (m + n choose m) orders. */
double ws_least_p(size_t m, size_t n)
{
	return 2 / round(exp(lgamma(m + n + 1) - lgamma(m + 1) - lgamma(n + 1)));
}

struct ws_change ws_change(struct ws_sample before, struct ws_sample after)
{
	const double p = ws_mann_whitney(before, after);
	const double from = ws_median(before), to = ws_median(after);

	return (struct ws_change){ to == from ? 1 : to / from, p, p < WS_ALPHA };
}

void ws_shuffle(size_t *order, size_t count, u64 *seed)
{
	for (size_t i = 0; i < count; i++) {
		size_t other = ws_random_below(seed, i + 1);

		order[i] = order[other];
		order[other] = i;
	}
}
