// SPDX-License-Identifier: GPL-2.0
/* What keeps the engine out of its own measurements at scale. Simulated runs are deterministic. */
#include <kselftest_harness.h>

#include "latest.h"
#include "search/cluster.h"

/* Two nodes of two caches each, with neighbouring workers as far apart as they can be. */
TEST(a_cluster_is_at_most_eight_workers_on_one_cache)
{
	static struct ws_clusters clusters;
	struct ws_limits limits;
	struct ws_cpu places[40];

	for (u32 i = 0; i < ARRAY_SIZE(places); i++)
		places[i] = (struct ws_cpu){ i, i, i % 4, i % 2 };
	ws_limits_init(&limits, 1 << 20);
	ASSERT_EQ(0, ws_clusters_build(&clusters, places, ARRAY_SIZE(places), &limits));
	ASSERT_EQ(8, clusters.count);
	for (u32 i = 0; i < ARRAY_SIZE(places); i++) {
		const struct ws_cluster *cluster = clusters.members[i].cluster;

		EXPECT_EQ(i, cluster->workers[clusters.members[i].slot]);
		EXPECT_EQ(i % 4, cluster->workers[0] % 4);
		EXPECT_EQ(i < 32 ? 8 : 2, cluster->size);
		EXPECT_EQ(i % 2, cluster->index / 4);
	}
	ws_clusters_free(&clusters);
}

TEST(an_empty_run_costs_each_worker_a_few_attempts)
{
	WS_SIMULATE("workload=fib:1 workers=256");
	EXPECT_LT(record->elapsed_ns, 25 * NSEC_PER_USEC);
	EXPECT_LE(record->total.steal_attempt, 12 * 256);
	WS_SIMULATE("workload=fib:1 workers=64 victim=random terminate=master");
	EXPECT_EQ(64 * 2 * 64, record->total.steal_attempt);
}

TEST(a_design_with_its_own_search_makes_one_attempt_in_each)
{
	WS_SIMULATE("workload=fib:1 workers=64 deque=packets terminate=master");
	EXPECT_EQ(record->total.steal_call, record->total.steal_attempt);
}

TEST(serial_work_leaves_the_other_workers_asleep)
{
	const u64 alone_ns = ws_simulated_ns("workload=list:1600k workers=1");

	WS_SIMULATE("workload=list:1600k workers=256");
	EXPECT_LT(record->total.cpu_ns, 3 * record->elapsed_ns);
	EXPECT_LT(record->elapsed_ns, alone_ns * 11 / 10);
}

TEST(slices_too_short_for_a_call_still_make_progress)
{
	WS_SIMULATE("workload=refine:3k workers=5 slice_us=1 rounds=3 timeout_ms=150");
	WS_SIMULATE("workload=stream:3k deque=lanes workers=8 cpus=0-1 slice_us=2 timeout_ms=900");
}

TEST(wake_ups_spread_to_every_worker)
{
	WS_SIMULATE("workload=fib:18 work=5000 workers=128");
	for (u32 i = 0; i < record->nr_workers; i++)
		EXPECT_GT(ws_counters_tasks(&record->rows[i].counters), 0);
}

TEST(fanout_scales_where_a_chain_of_chunks_cannot)
{
	static const char array[] = "workload=array:2M chunk=2048 workers=16";
	const u64 chain_ns = ws_simulated_ns("%s chunking=tail", array);

	WS_SIMULATE("workload=array:2M chunk=2048 workers=1");
	EXPECT_GT(record->elapsed_ns, 12 * ws_simulated_ns("%s chunking=fanout", array));
	EXPECT_GT(record->elapsed_ns, chain_ns);
}

TEST(rescues_do_not_storm_with_either_heavy_barrier)
{
	struct ws_model model = ws_test_model("large");

	model.heavy_barrier = WS_BARRIER_IPI;
	WS_SIMULATE_ON(&model, "workload=fib:24 workers=64");
	EXPECT_EQ(0, record->total.rescue);
	model.heavy_barrier = WS_BARRIER_MEMBARRIER;
	WS_SIMULATE_ON(&model, "workload=fib:29 workers=64 pause_us=200 pause_period_us=1000");
	EXPECT_GT(record->total.rescue, 0);
	EXPECT_LE(record->total.rescue, 1 + record->elapsed_ns / (63 * 2 * NSEC_PER_USEC));
}

TEST(split_needs_no_rescue_while_workers_are_idle)
{
	static const char serve[] = "workload=serve:60:rate=25k:spawn=16 work=50k workers=64";

	WS_SIMULATE("%s deque=chase-lev", serve);
	const u64 spawn_wait_ns = record->spawn_wait.p50_ns;

	WS_SIMULATE("%s rescue_us=0", serve);
	EXPECT_LT(record->spawn_wait.p50_ns, spawn_wait_ns + 5000);
}

TEST(a_heartbeat_shares_one_task_in_each_period_and_none_during_a_long_task)
{
	for (u64 period_us = 5; period_us <= 500; period_us *= 10) {
		WS_SIMULATE(
			"workload=wide:8000 work=500 workers=2 deque=heartbeat heartbeat_us=%llu",
			period_us);
		const u64 beats = record->elapsed_ns / (period_us * NSEC_PER_USEC);

		EXPECT_LE(record->rows[1].counters.steal, beats * 11 / 10 + 2);
		EXPECT_GE(record->rows[1].counters.steal, beats * 9 / 10);
	}
	WS_SIMULATE("workload=stall:2000 workers=2 deque=heartbeat");
	EXPECT_LE(record->total.steal, 2);
}

TEST(a_stalled_owner_keeps_its_private_tasks_unless_they_are_rescued)
{
	WS_SIMULATE("workload=stall:2000 workers=2");
	EXPECT_GT(record->total.rescue, 0);
	EXPECT_EQ(0, record->rows[0].counters.pop);
	WS_SIMULATE("workload=stall:2000 workers=2 rescue_us=0");
	EXPECT_GT(record->rows[0].counters.pop, 0);
}

TEST(hidden_work_is_sampled_at_any_scale_and_is_unknown_without_a_sample)
{
	WS_SIMULATE("workload=fib:1 workers=4");
	EXPECT_EQ(WS_UNKNOWN, record->total.hidden_idle_ns);
	for (u32 workers = 2; workers <= 128; workers *= 8) {
		WS_SIMULATE("workload=stall:2000 rescue_us=0 workers=%u", workers);
		EXPECT_GT(record->total.hidden_idle_ns,
			  record->elapsed_ns * (workers - 1) * 9 / 10);
		EXPECT_LT(record->total.hidden_idle_ns, record->elapsed_ns * workers);
	}
}

TEST(no_page_fault_falls_in_the_window)
{
	static const char wide[] = "workload=wide:500k workers=4";
	struct ws_model model = ws_test_model("large");

	WS_SIMULATE_ON(&model, wide);
	model.page_ns *= 10;
	EXPECT_GT(record->elapsed_ns * 11 / 10,
		  ws_test_elapsed_ns(ws_test_simulate_on(&model, NULL, wide)));
}

TEST_HARNESS_MAIN
