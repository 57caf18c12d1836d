// SPDX-License-Identifier: GPL-2.0
/* How often the ranking of a sweep finds a difference, in seeded noise. */
#include <kselftest_harness.h>
#include <math.h>

#include "base/random.h"
#include "stats/ranking.h"

#define CHOICES 10
#define CASES 3
#define RUNS 10
#define TRIALS 300

/* Each time lies between 1 and 2, and then the first choice's are multiplied by @factor. */
static struct ws_ranking rank_noise(u64 *seed, double factor)
{
	static struct ws_variant variants[CHOICES * CASES];
	static double times[CHOICES * CASES][RUNS];
	const struct ws_variant *cells[CHOICES * CASES];

	for (size_t i = 0; i < ARRAY_SIZE(cells); i++) {
		for (size_t run = 0; run < RUNS; run++)
			times[i][run] = (1 + ws_random_below(seed, 10000) / 1e4) *
					(i % CHOICES ? 1 : factor);
		variants[i].samples[WS_METRIC_time] = ws_sample_sort(times[i], RUNS);
		cells[i] = &variants[i];
	}
	return ws_rank(&(struct ws_grid){ .metric = WS_METRIC_time,
					  .least_lead = WS_LEAST_LEAD,
					  .nr_choices = CHOICES,
					  .nr_cases = CASES,
					  .cells = cells });
}

TEST(equal_choices_differ_at_most_one_time_in_twenty)
{
	u64 seed = ws_mix(1);
	int differences = 0, winners = 0;

	for (int i = 0; i < TRIALS; i++) {
		const struct ws_ranking ranking = rank_noise(&seed, 1);

		differences += ranking.furthest.ratio || ranking.beaten.ratio;
		winners += !ranking.nr_tied;
	}
	EXPECT_LE(differences, TRIALS / 20);
	EXPECT_EQ(0, winners);
}

TEST(a_slow_choice_makes_no_winner_of_the_rest)
{
	u64 seed = ws_mix(2);
	int trade_offs = 0;

	for (int i = 0; i < TRIALS; i++) {
		const struct ws_ranking ranking = rank_noise(&seed, 5);

		ASSERT_EQ(0, ranking.furthest.choice);
		ASSERT_LT(0, ranking.nr_tied);
		trade_offs += !!ranking.beaten.ratio;
	}
	EXPECT_LE(trade_offs, TRIALS / 20);
}

TEST(a_choice_that_takes_half_the_time_wins)
{
	u64 seed = ws_mix(3);

	for (int i = 0; i < TRIALS / 10; i++) {
		const struct ws_ranking ranking = rank_noise(&seed, 0.5);

		ASSERT_EQ(0, ranking.leader);
		ASSERT_EQ(0, ranking.nr_tied);
	}
}

/* scipy.stats.kruskal gives 0.0264 for these. */
TEST(the_test_of_many_samples_agrees_with_scipy)
{
	const struct ws_sample samples[] = { { (double[]){ 1, 2, 4, 7 }, 4 },
					     {},
					     { (double[]){ 3, 5, 6, 9 }, 4 },
					     { (double[]){ 8, 10, 11, 12 }, 4 } };

	EXPECT_GT(0.002, fabs(ws_kruskal_wallis(samples, ARRAY_SIZE(samples)) - 0.0264));
}

TEST_HARNESS_MAIN
