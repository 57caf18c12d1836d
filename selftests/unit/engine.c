// SPDX-License-Identifier: GPL-2.0
/* The engine on user threads: its counters, rounds, slices and policies. */
#include <kselftest_harness.h>

#include "latest.h"
#include "faults.h"
#include "queues/pool.h"

static const u32 ws_worker_counts[] = { 1, 2, 3, 8 };

TEST(counters_balance_on_every_design_and_protocol)
{
	static const char *const protocols[] = { "chain", "master", "spin" };

	for (u32 i = 0; i < WS_NR_DESIGNS * ARRAY_SIZE(ws_worker_counts) * 3; i++) {
		WS_RUN("workload=fib:19 deque=%s workers=%u terminate=%s", ws_designs[i / 12]->name,
		       ws_worker_counts[i / 3 % 4], protocols[i % 3]);
		EXPECT_EQ(4181, record->answers[0].value);
		EXPECT_EQ(13529, record->total.push);
	}
}

TEST(counters_balance_under_every_overflow_and_victim_policy)
{
	static const char *const overflows[] = { "shared", "refill", "private" };
	static const char *const victims[] = { "local", "sticky", "best2", "random", "near" };

	for (u32 i = 0; i < WS_NR_DESIGNS * 3 * 5; i++) {
		const struct ws_design *design = ws_designs[i / 15];

		if (!(design->traits & WS_HAS_RING) || !(design->traits & WS_HAS_OVERFLOW))
			continue;
		WS_RUN("workload=wide:5000 work=50 size=4 workers=3 deque=%s overflow=%s victim=%s",
		       design->name, overflows[i / 5 % 3], victims[i % 5]);
		EXPECT_GT(record->total.overflow_push, 0);
		if (record->config.overflow != WS_OVERFLOW_SHARED)
			EXPECT_EQ(0, record->total.overflow_steal);
		if (record->config.overflow == WS_OVERFLOW_PRIVATE)
			EXPECT_EQ(record->total.overflow_push, record->total.overflow_pop);
	}
}

TEST(every_layout_gives_the_same_answer)
{
	for (u32 i = 0; i < WS_NR_DESIGNS * 4 * 2; i++) {
		WS_RUN("workload=queens:7 workers=3 deque=%s pad=%u pad_scope=%s",
		       ws_designs[i / 8]->name, i / 2 % 4 ? 32 << i / 2 % 4 : 0,
		       i % 2 ? "all" : "queues");
		EXPECT_EQ(40, record->answers[0].value);
	}
}

TEST(one_worker_spills_exactly_what_does_not_fit)
{
	WS_RUN("workload=wide:2000 workers=1 size=1k deque=abp overflow=private");
	EXPECT_EQ(2000 - 1022, record->total.overflow_push);
	EXPECT_EQ(2000 - 1022, record->total.overflow_max);
	WS_RUN("workload=wide:2000 workers=1 size=1k deque=split");
	EXPECT_EQ(2000 - 1024, record->total.overflow_push);
	EXPECT_GT(record->total.overflow_refill, 0);
	WS_RUN("workload=list:100 workers=1 deque=abp");
	EXPECT_EQ(100, record->total.pop_slow);
}

/* JDK-8152438: an owner that works from a private list starves the others. */
TEST(only_a_shared_list_feeds_thieves)
{
	WS_RUN("workload=wide:200k work=300 size=4 workers=2 overflow=shared");
	EXPECT_GT(record->total.overflow_steal, 0);
	EXPECT_EQ(0, record->total.overflow_steal % WS_SEGMENT_WORDS);
	WS_RUN("workload=wide:200k work=300 size=4 workers=2 overflow=private");
	EXPECT_GT(record->total.hidden_idle_ns, 0);
	EXPECT_NE(WS_UNKNOWN, record->total.hidden_idle_ns);
	EXPECT_GT(record->total.overflow_pop, record->total.steal + record->total.steal_moved);
}

/* The figure is unknown if no worker was idle when a sample was due. */
static bool nothing_was_hidden(void)
{
	return !record->total.hidden_idle_ns || record->total.hidden_idle_ns == WS_UNKNOWN;
}

TEST(nothing_is_hidden_from_a_lone_worker_or_by_an_open_ring)
{
	for (u32 i = 0; i < WS_NR_DESIGNS; i++) {
		WS_RUN("workload=stream:100k workers=1 deque=%s", ws_designs[i]->name);
		EXPECT_TRUE(nothing_was_hidden());
		if (ws_designs[i]->hidden)
			continue;
		WS_RUN("workload=pushpop:200k workers=2 deque=%s", ws_designs[i]->name);
		EXPECT_TRUE(nothing_was_hidden());
	}
}

TEST(a_custom_tree_without_the_checksum_is_checked_sequentially)
{
	WS_RUN("workload=uts:hybrid check=answer");
	EXPECT_EQ(3443, record->answers[0].expected);
}

/* The stall is far longer than any thief needs to be scheduled. */
TEST(a_stalled_owner_strands_only_a_lifo_slot_or_a_block)
{
	for (u32 i = 0; i < WS_NR_DESIGNS; i++) {
		const u32 stranded = i == WS_DESIGN_tokio ? 1 : i == WS_DESIGN_bwos ? 8 : 0;
		const u32 traits = ws_designs[i]->traits;

		/* scaling.c shows that a heartbeat strands nearly everything. */
		if (!(traits & WS_HAS_RING) || traits & WS_HAS_HEARTBEAT)
			continue;
		WS_RUN("workload=stall:500000 workers=2 deque=%s", ws_designs[i]->name);
		EXPECT_EQ(64 - stranded, ws_counters_tasks(&record->rows[1].counters));
		EXPECT_TRUE(traits & WS_HAS_RESCUE || !record->total.rescue);
		EXPECT_EQ(0, record->flags);
	}
}

/* A stall needs no rescue if the thief was idle first. A pause comes among private tasks. */
TEST(only_a_rescue_takes_the_private_tasks_of_a_paused_owner)
{
	static const char paused[] = "workload=fib:24 workers=2 duration_ms=300 pause_us=2000";

	WS_RUN("%s pause_period_us=4000", paused);
	EXPECT_GT(record->total.rescue, 0);
	WS_RUN("%s pause_period_us=4000 rescue_us=0", paused);
	EXPECT_EQ(0, record->total.rescue);
}

TEST(without_a_heavy_barrier_the_owner_fences_and_says_so)
{
	ws_heavy_barrier_forbid(true);
	WS_RUN("workload=stall:500000 workers=2");
	EXPECT_EQ(WS_RECORD_FENCED, record->flags);
	EXPECT_EQ(64, ws_counters_tasks(&record->rows[1].counters));
	WS_RUN("workload=fib:20 workers=3 size=16");
	EXPECT_EQ(record->total.pop, record->total.pop_slow + record->total.overflow_pop);
}

TEST(steal_one_moves_nothing_more)
{
	WS_RUN("workload=stall:200000 workers=2 steal=one");
	EXPECT_EQ(64, record->total.steal);
	WS_RUN("workload=stall:200000 workers=2 steal=half");
	EXPECT_GT(record->total.steal_moved, 0);
}

/* JDK-8153176: idle workers never came back. dotnet/coreclr#19088: they all kept probing. */
TEST(idle_workers_return_for_a_late_burst_and_do_not_storm)
{
	WS_RUN("workload=stall:100000 workers=8 deque=chase-lev");
	EXPECT_LT(record->total.steal_attempt, 64 * 8 * 16);
	WS_RUN("workload=stream:4 workers=8 rounds=20");
	EXPECT_EQ(80, ws_counters_tasks(&record->total));
}

TEST(rounds_add_up_and_the_last_stands_alone)
{
	WS_RUN("workload=fib:10 workers=2 rounds=5");
	EXPECT_EQ(5, record->rounds);
	EXPECT_EQ(55, record->answers[0].value);
	EXPECT_EQ(5 * 177, record->total.push);
	EXPECT_EQ(177, record->last_round.push);
	WS_RUN("workload=mark:tree:500 workers=2 rounds=3");
	EXPECT_EQ(3, record->rounds);
	WS_RUN("workload=fib:10 workers=1 duration_ms=100");
	EXPECT_GT(record->rounds, 1);
	EXPECT_EQ(record->rounds * 177, record->total.push);
}

TEST(slices_keep_their_work_however_short)
{
	static const char *const workloads[] = { "fib:20", "wide:50k", "pushpop:100k",
						 "stall:3000" };

	for (u32 i = 0; i < WS_NR_DESIGNS * ARRAY_SIZE(workloads); i++) {
		WS_RUN("workload=%s workers=3 deque=%s slice_us=%u", workloads[i % 4],
		       ws_designs[i / 4]->name, i % 3 ? 1 : 20);
		EXPECT_GT(record->total.increments_incremental, 1);
		EXPECT_EQ(record->total.increments_incremental - 1, record->overshoot.samples);
	}
}

TEST(counters_off_measures_nothing_but_checks_the_answer)
{
	WS_RUN("workload=fib:15 workers=2 counters=off");
	EXPECT_EQ(610, record->answers[0].value);
	for (size_t i = 0; i < WS_NR_COUNTERS; i++)
		EXPECT_EQ(WS_UNKNOWN, ws_counter_get(&record->total, i));
}

TEST(a_default_run_is_small)
{
	WS_RUN("workers=2 workload=uts:T6");
	EXPECT_LT(record->total.peak_bytes, 2 * (4 << 20));
}

/* Short rounds, so that what a thread does between the windows would outweigh them. */
TEST(no_thread_uses_more_cpu_time_than_the_window_lasted)
{
	for (u32 workers = 1; workers <= 4; workers++) {
		WS_RUN("workload=fib:5 rounds=200 workers=%u", workers);
		EXPECT_GT(record->total.cpu_ns, 0);
		for (u32 i = 0; i < workers; i++)
			EXPECT_LE(record->rows[i].counters.cpu_ns, record->elapsed_ns);
	}
}

TEST_HARNESS_MAIN
