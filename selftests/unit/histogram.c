// SPDX-License-Identifier: GPL-2.0
/* The histogram's percentiles stay within their stated error at every scale. */
#include <kselftest_harness.h>

#include "base/histogram.h"

static struct ws_histogram histogram, other;
static struct ws_percentiles percentiles;

TEST(no_samples_is_unknown)
{
	ws_histogram_percentiles(&histogram, &percentiles);
	EXPECT_EQ(WS_UNKNOWN, percentiles.p50_ns);
	EXPECT_EQ(WS_UNKNOWN, percentiles.max_ns);
}

TEST(percentiles_are_within_one_part_in_128)
{
	for (u64 unit = 1; unit < BIT_ULL(WS_HISTOGRAM_RANGE) / 100; unit = unit * 3 + 1) {
		memset(&histogram, 0, sizeof(histogram));
		memset(&other, 0, sizeof(other));
		for (u64 i = 1; i <= 100; i++)
			ws_histogram_add(i % 2 ? &histogram : &other, i * unit);
		ws_histogram_merge(&histogram, &other);
		ws_histogram_percentiles(&histogram, &percentiles);
		EXPECT_EQ(100, percentiles.samples);
		EXPECT_EQ(100 * unit, percentiles.max_ns);
		EXPECT_LE(llabs((s64)(percentiles.p50_ns - 50 * unit)), 50 * unit / 128);
		EXPECT_LE(llabs((s64)(percentiles.p99_ns - 99 * unit)), 99 * unit / 128);
	}
}

TEST(the_last_thousandth_needs_a_thousand_samples)
{
	for (u32 i = 0; i < 998; i++)
		ws_histogram_add(&histogram, 10);
	ws_histogram_add(&histogram, 30);
	ws_histogram_percentiles(&histogram, &percentiles);
	EXPECT_EQ(WS_UNKNOWN, percentiles.p999_ns);

	ws_histogram_add(&histogram, 20);
	ws_histogram_percentiles(&histogram, &percentiles);
	EXPECT_EQ(10, percentiles.p99_ns);
	EXPECT_EQ(20, percentiles.p999_ns);
	EXPECT_EQ(30, percentiles.max_ns);
}

TEST(the_extremes_fit)
{
	ws_histogram_add(&histogram, 0);
	ws_histogram_add(&histogram, U64_MAX - 1);
	ws_histogram_percentiles(&histogram, &percentiles);
	EXPECT_EQ(0, percentiles.p50_ns);
	EXPECT_GT(percentiles.p99_ns, BIT_ULL(WS_HISTOGRAM_RANGE - 1));
	EXPECT_EQ(U64_MAX - 1, percentiles.max_ns);
}

TEST_HARNESS_MAIN
