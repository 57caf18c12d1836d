// SPDX-License-Identifier: GPL-2.0
/* What the statistics promise: few false alarms, real changes found, intervals that hold. */
#include <math.h>
#include <kselftest_harness.h>

#include "base/random.h"
#include "stats/compare.h"
#include "util/message.h"

#define TRIALS 2000
#define MOST 40

/* 5% of the trials, plus three standard deviations of that count. */
#define FEW_TRIALS 130

static double uniform(u64 *seed)
{
	return ws_random_below(seed, 1 << 30) / (double)(1 << 30);
}

/* Skewed, with two peaks 1.6x apart and a median of 1000, on a clock that counts in @tick. */
static double timing(u64 *seed, double tick)
{
	double low = uniform(seed);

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

/* The gate of wsbench compare seldom fails identical code, and still catches a slowdown. */
#define GATE_TRIALS 200
#define RUNS 8
#define MOST_ROWS 16
#define QUIET_NS 10e6

/* What the machine does to the runs. Each file draws its own drift and load. */
struct weather {
	double noise; /* a run takes up to this share longer */
	double drift; /* so do all runs of a file together */
	double load;  /* the host takes up to this share of a file's time */
};

/* A file of made-up runs on one worker, with a variant for each value of work. */
struct file {
	struct ws_outcome outcomes[MOST_ROWS * RUNS];
	struct ws_outcome *runs[MOST_ROWS * RUNS];
	struct ws_setting settings[MOST_ROWS];
	struct ws_result result;
	struct ws_variants set;
};

static struct ws_record *make_record(double cpu_ns, double taken)
{
	struct ws_record *record = ws_need(ws_record_alloc(1, 1, 0, 0));

	record->verdict = WS_VERDICT_OK;
	record->rounds = 1;
	record->elapsed_ns = llround(cpu_ns / (1 - taken));
	record->rows[0].counters = (struct ws_counters){
		.exec_ns = record->elapsed_ns,
		.cpu_ns = llround(cpu_ns),
		.preemptions = taken > 0,
	};
	return record;
}

/* The first @nr_slow of the @rows take @slowdown times as long. */
static void make_file(struct file *file, size_t rows, const struct weather *weather, size_t nr_slow,
		      double slowdown, u64 *seed)
{
	const double drift = 1 + weather->drift * uniform(seed);
	const double load = weather->load * uniform(seed);

	for (size_t row = 0; row < rows; row++)
		file->settings[row] = (struct ws_setting){ "work", ws_sprintf("%zu", row) };
	for (size_t i = 0; i < rows * RUNS; i++) {
		const double taken = load * (0.8 + 0.2 * uniform(seed));
		double cpu_ns = QUIET_NS * drift * (1 + weather->noise * uniform(seed));

		/* A crowded CPU is slower too. */
		cpu_ns *= (1 + 0.4 * taken) * (i % rows < nr_slow ? slowdown : 1);
		file->runs[i] = &file->outcomes[i];
		file->outcomes[i] = (struct ws_outcome){
			.backend = "user",
			.settings = &file->settings[i % rows],
			.nr_settings = 1,
			.record = make_record(cpu_ns, taken),
		};
	}
	file->result = (struct ws_result){ .runs = file->runs, .nr_runs = rows * RUNS };
	ws_variants_init(&file->set, &file->result);
}

static void free_file(struct file *file)
{
	for (size_t row = 0; row < file->set.count; row++)
		free(file->settings[row].value);
	for (size_t i = 0; i < file->result.nr_runs; i++)
		ws_record_free(file->outcomes[i].record);
	ws_variants_free(&file->set);
}

/* The percentage of trials that fail a gate which allows no slowdown at all. */
static int failures(size_t rows, bool apart, struct weather weather, size_t nr_slow,
		    double slowdown)
{
	static struct file old, new;
	u64 seed = rows;
	int failed = 0;

	for (int trial = 0; trial < GATE_TRIALS; trial++) {
		struct ws_gate gate = { .apart = apart };
		struct ws_pairs pairs = {};

		make_file(&old, rows, &weather, 0, 1, &seed);
		make_file(&new, rows, &weather, nr_slow, slowdown, &seed);
		for (size_t row = 0; row < rows; row++)
			ws_pairs_add(&pairs, &old.set.at[row], &new.set.at[row]);
		ws_gate_add(&gate, &pairs);
		failed += ws_gate_judge(&gate) > 0;
		free(gate.rows);
		free(pairs.at);
		free_file(&old);
		free_file(&new);
	}
	printf("# %zu rows, %zu slower: %d of %d fail\n", rows, nr_slow, failed, GATE_TRIALS);
	return DIV_ROUND_UP(100 * failed, GATE_TRIALS);
}

static const struct weather steady = { .noise = 0.10 };
static const struct weather drifting = { .noise = 0.10, .drift = 0.05 };
static const struct weather busy = { .noise = 0.10, .drift = 0.05, .load = 0.8 };

TEST(many_rows_seldom_fail_by_chance)
{
	EXPECT_LE(failures(1, false, steady, 0, 1), 5);
	EXPECT_LE(failures(MOST_ROWS, false, steady, 0, 1), 5);
}

TEST(drift_seldom_fails)
{
	EXPECT_LE(failures(6, true, drifting, 0, 1), 5);
}

TEST(a_busy_machine_seldom_fails)
{
	EXPECT_LE(failures(6, true, busy, 0, 1), 5);
}

TEST(one_slow_row_among_many_is_caught)
{
	EXPECT_GE(failures(MOST_ROWS, false, steady, 1, 1.10), 95);
}

TEST(drift_does_not_excuse_a_slowdown)
{
	EXPECT_GE(failures(6, true, drifting, 1, 1.25), 95);
	EXPECT_GE(failures(6, true, drifting, 6, 1.20), 95);
}

TEST(nor_does_a_busy_machine)
{
	EXPECT_GE(failures(6, true, busy, 1, 2.25), 95);
}

TEST_HARNESS_MAIN
