// SPDX-License-Identifier: GPL-2.0
/* The workloads' answers: published, sequential, and through the engine on every design. */
#include <kselftest_harness.h>

#include "latest.h"
#include "workloads/sha1.h"
#include "workloads/table.h"

static const char *hex(const struct ws_digest *digest)
{
	return ws_phrase("%016llx%016llx%08x", digest->high, digest->middle, digest->low);
}

TEST(sha1_matches_other_implementations)
{
	struct ws_digest root, child;

	ws_sha1_root(&root, 19);
	EXPECT_STREQ("c6988ab70cc9559ae4d6cba254e29a845a85f86b", hex(&root));
	ws_sha1_root(&root, 42);
	EXPECT_STREQ("a11dabbcec7aab309c890ab3dbc256eaeb582782", hex(&root));
	ws_sha1_child(&child, &root, 0);
	EXPECT_STREQ("7407806c9e18f6e1d4d944809de9c0c94b892757", hex(&child));
	ws_sha1_child(&child, &root, 1999);
	EXPECT_STREQ("4668bd9a069d0ade91bf9d55f8654a07b083620b", hex(&child));
}

/* Run @workload's sequential(). It is stopped just before that if @stop is set. */
static int traverse(const char *workload, u64 answers[WS_MAX_ANSWERS], bool stop)
{
	struct ws_config config;
	struct ws_error error;
	struct ws_limits limits;
	struct ws_job job;
	int err;

	ws_config_init(&config);
	if (ws_config_set(&config, "workload", workload, &error) ||
	    ws_config_resolve(&config, ws_test_topology(), NULL, &error))
		return -EINVAL;
	ws_limits_init(&limits, config.memory);
	ws_job_init(&job, ws_config_job(&config), NULL, &limits);
	err = job.workload->setup(&job);
	if (!err && job.workload->reset)
		err = job.workload->reset(&job);
	if (stop)
		ws_limits_stop(&limits, "stopped");
	if (!err)
		err = job.workload->sequential(&job, answers);
	ws_job_release(&job);
	return err;
}

/* Whether the latest run was @sound, and has the @answers. */
static bool gives(bool sound, const u64 *answers)
{
	for (u32 i = 0; sound && i < record->nr_answers; i++) {
		if (record->answers[i].value == answers[i])
			continue;
		printf("# %s: %llu, not %llu\n", record->answers[i].name, record->answers[i].value,
		       answers[i]);
		return false;
	}
	return sound;
}

/* With their default keys, these custom forms are the trees T1, T5 and T6 of UTS. */
TEST(uts_grows_the_published_trees)
{
	EXPECT_TRUE(gives(ws_ran("workload=uts:fixed"), (u64[]){ 4130071, 10, 3305118 }));
	EXPECT_TRUE(gives(ws_ran("workload=uts:T3"), (u64[]){ 4112897, 1572, 3599034 }));
	EXPECT_TRUE(gives(ws_ran("workload=uts:linear"), (u64[]){ 4147582, 20, 2181318 }));
	EXPECT_TRUE(gives(ws_ran("workload=uts:hybrid"), (u64[]){ 3443, 42, 2575 }));
}

TEST(only_a_published_tree_has_an_expected_answer)
{
	WS_RUN("workload=uts:T6");
	EXPECT_EQ(3443, record->answers[0].expected);
	WS_RUN("workload=uts:hybrid:seed=2");
	EXPECT_EQ(WS_UNKNOWN, record->answers[0].expected);
}

TEST(a_root_counts_once_however_many_children_it_has)
{
	static const u64 widths[] = { 1, 99, 100, 101, 200, 30000 };

	for (size_t i = 0; i < ARRAY_SIZE(widths); i++)
		EXPECT_TRUE(gives(ws_ran("workload=uts:bin:q=0:b=%llu", widths[i]),
				  (u64[]){ widths[i] + 1, 1, widths[i] }));
}

TEST(sequential_runs_agree_with_the_engine)
{
	static const char *const workloads[] = {
		"uts:T6",
		"uts:bin:b=300:q=0.12",
		"uts:fixed:b=100:d=2",
		"uts:fixed:b=1:d=1000:seed=3",
		"uts:linear:d=7",
		"uts:hybrid:d=1",
		"queens:1",
		"queens:2",
		"queens:9",
		"mark:tree:1",
		"mark:tree:999:degree=1",
		"mark:random:1",
		"mark:random:5000:degree=1",
		"mark:random:20000",
	};
	u64 answers[WS_MAX_ANSWERS];

	for (size_t i = 0; i < ARRAY_SIZE(workloads); i++) {
		ASSERT_EQ(0, traverse(workloads[i], answers, false));
		EXPECT_TRUE(gives(ws_ran("workload=%s", workloads[i]), answers));
	}
}

TEST(sequential_runs_can_be_stopped)
{
	u64 answers[WS_MAX_ANSWERS];

	EXPECT_NE(0, traverse("uts:fixed:d=7", answers, true));
	EXPECT_EQ(-EINTR, traverse("queens:10", answers, true));
	EXPECT_EQ(-EINTR, traverse("mark:random:20000", answers, true));
}

TEST(queens_finds_the_published_solutions)
{
	static const u64 solutions[] = { 1, 0, 0, 2, 10, 4, 40, 92, 352, 724, 2680, 14200 };

	for (size_t i = 0; i < ARRAY_SIZE(solutions); i++)
		EXPECT_TRUE(gives(ws_ran("workload=queens:%zu", i + 1), &solutions[i]));
}

/* In a random graph of degree 2, the root reaches the share x = 1 - exp(-2x), which is 0.797. */
TEST(a_random_graph_follows_its_seed_and_its_degree)
{
	u64 reached[3];

	for (u32 i = 0; i < ARRAY_SIZE(reached); i++) {
		WS_RUN("workload=mark:random:100000:degree=2 seed=%u", 1 + i / 2);
		reached[i] = record->answers[0].value;
		EXPECT_TRUE(reached[i] > 79000 && reached[i] < 80400);
	}
	EXPECT_EQ(reached[0], reached[1]);
	EXPECT_NE(reached[0], reached[2]);
}

/* Each would be a single task, or a single set-up, of many seconds. */
TEST(long_tasks_and_set_ups_heed_the_time_out)
{
	static const char *const endless[] = {
		"uts:bin:b=1G:q=0",
		"uts:bin:b=1:q=1:m=1",
		"wide:1024G",
		"list:1024G",
		"array:64M chunk=0",
		"mark:tree:32M",
		"mark:random:32M",
		"tasks:tree:4M grain_ns=9000 memory=2G",
		"tasks:tree:1k:leaf_ns=100000000",
	};

	for (size_t i = 0; i < ARRAY_SIZE(endless); i++)
		EXPECT_TRUE(ws_ended(ws_test_run("timeout_ms=20 workload=%s", endless[i]),
				     WS_VERDICT_ABORTED, "timeout"));
}

static const struct {
	const char *words;
	u64 answers[WS_MAX_ANSWERS];
} samples[] = {
	{ "uts:T6", { 3443, 42, 2575 } },
	{ "fib:16", { 987 } },
	{ "queens:8", { 92 } },
	{ "pushpop:5000", { 5000 } },
	{ "wide:5000", { 5000 } },
	{ "list:5000", { 5000 } },
	{ "stall:200", { 64 } },
	{ "array:5000", { 5000 } },
	{ "array:5000 order=breadth", { 5000 } },
	{ "mark:tree:5000:degree=300", { 5000 } },
	{ "mark:random:200:degree=200 chunk=0", { 200 } },
	{ "mark:random:500:degree=30 order=breadth", { 500 } },
	{ "tasks:tree:1000:leaf_ns=100:merge_ns=20", { 2998 } },
	{ "tasks:tree:1000:leaf_ns=100 grain_ns=900", { 2998 } },
	{ "stream:5000 producers=2", { 5000 } },
};

/* Each number of workers takes another of a design's loops, and a second round needs a reset. */
TEST(every_workload_runs_on_every_design)
{
	static const char *const options[] = { "workers=1 counters=off", "workers=2 rounds=2",
					       "workers=3 check=answer", "workers=8" };

	for (size_t i = 0; i < ARRAY_SIZE(samples); i++)
		for (size_t design = 0; design < WS_NR_DESIGNS; design++)
			for (size_t j = 0; j < ARRAY_SIZE(options); j++)
				EXPECT_TRUE(gives(ws_ran("deque=%s %s workload=%s",
							 ws_designs[design]->name, options[j],
							 samples[i].words),
						  samples[i].answers));
}

TEST_HARNESS_MAIN
