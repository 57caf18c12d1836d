// SPDX-License-Identifier: GPL-2.0
/* The texts of the debugfs files. */
#include <kselftest_harness.h>

#include "report/debugfs.h"
#include "made_up.h"

static char output[16384];

/* A text that replaces the last output. */
static struct ws_text *ws_fresh(void)
{
	static struct ws_text text;

	text = ws_text_in(output, sizeof(output));
	return &text;
}

/* Whether the output has @part, if each run of spaces is taken as one. */
static bool ws_shows(const char *part)
{
	char squeezed[sizeof(output)] = "\n", *to = squeezed + 1;

	for (const char *from = output; *from; from++) {
		if (*from != ' ' || to[-1] != ' ')
			*to++ = *from;
	}
	return strstr(squeezed, part);
}

/* Each test has a process, and so a record, to itself. */
static struct ws_record *record;

static void __attribute__((constructor)) ws_set_up(void)
{
	record = ws_made_up_record();
}

TEST(stats_has_a_row_for_each_thread_and_a_summary)
{
	ws_report_stats(record, ws_fresh());
	EXPECT_TRUE(ws_shows("\nqueue cpu push ext_push pop steal steal_moved stolen_from "));
	EXPECT_TRUE(ws_shows("\n1 2 300 0 450 50 50 0 70 0\np0 5 0 100 0 "));
	EXPECT_TRUE(ws_shows("\ntotal - 900 100 950 50 50 100 70 0\n"));
	EXPECT_TRUE(ws_shows("\nworkload stream:1000 on abp\nverdict ok\n"));
	EXPECT_TRUE(ws_shows("\ntime, ms 2.000\ntasks a second 500000\nstolen, % 10.000\n"));
	EXPECT_TRUE(ws_shows("\nitems 1000\n"));
	EXPECT_TRUE(ws_shows("\next_attempt 0\n"));
	EXPECT_FALSE(ws_shows("cards_refined"));
	EXPECT_FALSE(ws_shows("last round"));
}

TEST(a_rate_of_many_tasks_does_not_overflow)
{
	record->total.pop = (1ULL << 40) - record->total.steal;
	record->elapsed_ns = NSEC_PER_SEC << 10;
	ws_report_stats(record, ws_fresh());
	EXPECT_TRUE(ws_shows("\ntasks a second 1073741824\n"));
}

TEST(what_was_not_measured_is_not_zero)
{
	ws_counters_void(&record->total);
	ws_report_stats(record, ws_fresh());
	EXPECT_TRUE(ws_shows("\ntotal - n/a n/a "));
	EXPECT_TRUE(ws_shows("\ntasks a second n/a\nstolen, % n/a\n"));
	ws_report_counters(&record->total, 0, ws_fresh());
	EXPECT_TRUE(ws_shows("\npush n/a\n"));
}

TEST(stats_has_rounds_phases_and_percentiles)
{
	record->rounds = 2;
	record->last_round.pop = 475;
	record->nr_phases = 2;
	record->phases[0] = (struct ws_phase){ "mark", 11, { .pop = 900 } };
	record->phases[1] = (struct ws_phase){ "sweep", 22, { .pop = 50 } };
	record->wait = (struct ws_percentiles){ 10, 20, 30, 35, 40 };
	record->overshoot = (struct ws_percentiles){ 1, 2, 3, WS_UNKNOWN, 4 };
	ws_report_stats(record, ws_fresh());
	EXPECT_TRUE(ws_shows("last round mark sweep\nelapsed_ns 2000000 - 11 22\n"));
	EXPECT_TRUE(ws_shows("\npop 950 475 900 50\n"));
	EXPECT_TRUE(ws_shows("samples p50_ns p99_ns p999_ns max_ns\nwait 10 20 30 35 40\n"));
	EXPECT_TRUE(ws_shows("\novershoot 1 2 3 n/a 4\n"));
}

TEST(stats_and_status_name_each_caveat)
{
	const struct ws_status status = { .state = WS_STATE_DONE };

	record->flags = 0;
	ws_report_stats(record, ws_fresh());
	EXPECT_FALSE(ws_shows("emulated"));

	record->flags = WS_RECORD_EMULATED | WS_RECORD_MOVED;
	ws_report_stats(record, ws_fresh());
	EXPECT_TRUE(ws_shows("\nemulated the counters hold, but the times say nothing"));
	EXPECT_TRUE(ws_shows("\nmoved a thread was moved"));
	ws_report_status(&status, record, ws_fresh());
	EXPECT_TRUE(ws_shows("\ncaveat.emulated 1\ncaveat.moved 1\n"));
}

/* 1000 x 4 + 1000 x 1 for 1000 tasks. Scaling the sum would give 2000 x 1.6. */
TEST(a_multiplexed_event_is_scaled_for_each_thread)
{
	struct ws_error error;

	ASSERT_EQ(0, ws_config_set(&record->config, "events", "cycles", &error));
	record->rows[0].events[0] = (struct ws_reading){ 1000, 80, 20, 0, 0 };
	record->rows[1].events[0] = (struct ws_reading){ 1000, 80, 80, 0, 0 };
	record->events[0] = (struct ws_reading){ 2000, 160, 100, 0, 0 };
	ws_report_stats(record, ws_fresh());
	EXPECT_TRUE(ws_shows("\ncycles 2000 5.000 160 100 multiplexed\n"));
}

TEST(events_are_counted_or_explained)
{
	struct ws_error error;

	ASSERT_EQ(0, ws_config_set(&record->config, "events", "cycles,instructions", &error));
	record->events[0] =
		(struct ws_reading){ .value = 2500, .enabled_ns = 80, .running_ns = 40 };
	record->events[1].error = -ENOENT;
	memcpy(record->rows[0].events, record->events, sizeof(record->events));
	ws_report_stats(record, ws_fresh());
	EXPECT_TRUE(ws_shows("\ncycles 2500 5.000 80 40 multiplexed\ninstructions n/a ("));
	ws_report_row(&record->rows[0], 0, &record->config.events, ws_fresh());
	EXPECT_TRUE(ws_shows("\npush 600\n"));
	EXPECT_TRUE(ws_shows("\ncycles 2500\ncycles.enabled_ns 80\ncycles.running_ns 40\n"));
	EXPECT_TRUE(ws_shows("\ninstructions n/a ("));
}

TEST(lines_hold_core_chunk_and_the_groups_of_the_run)
{
	ws_report_counters(&record->total, BIT(WS_GROUP_PUSH), ws_fresh());
	for (size_t i = 0; i < WS_NR_COUNTERS; i++) {
		const struct ws_counter *counter = &ws_counter_table[i];

		EXPECT_EQ(counter->group <= WS_GROUP_PUSH,
			  ws_shows(ws_phrase("\n%s ", counter->name)));
	}
}

TEST(status_and_threads)
{
	struct ws_status status = { WS_STATE_DONE, 3, WS_VERDICT_ABORTED, "stopped", "size=1: no" };

	ws_report_status(&status, record, ws_fresh());
	EXPECT_TRUE(ws_shows("state done\nrun 3\nverdict aborted\nreason stopped\nerror size=1"));
	EXPECT_TRUE(ws_shows("\nrounds 1\nelapsed_ns 2000000\ntasks 1000\nanswer.items 1000\n"));
	ws_report_threads(record, ws_fresh());
	EXPECT_STREQ("worker 0 tid 700 cpu 1\nworker 1 tid 701 cpu 2\nproducer 0 tid 702 cpu 5\n",
		     output);
}

TEST(before_the_first_run)
{
	ws_report_status(&(struct ws_status){ .error = "" }, NULL, ws_fresh());
	EXPECT_STREQ("state idle\nrun 0\nverdict none\n", output);
	ws_report_threads(NULL, ws_fresh());
	EXPECT_STREQ("", output);
	ws_report_stats(NULL, ws_fresh());
	EXPECT_TRUE(ws_shows("Nothing has run"));
	ws_report_verdict(WS_VERDICT_NONE, NULL, ws_fresh());
	EXPECT_STREQ("idle\n", output);
}

TEST(verdicts_and_places)
{
	ws_report_verdict(WS_VERDICT_OK, "", ws_fresh());
	EXPECT_STREQ("ok\n", output);
	ws_report_verdict(WS_VERDICT_FAILED, "a task was lost", ws_fresh());
	EXPECT_STREQ("failed: a task was lost\n", output);
	ws_report_region(&(struct ws_region){ 0xff80, 8, 2, "top", "thieves" }, ws_fresh());
	EXPECT_STREQ("0xff80 8 2 top thieves\n", output);
	ws_report_region(&(struct ws_region){ 0x100, 4, -1, "stop", "anyone" }, ws_fresh());
	EXPECT_STREQ("0x100 4 - stop anyone\n", output);
}

TEST_HARNESS_MAIN
