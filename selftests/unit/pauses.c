// SPDX-License-Identifier: GPL-2.0
/* Injected pauses: their times on the simulator, and their accounting on user threads too. */
#include <kselftest_harness.h>

#include "engine.h"
#include "simulate.h"

#define QUARTER "pause_us=500 pause_period_us=2000"

static u64 percent(u64 part, u64 whole)
{
	return (100 * part + whole / 2) / whole;
}

static bool is_sound(const struct ws_record *record)
{
	return ws_test_ok(record) && ws_test_balances(record) &&
	       record->total.pause_ns <= record->total.block_ns;
}

/* The share of the workers' time that was paused, in per cent, or 0 if the run went wrong. */
static u64 paused_percent(struct ws_record *record)
{
	u64 share = 0;

	if (is_sound(record))
		share = percent(record->total.pause_ns, record->elapsed_ns * record->nr_workers);
	free(record);
	return share;
}

/* Worker 0 stays in one task with 64 more queued, while worker 1 has nothing. */
static u64 stranded_percent(const char *words)
{
	struct ws_record *record = ws_test_simulate("workload=stall:8000 workers=2 " QUARTER " %s",
						    words);
	u64 share;

	if (!is_sound(record))
		abort();
	share = percent(record->rows[0].counters.stranded_ns, record->rows[0].counters.pause_ns);
	free(record);
	return share;
}

TEST(half_the_cpu_doubles_the_time)
{
	const u64 unpaused_ns = ws_test_elapsed_ns(ws_test_simulate("workload=fib:28 workers=1"));
	struct ws_record *record =
		ws_test_simulate("workload=fib:28 workers=1 pause_us=50 pause_period_us=100");

	ASSERT_TRUE(is_sound(record));
	EXPECT_GE(percent(record->elapsed_ns, unpaused_ns), 195);
	EXPECT_LE(percent(record->elapsed_ns, unpaused_ns), 205);
	EXPECT_LE(llabs((s64)(record->total.pauses - record->elapsed_ns / 100000)), 1);
	EXPECT_LE(percent(record->total.cpu_ns, unpaused_ns), 102);
	free(record);
}

TEST(short_rounds_and_shared_cpus_get_the_same_share)
{
	const u64 rounds = paused_percent(
		ws_test_simulate("workload=fib:12 workers=2 duration_ms=10 " QUARTER));
	const u64 shared = paused_percent(
		ws_test_simulate("workload=fib:24 work=200 workers=4 cpus=0 " QUARTER));

	EXPECT_GE(rounds, 22);
	EXPECT_LE(rounds, 27);
	EXPECT_GE(shared, 22);
	EXPECT_LE(shared, 27);
}

TEST(only_tasks_out_of_reach_are_stranded)
{
	EXPECT_GE(stranded_percent("deque=abp size=4 overflow=private"), 90);
	EXPECT_EQ(0, stranded_percent("deque=abp"));
}

TEST(a_rescue_does_not_wait_for_the_paused_owner)
{
	EXPECT_GE(stranded_percent("deque=split rescue_us=0"), 90);
	EXPECT_LE(stranded_percent("deque=split"), 5);
}

TEST(every_design_is_paused)
{
	for (u32 i = 0; i < WS_NR_DESIGNS; i++)
		EXPECT_GT(paused_percent(ws_test_simulate("deque=%s workload=fib:20 workers=4 %s",
							  ws_designs[i]->name,
							  "pause_us=30 pause_period_us=100")),
			  20);
}

TEST(user_threads_are_paused)
{
	struct ws_record *record = ws_test_run("workload=stall:100000 workers=3 " QUARTER);

	ASSERT_TRUE(is_sound(record));
	EXPECT_GT(record->rows[0].counters.pauses, 0);
	EXPECT_LE(record->total.stranded_ns, record->total.pause_ns);
	ws_record_free(record);
}

TEST_HARNESS_MAIN
