// SPDX-License-Identifier: GPL-2.0
/* A simulated run that can never end is reported, and one that is only slow is not. */
#include <kselftest_harness.h>

#include "engine.h"
#include "simulate.h"

static bool aborted_with(struct ws_record *record, const char *reason)
{
	const bool matches = record && record->verdict == WS_VERDICT_ABORTED &&
			     strstr(record->reason.text, reason) == record->reason.text;

	if (record && !matches)
		printf("# %s: %s\n", ws_verdict_name(record->verdict), record->reason.text);
	free(record);
	return matches;
}

static enum ws_steal_outcome always_beaten(const struct ws_queue *own,
					   struct ws_steal_result *stolen)
{
	return WS_STEAL_CONTENDED;
}

/* The workers stay active for as long as they see a task, and this one can never be taken. */
TEST(a_livelock_is_reported)
{
	struct ws_design faulty = ws_abp_design;

	faulty.traits |= WS_PUSHES_ANYWHERE;
	faulty.search = always_beaten;
	EXPECT_TRUE(aborted_with(ws_test_simulate_on(NULL, &faulty,
						     "deque=abp workload=fib:5 workers=4"),
				 "livelock"));
}

TEST(a_task_that_lasts_a_second_is_no_livelock)
{
	EXPECT_GT(ws_test_elapsed_ns(ws_test_simulate("workload=list:1 work=1G workers=1")),
		  NSEC_PER_SEC);
}

TEST(a_time_out_counts_simulated_time)
{
	struct ws_record *record =
		ws_test_simulate("workload=fib:90 work=1M workers=2 timeout_ms=7");

	ASSERT_NE(NULL, record);
	EXPECT_EQ(7, (record->elapsed_ns + NSEC_PER_MSEC / 2) / NSEC_PER_MSEC);
	EXPECT_TRUE(aborted_with(record, "time"));
}

TEST_HARNESS_MAIN
