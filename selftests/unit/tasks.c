// SPDX-License-Identifier: GPL-2.0
/* workload=tasks: its verdict, and the merging of small tasks, on random graphs and known ones. */
#include <kselftest_harness.h>

#include "input/tasks/tasks.h"
#include "latest.h"
#include "stats/tasks.h"
#include "workloads/task_graph.h"

#define MOST_TASKS 400

static struct ws_graph *graph;
static struct ws_design faulty;
static struct ws_limits limits;
static struct ws_job job;
static char table[1 << 20];
static struct ws_text rows;

static void begin_table(void)
{
	rows = ws_text_in(table, sizeof(table));
	ws_text_printf(&rows, "id,ns,after");
}

static bool load_table(void)
{
	FILE *file = fmemopen(table, rows.length, "r");
	struct ws_error error;
	struct ws_notes notes;
	int err;

	free(graph);
	err = ws_task_table_read(&graph, file, &(struct ws_graph_request){ "table" }, &notes,
				 &error);
	fclose(file);
	return !err && !ws_graph_check(graph, graph->bytes, &error);
}

/* Each task waits for a few earlier ones, which lie near it or anywhere. */
static bool load_random(u64 seed)
{
	const u32 count = 1 + ws_random_below(&seed, MOST_TASKS);
	const u32 reach = 1 + ws_random_below(&seed, seed % 2 ? 4 : count);

	begin_table();
	for (u32 task = 0; task < count; task++) {
		ws_text_printf(&rows, "\n%u,%u,", task, (u32)ws_random_below(&seed, 300));
		for (u32 i = (ws_random_below(&seed, 12) + 6) / 7; task && i; i--)
			ws_text_printf(&rows, "%u ",
				       task - 1 -
					       (u32)ws_random_below(&seed,
								    min_t(u32, task, reach)));
	}
	return load_table();
}

static struct ws_task_graph build(const char *words)
{
	struct ws_task_graph built = {};
	struct ws_config config;
	struct ws_error error;

	ws_job_release(&job);
	ws_config_init(&config);
	if (ws_config_apply(&config, words, &error))
		abort();
	ws_limits_init(&limits, config.memory);
	ws_job_init(&job, ws_config_job(&config), graph, &limits);
	if (ws_task_graph_build(&built, &job))
		abort();
	return built;
}

static const struct ws_task_shape *shape_of(const struct ws_graph *tasks)
{
	static struct ws_task_shape shape;

	ws_task_shape_free(&shape);
	ws_task_shape_measure(&shape, tasks);
	return &shape;
}

TEST(a_tree_has_the_work_and_span_of_its_formula)
{
	const struct ws_task_shape *tree = shape_of(
		build("workload=tasks:tree:1k:leaf_ns=700:fork_ns=30:join_ns=5:merge_ns=11").graph);

	EXPECT_EQ(1024 * 700 + 1023 * 35 + 10 * 1024 * 11, tree->work_ns);
	EXPECT_EQ(700 + 10 * 35 + 2046 * 11, tree->span_ns);
	EXPECT_EQ(1000 + 2 * 100, shape_of(build("workload=tasks:tree:3").graph)->span_ns);
}

TEST(a_grain_cuts_off_a_recursion)
{
	/* Eight leaves cost 8,700 ns with their forks and joins. */
	EXPECT_EQ(3 * 128 - 2, build("workload=tasks:tree:1k grain_ns=8700").graph->nr_nodes);
	EXPECT_EQ(8700 + 7 * 100,
		  shape_of(build("workload=tasks:tree:1k grain_ns=9000").graph)->span_ns);
	EXPECT_EQ(1, build("workload=tasks:tree:1k grain_ns=9000000").graph->nr_nodes);
}

TEST(a_grain_chunks_a_loop_that_spawns_and_keeps_it_parallel)
{
	const struct ws_graph *merged;

	begin_table();
	ws_text_printf(&rows, "\n0,1,");
	for (u32 i = 0; i < 20000; i += 2)
		ws_text_printf(&rows, "\n%u,100,%u\n%u,1,%u", i + 1, i, i + 2, i);
	ws_text_printf(&rows, "\n30000,1,20000");
	for (u32 i = 1; i < 20000; i += 2)
		ws_text_printf(&rows, " %u", i);
	ASSERT_TRUE(load_table());
	merged = build("workload=tasks grain_ns=1000").graph;
	EXPECT_LT(merged->nr_nodes, 1020);
	EXPECT_LT(merged->nr_edges, 2040);
	EXPECT_LE(shape_of(merged)->span_ns, 10000 + 2 * 1000);
}

TEST(a_grain_cuts_off_each_of_several_calls_in_a_row)
{
	/* Fifty times: a fork into two, and a join, which is the next fork. */
	begin_table();
	ws_text_printf(&rows, "\n0,10,");
	for (u32 i = 0; i < 150; i += 3)
		ws_text_printf(&rows, "\n%u,100,%u\n%u,100,%u\n%u,10,%u %u", i + 1, i, i + 2, i,
			       i + 3, i + 1, i + 2);
	ASSERT_TRUE(load_table());
	EXPECT_EQ(50, build("workload=tasks grain_ns=220").graph->nr_nodes);
}

TEST(a_grain_cuts_off_a_reduction_that_has_no_forks)
{
	begin_table();
	for (u32 i = 1; i < 256; i++)
		ws_text_printf(&rows, "\n%u,100,%u %u", i, 2 * i, 2 * i + 1);
	for (u32 i = 256; i < 512; i++)
		ws_text_printf(&rows, "\n%u,100,", i);
	ASSERT_TRUE(load_table());
	EXPECT_LT(build("workload=tasks grain_ns=3200").graph->nr_nodes, 511 / 4);
}

TEST(merging_keeps_all_the_work_and_the_order_and_stays_within_the_grain)
{
	u64 before = 0, after = 0;

	for (u64 seed = 0; seed < 300; seed++) {
		const u64 grain = 1 + seed * seed % 3000;
		struct ws_task_graph merged;
		u64 work_ns, span_ns, members = 0;

		ASSERT_TRUE(load_random(seed));
		work_ns = shape_of(graph)->work_ns;
		span_ns = shape_of(graph)->span_ns;
		merged = build(ws_phrase("workload=tasks grain_ns=%llu", grain));
		for (u32 task = 0; task < merged.graph->nr_nodes; task++) {
			const u32 *starts = ws_graph_starts(merged.graph);

			members += merged.members[task];
			ASSERT_TRUE(merged.members[task] == 1 ||
				    ws_graph_costs(merged.graph)[task] <= grain);
			for (u32 edge = starts[task]; edge < starts[task + 1]; edge++)
				ASSERT_GT(ws_graph_targets(merged.graph)[edge], task);
		}
		ASSERT_EQ(graph->nr_nodes, members);
		ASSERT_EQ(work_ns, shape_of(merged.graph)->work_ns);
		ASSERT_GE(shape_of(merged.graph)->span_ns, span_ns);
		before += graph->nr_nodes;
		after += merged.graph->nr_nodes;
	}
	EXPECT_LT(after, before * 2 / 3);
}

TEST(random_graphs_run_on_every_design)
{
	for (u32 i = 0; i < 6 * WS_NR_DESIGNS; i++) {
		ASSERT_TRUE(load_random(i));
		ASSERT_TRUE(ws_sound(ws_latest(ws_test_run_on(
			&(struct ws_host){ .graph = graph },
			ws_phrase("workload=tasks rounds=2 workers=3 grain_ns=%u deque=%s",
				  i % 2 * 500, ws_designs[i / 6]->name)))));
		EXPECT_EQ(graph->nr_nodes, record->answers[0].value);
	}
}

static u64 substitute;

/* It queues another task in place of the second root. */
static u32 swapping_fill(const struct ws_queue *queue, const u64 *tasks, u32 count)
{
	return ws_abp_design.fill(queue, *tasks == 1 ? &substitute : tasks, 1);
}

static u32 losing_fill(const struct ws_queue *queue, const u64 *tasks, u32 count)
{
	return *tasks == 1 ? 1 : ws_abp_design.fill(queue, tasks, 1);
}

static bool fails(const char *reason)
{
	return ws_ended(ws_test_run_on(&(struct ws_host){ .graph = graph, .design = &faulty },
				       "workload=tasks deque=abp workers=1 counters=off"),
			WS_VERDICT_FAILED, reason);
}

/* Without counters, only the workload's own checks can see these. */
TEST(a_task_that_runs_early_or_twice_or_never_fails_the_run)
{
	static const u64 substitutes[] = { 2, 0, 3 };

	begin_table();
	ws_text_printf(&rows, "\n0,5,\n1,5,\n2,5,0");
	ASSERT_TRUE(load_table());
	faulty = ws_abp_design;
	faulty.fill = swapping_fill;
	for (size_t i = 0; i < ARRAY_SIZE(substitutes); i++) {
		substitute = substitutes[i];
		EXPECT_TRUE(fails("a task ran twice, or before one that it waits for"));
	}
	faulty.fill = losing_fill;
	EXPECT_TRUE(fails("a task never ran"));
}

TEST(the_module_refuses_a_graph_that_would_never_end)
{
	struct ws_error error;

	begin_table();
	ws_text_printf(&rows, "\n0,5,\n1,5,0");
	ASSERT_TRUE(load_table());
	ws_graph_targets(graph)[0] = 0;
	ws_graph_seal(graph);
	EXPECT_NE(0, ws_graph_check(graph, graph->bytes, &error));
	ws_graph_targets(graph)[0] = 1;
	ws_graph_costs(graph)[1] = U64_MAX - 2;
	ws_graph_seal(graph);
	EXPECT_NE(0, ws_graph_check(graph, graph->bytes, &error));
}

TEST_HARNESS_MAIN
