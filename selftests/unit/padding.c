// SPDX-License-Identifier: GPL-2.0
/* The analysis of the padding experiment, on made-up timings whose true values are known. */
#include <kselftest_harness.h>
#include <math.h>

#include "base/random.h"
#include "view/reports.h"
#include "result/result.h"

#define TRIALS 200

static double uniform(u64 *random)
{
	return ws_random_below(random, 1000000) / 1e6;
}

/* Each run has up to @jitter of its own, and whole rounds run at one of two speeds. */
static struct ws_pad_finding analyse(const double truth[WS_TWIN], size_t rounds, double jitter,
				     u64 seed)
{
	struct ws_trial trial = { .rounds = rounds };
	struct ws_pad_finding finding;

	for (size_t round = 0; round < rounds; round++) {
		double speed = uniform(&seed) < 0.5 ? 1 : 1.6;

		for (int arm = 0; arm < WS_NR_ARMS; arm++)
			trial.ns[arm][round] = truth[arm == WS_TWIN ? WS_PAD_256 : arm] * speed *
					       (1 + jitter * uniform(&seed));
	}
	ws_trial_analyze(&trial, &finding);
	return finding;
}

/* In how many of the trials it recommends @arm. */
static int times(enum ws_arm arm, const double truth[WS_TWIN], size_t rounds, double jitter)
{
	int count = 0;

	for (u64 seed = 0; seed < TRIALS; seed++) {
		struct ws_pad_finding finding = analyse(truth, rounds, jitter, ws_mix(seed));

		count += ws_recommend(&finding, 1) == arm;
	}
	return count;
}

TEST(finds_the_smallest_padding_that_is_as_good)
{
	EXPECT_LE(TRIALS * 0.95, times(WS_PAD_64, (double[]){ 30, 10, 10, 10 }, 60, 0.2));
	EXPECT_LE(TRIALS * 0.95, times(WS_PAD_128, (double[]){ 30, 12, 10, 10 }, 60, 0.2));
	EXPECT_LE(TRIALS * 0.95, times(WS_PAD_256, (double[]){ 30, 20, 12, 10 }, 60, 0.2));
}

TEST(cannot_tell_without_its_control)
{
	EXPECT_LE(TRIALS * 0.95, times(WS_NR_ARMS, (double[]){ 10, 10, 10, 10 }, 60, 0.2));
	EXPECT_EQ(TRIALS, times(WS_NR_ARMS, (double[]){ 5, 12, 10, 10 }, 60, 0.05));
}

TEST(cannot_tell_from_too_few_rounds)
{
	for (size_t rounds = 0; rounds < WS_RUNS_FOR_INTERVAL; rounds++)
		EXPECT_EQ(TRIALS, times(WS_NR_ARMS, (double[]){ 30, 10, 10, 10 }, rounds, 0.01));
}

/* 64 is 8% slower for most of the time, and as much faster in the rest. The twins agree. */
TEST(a_difference_that_comes_and_goes_is_noise)
{
	struct ws_trial trial = { .rounds = 100 };
	struct ws_pad_finding finding;

	for (size_t round = 0; round < trial.rounds; round++) {
		for (int arm = 0; arm < WS_NR_ARMS; arm++)
			trial.ns[arm][round] = arm == WS_PACKED ? 30 : 10;
		trial.ns[WS_PAD_64][round] = round < 80 ? 10.8 : 9.2;
	}
	ws_trial_analyze(&trial, &finding);
	EXPECT_FALSE(finding.slower[WS_PAD_64]);
	EXPECT_EQ(17, lround(100 * finding.noise));
}

/* Give what a pair with a clearly passing control prints, and set @arm to what it recommends. */
static char *report(double noise, u32 caveats, enum ws_arm *arm)
{
	static struct ws_cpu_pair pair;
	static char text[4096];
	FILE *out = fmemopen(text, sizeof(text), "w");

	pair.caveats = caveats;
	for (size_t i = 0; i < WS_NR_CASES; i++)
		pair.findings[i] = analyse((double[]){ 60, 10, 10, 10 }, 60, 0.01, i);
	pair.findings[WS_BUSY_THIEF].noise = noise;
	ws_cpu_pair_print(out, &pair);
	*arm = ws_cpu_pair_recommend(&pair);
	fclose(out);
	return text;
}

TEST(cannot_tell_through_much_noise)
{
	enum ws_arm arm;

	EXPECT_NE(NULL, strstr(report(0.09, 0, &arm), "needs pad=64"));
	EXPECT_EQ(WS_PAD_64, arm);
	EXPECT_NE(NULL, strstr(report(0.84, 0, &arm), "cannot tell: the noise is 84.0%"));
	EXPECT_EQ(WS_NR_ARMS, arm);
	EXPECT_NE(NULL, strstr(report(NAN, 0, &arm), "cannot tell: there were too few rounds"));
	EXPECT_EQ(WS_NR_ARMS, arm);
}

TEST(every_caveat_is_told_and_only_a_fence_allows_an_answer)
{
	enum ws_arm arm;

	ws_for_each_caveat(caveat, ~0U) {
		EXPECT_NE(NULL, strstr(report(0.01, BIT(caveat), &arm), ws_caveats[caveat].name));
		EXPECT_EQ(caveat == WS_CAVEAT_FENCED ? WS_PAD_64 : WS_NR_ARMS, arm);
	}
}

TEST(the_neediest_case_decides)
{
	struct ws_pad_finding findings[] = {
		analyse((double[]){ 30, 10, 10, 10 }, 60, 0.01, 1),
		analyse((double[]){ 10, 12, 10, 10 }, 60, 0.01, 2),
	};

	EXPECT_EQ(WS_PAD_128, ws_recommend(findings, ARRAY_SIZE(findings)));
}

/* True sharing can favour one line over two. That ranks no padding above another. */
TEST(a_case_that_packed_wins_breaks_no_tie)
{
	struct ws_pad_finding findings[] = {
		analyse((double[]){ 30, 10, 10, 10 }, 60, 0, 1),
		analyse((double[]){ 7, 10.05, 10.03, 10 }, 60, 0, 2),
	};

	EXPECT_EQ(WS_PAD_64, ws_recommend(findings, ARRAY_SIZE(findings)));
}

TEST(picks_a_pair_at_each_distance_that_exists)
{
	static const struct ws_cpu cpus[] = {
		{ 0, 0, 0, 0 }, { 1, 1, 0, 0 }, { 4, 2, 1, 0 }, { 8, 0, 0, 0 }, { 9, 3, 2, 1 },
	};
	static const u32 expected[WS_NR_DISTANCES][2] = { { 0, 8 }, { 1, 8 }, { 4, 8 }, { 8, 9 } };
	u32 pair[2];

	for (int distance = 0; distance < WS_NR_DISTANCES; distance++) {
		ASSERT_TRUE(ws_pick_pair(&(struct ws_topology){ .cpus = cpus, .nr_cpus = 5 },
					 distance, pair));
		EXPECT_EQ(expected[distance][0], pair[0]);
		EXPECT_EQ(expected[distance][1], pair[1]);
		EXPECT_EQ(distance == WS_SAME_CACHE,
			  ws_pick_pair(&(struct ws_topology){ .cpus = cpus, .nr_cpus = 2 },
				       distance, pair));
	}
}

/* Whether case @which at @pad puts queue 0's bottom within one 128-byte pair with that field. */
static bool meets_bottom(size_t which, const char *pad, int queue, const char *name)
{
	char *const words[] = { (char *)pad, NULL };
	struct ws_backend *backend = NULL;
	u64 bottom = 0, other = 0;
	const struct ws_backend_request request = { .name = "user" };
	struct ws_config config;
	struct ws_map map = {};
	struct ws_error error;

	if (ws_pad_configure(&config, which, words) || ws_backend_open(&backend, &request))
		abort();
	/* One CPU, and so one node. */
	if (ws_config_apply(&config, ws_phrase("cpus=%u", backend->topology.cpus[0].cpu), &error) ||
	    ws_backend_arm(backend, &config) || ws_map_take(&map, backend))
		abort();
	for (const struct ws_region *region = map.regions; region < map.regions + map.count;
	     region++) {
		if (!region->queue && !strcmp(region->name, "bottom"))
			bottom = region->address;
		if (region->queue == queue && !strcmp(region->name, name))
			other = region->address;
	}
	ws_map_free(&map);
	ws_backend_close(backend);
	return bottom / 128 == other / 128;
}

TEST(each_case_could_tell_64_from_128)
{
	EXPECT_TRUE(meets_bottom(WS_BUSY_THIEF, "pad=64", 0, "top"));
	EXPECT_FALSE(meets_bottom(WS_BUSY_THIEF, "pad=128", 0, "top"));
	EXPECT_TRUE(meets_bottom(WS_NEIGHBOURS, "pad=64", 1, "bottom"));
	EXPECT_FALSE(meets_bottom(WS_NEIGHBOURS, "pad=128", 1, "bottom"));
}

TEST_HARNESS_MAIN
