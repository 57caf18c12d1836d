// SPDX-License-Identifier: GPL-2.0
/* What the statistics promise: few false alarms, real changes found, intervals that hold. */
#include <math.h>
#include <kselftest_harness.h>

#include "base/random.h"
#include "stats/statistics.h"

#define TRIALS 2000
#define MOST 40

/* 5% of the trials, plus three standard deviations of that count. */
#define FEW_TRIALS 130

/* Skewed, with two peaks 1.6x apart and a median of 1000, on a clock that counts in @tick. */
static double timing(u64 *seed, double tick)
{
	double low = ws_random_below(seed, 1 << 30) / (double)(1 << 30);

	return ceil((low < 0.75 ? 900 + low * 200 : 1600 / (1.75 - low)) / tick) * tick;
}

static struct ws_sample draw(double *values, size_t count, u64 *seed, double tick, double scale)
{
	for (size_t i = 0; i < count; i++)
		values[i] = timing(seed, tick) * scale;
	return ws_sample_sort(values, count);
}

static int called_different(size_t count, double tick, double scale)
{
	double a[MOST], b[MOST];
	int trial, called = 0;
	u64 seed = count;

	for (trial = 0; trial < TRIALS; trial++) {
		struct ws_sample before = draw(a, count, &seed, tick, 1);

		called += ws_change(before, draw(b, count, &seed, tick, scale)).significant;
	}
	return called;
}

TEST(same_against_same_is_seldom_different)
{
	static const size_t counts[] = { 4, 6, 10, MOST };

	for (size_t i = 0; i < ARRAY_SIZE(counts); i++) {
		EXPECT_LE(called_different(counts[i], 1e-6, 1), FEW_TRIALS);
		EXPECT_LE(called_different(counts[i], 100, 1), FEW_TRIALS);
	}
}

TEST(a_real_change_is_found)
{
	EXPECT_GT(called_different(10, 1e-6, 2), TRIALS * 9 / 10);
	EXPECT_EQ(called_different(WS_RUNS_FOR_TEST, 1e-6, 100), TRIALS);
	EXPECT_EQ(called_different(WS_RUNS_FOR_TEST - 1, 1e-6, 100), 0);
}

TEST(the_interval_holds_the_median)
{
	int trial, missed = 0;
	double values[MOST];
	u64 seed = 1;

	for (trial = 0; trial < TRIALS; trial++) {
		size_t count = WS_RUNS_FOR_INTERVAL + trial % (MOST - WS_RUNS_FOR_INTERVAL);
		struct ws_estimate estimate = ws_estimate(draw(values, count, &seed, 1e-6, 1));

		missed += !(estimate.low <= 1000 && estimate.high >= 1000);
	}
	EXPECT_GT(missed, 0);
	EXPECT_LE(missed, FEW_TRIALS);
}

TEST(too_few_values_give_no_figure)
{
	double values[] = { 5, 1, 4, 2, 3 };
	struct ws_sample five = ws_sample_sort(values, 5), none = ws_sample_sort(NULL, 0);

	EXPECT_TRUE(ws_median(five) == 3);
	EXPECT_TRUE(isnan(ws_estimate_margin(ws_estimate(five))));
	EXPECT_TRUE(isnan(ws_median(none)));
	EXPECT_TRUE(isnan(ws_change(none, five).p));
	EXPECT_FALSE(ws_change(five, none).significant);
}

TEST_HARNESS_MAIN
