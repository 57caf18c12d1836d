// SPDX-License-Identifier: GPL-2.0
/* Arithmetic on what the threads count: rows of counters, and histograms. */
#include <kselftest_harness.h>

#include "base/counters.h"
#include "base/histogram.h"

/* A different value in every member. */
static struct ws_counters ws_ramp(u64 step)
{
	struct ws_counters row;

	for (size_t i = 0; i < WS_NR_COUNTERS; i++)
		*ws_counter_at(&row, i) = step * (i + 1);
	return row;
}

TEST(the_table_names_each_member_once)
{
#define WS_COUNTER(member, ...) \
	EXPECT_STREQ(#member, ws_counter_table[offsetof(struct ws_counters, member) / 8].name);
#include "base/counter_table.h"
#undef WS_COUNTER
}

TEST(merging_skips_no_member)
{
	static const u64 over_threads[] = {
		[WS_MERGE_SUM] = 8, [WS_MERGE_MAX] = 5, [WS_MERGE_MIN] = 3, [WS_MERGE_PEAK] = 8
	};
	static const u64 over_time[] = {
		[WS_MERGE_SUM] = 8, [WS_MERGE_MAX] = 5, [WS_MERGE_MIN] = 3, [WS_MERGE_PEAK] = 5
	};

	/* In both orders, or a member that was left alone could pass for an extreme. */
	for (u64 first = 3; first <= 5; first += 2) {
		struct ws_counters threads = ws_ramp(first), time = threads;
		struct ws_counters other = ws_ramp(8 - first);

		ws_counters_add_thread(&threads, &other);
		ws_counters_add_later(&time, &other);
		for (size_t i = 0; i < WS_NR_COUNTERS; i++) {
			enum ws_merge merge = ws_counter_table[i].merge;

			EXPECT_EQ(over_threads[merge] * (i + 1), ws_counter_get(&threads, i));
			EXPECT_EQ(over_time[merge] * (i + 1), ws_counter_get(&time, i));
		}
	}
}

TEST(a_cleared_row_adds_nothing)
{
	struct ws_counters row = ws_ramp(7), total = ws_ramp(1), copy;

	ws_counters_clear(&total);
	EXPECT_EQ(WS_UNKNOWN, total.first_steal_ns);
	ws_counters_add_thread(&total, &row);
	ws_counters_read(&copy, &total);
	EXPECT_EQ(0, memcmp(&row, &copy, sizeof(row)));
}

TEST(a_difference_never_goes_below_zero)
{
	struct ws_counters small = ws_ramp(3), large = ws_ramp(5), gain = large, loss = small;

	ws_counters_subtract(&gain, &small);
	ws_counters_subtract(&loss, &large);
	for (size_t i = 0; i < WS_NR_COUNTERS; i++) {
		bool sum = ws_counter_table[i].merge == WS_MERGE_SUM;

		EXPECT_EQ((sum ? 2 : 5) * (i + 1), ws_counter_get(&gain, i));
		EXPECT_EQ((sum ? 0 : 3) * (i + 1), ws_counter_get(&loss, i));
	}
}

TEST(unknown_never_becomes_a_figure)
{
	struct ws_counters known = ws_ramp(2), unknown, sum = known, less = known, from;

	ws_counters_void(&unknown);
	from = unknown;
	ws_counters_add_later(&sum, &unknown);
	ws_counters_subtract(&less, &unknown);
	ws_counters_subtract(&from, &known);
	EXPECT_EQ(WS_UNKNOWN, sum.push);
	EXPECT_EQ(WS_UNKNOWN, sum.overflow_max);
	EXPECT_EQ(WS_UNKNOWN, less.push);
	EXPECT_EQ(WS_UNKNOWN, from.push);
	EXPECT_EQ(WS_UNKNOWN, ws_counters_tasks(&unknown));
	EXPECT_EQ(known.pop + known.steal, ws_counters_tasks(&known));
}

/* dotnet/runtime#114817: a count that passed 2^32. */
TEST(a_counter_passes_32_bits)
{
	struct ws_counters row = { .push = U32_MAX };

	ws_count(&row, push, 2);
	EXPECT_EQ(BIT_ULL(32) + 1, row.push);
}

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
