// SPDX-License-Identifier: GPL-2.0
/* Injected pauses: their times on the simulator, and their accounting on user threads too. */
#include <kselftest_harness.h>

#include "latest.h"

#define QUARTER "pause_us=500 pause_period_us=2000"

static u64 percent(u64 part, u64 whole)
{
	return (100 * part + whole / 2) / whole;
}

/* Whether the latest run was @sound, and its pauses counted as blocked time. */
static bool is_sound(bool sound)
{
	return sound && record->total.pause_ns <= record->total.block_ns;
}

/* The share of the workers' time that was paused, in per cent. */
static u64 paused_percent(void)
{
	return percent(record->total.pause_ns, record->elapsed_ns * record->nr_workers);
}

/*
 * Worker 0 stays in one task with 64 more queued, while worker 1 has nothing. With this seed it
 * does not start in a pause, so it has pushed them before worker 1 is idle.
 */
static u64 stranded_percent(const char *words)
{
	if (!is_sound(ws_simulated("workload=stall:8000 workers=2 seed=3 " QUARTER " %s", words)))
		abort();
	return percent(record->rows[0].counters.stranded_ns, record->rows[0].counters.pause_ns);
}

TEST(half_the_cpu_doubles_the_time)
{
	const u64 unpaused_ns = ws_simulated_ns("workload=fib:28 workers=1");

	ASSERT_TRUE(is_sound(ws_simulated("workload=fib:28 workers=1 pause_us=50 %s",
					  "pause_period_us=100")));
	EXPECT_GE(percent(record->elapsed_ns, unpaused_ns), 195);
	EXPECT_LE(percent(record->elapsed_ns, unpaused_ns), 205);
	EXPECT_LE(llabs((s64)(record->total.pauses - record->elapsed_ns / 100000)), 1);
	EXPECT_LE(percent(record->total.cpu_ns, unpaused_ns), 102);
}

TEST(short_rounds_and_shared_cpus_get_the_same_share)
{
	static const char *const cases[] = { "workload=fib:12 workers=2 duration_ms=10",
					     "workload=fib:24 work=200 workers=4 cpus=0" };

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		ASSERT_TRUE(is_sound(ws_simulated("%s " QUARTER, cases[i])));
		EXPECT_GE(paused_percent(), 22);
		EXPECT_LE(paused_percent(), 27);
	}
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
	for (u32 i = 0; i < WS_NR_DESIGNS; i++) {
		ASSERT_TRUE(is_sound(ws_simulated("deque=%s workload=fib:20 workers=4 %s",
						  ws_designs[i]->name,
						  "pause_us=30 pause_period_us=100")));
		EXPECT_GT(paused_percent(), 20);
	}
}

TEST(user_threads_are_paused)
{
	ASSERT_TRUE(is_sound(ws_ran("workload=stall:100000 workers=3 " QUARTER)));
	EXPECT_GT(record->rows[0].counters.pauses, 0);
	EXPECT_LE(record->total.stranded_ns, record->total.pause_ns);
}

TEST_HARNESS_MAIN
