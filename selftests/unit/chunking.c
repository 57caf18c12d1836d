// SPDX-License-Identifier: GPL-2.0
/* Array chunking: how many chunks a length takes, and HotSpot's identities among the counters. */
#include <kselftest_harness.h>

#include "engine.h"
#include "simulate.h"
#include "workloads/chunking.h"

/* HotSpot's loop, step by step. */
static u64 chunks_of(u64 length, u64 chunk)
{
	u64 chunks = 0;

	if (!chunk || length <= chunk * 3 / 2)
		return 0;
	for (; length > chunk * 3 / 2; length -= chunk)
		chunks++;
	return chunks + 1;
}

/* Whether @record, which this frees, is ok and split so many @arrays into so many @chunks. */
static bool splits(struct ws_record *record, u64 arrays, u64 chunks)
{
	bool right = ws_test_ok(record);

	if (right) {
		const struct ws_counters *total = &record->total;

		right = total->arrays_chunked == arrays && total->array_chunks == chunks &&
			total->chunk_push == chunks && total->chunk_steal <= chunks;
		if (!right)
			printf("# %llu arrays, %llu chunks, %llu pushed; wanted %llu and %llu\n",
			       total->arrays_chunked, total->array_chunks, total->chunk_push,
			       arrays, chunks);
		for (u32 i = 0; i < record->nr_rows; i++)
			right &= record->rows[i].counters.chunk_steal <=
				 record->rows[i].counters.steal;
	}
	ws_record_free(record);
	return right;
}

TEST(known_lengths)
{
	EXPECT_TRUE(splits(ws_test_run("workload=array:1040 chunk=50"), 1, 21));
	EXPECT_TRUE(splits(ws_test_run("workload=array:1000"), 1, 20));
	EXPECT_TRUE(splits(ws_test_run("workload=array:1000 rounds=3"), 3, 60));
	EXPECT_TRUE(splits(ws_test_run("workload=array:1000 chunk=0"), 0, 0));
	EXPECT_TRUE(splits(ws_test_run("workload=array:1000 order=breadth"), 0, 0));
}

/* The longest chunks are scanned in several steps, which must still count once. */
TEST(lengths_on_both_sides_of_every_edge)
{
	static const u64 chunks[] = { 1, 2, 3, 50, 51, 1024, 3000 };

	for (size_t i = 0; i < ARRAY_SIZE(chunks); i++) {
		for (u64 halves = 2; halves <= 7; halves++) {
			for (u64 past = 0; past <= 1; past++) {
				u64 length = chunks[i] * halves / 2 + past;
				u64 wanted = chunks_of(length, chunks[i]);

				EXPECT_TRUE(splits(
					ws_test_run("workers=1 workload=array:%llu chunk=%llu",
						    length, chunks[i]),
					!!wanted, wanted));
			}
		}
	}
}

TEST(mark_chunks_long_edge_lists)
{
	/* Nine nodes have 1,000 children, and one has 999. */
	EXPECT_TRUE(splits(ws_test_run("workload=mark:tree:10000:degree=1000"), 10, 200));
	EXPECT_TRUE(splits(ws_test_run("workload=mark:random:100:degree=76"), 100, 200));
	EXPECT_TRUE(splits(ws_test_run("workload=mark:random:100:degree=75"), 0, 0));
	EXPECT_TRUE(splits(ws_test_run("workload=mark:random:100:degree=76 order=breadth"), 0, 0));
}

TEST(the_counts_hold_under_stealing_and_overflow)
{
	static const char *const small_rings[] = { "size=4", "size=16", "size=16 overflow=private",
						   "size=16 overflow=refill" };

	for (size_t i = 0; i < WS_NR_DESIGNS; i++) {
		const bool ring = ws_designs[i]->traits & WS_HAS_RING;
		const size_t kinds = ws_designs[i]->traits & WS_HAS_GLOBAL ?
					     2 :
					     ARRAY_SIZE(small_rings);

		for (size_t j = 0; j < (ring ? kinds : 1); j++)
			EXPECT_TRUE(
				splits(ws_test_run("deque=%s %s workers=3 workload=array:100000",
						   ws_designs[i]->name, ring ? small_rings[j] : ""),
				       1, 2000));
	}
}

/* The array task is the oldest in its queue, so it is what a thief gets first. */
TEST(a_stolen_array_task_is_a_masked_steal)
{
	struct ws_record *record = NULL;

	do {
		ws_record_free(record);
		record = ws_test_run("deque=abp workers=2 workload=array:200000 work=100");
		ASSERT_TRUE(ws_test_ok(record));
	} while (record->total.steal < 3);
	EXPECT_GT(record->total.chunk_steal, 0);
	ws_record_free(record);
}

/*
 * Depth first, a queue holds one chunk for each level of the tree, or two with the look-ahead.
 * In the second tree, half of the root's children have a long array of their own.
 */
TEST(chunking_keeps_a_queue_short_despite_the_look_ahead)
{
	static const char *const trees[] = { "20000:degree=20000", "500000:degree=1000" };

	for (size_t i = 0; i < ARRAY_SIZE(trees) * WS_NR_DESIGNS; i++) {
		const struct ws_design *design = ws_designs[i / 2];
		struct ws_record *record;

		if (!(design->traits & WS_HAS_RING))
			continue;
		record = ws_test_run("workload=mark:tree:%s deque=%s size=256 workers=1",
				     trees[i % 2], design->name);
		ASSERT_TRUE(ws_test_ok(record));
		EXPECT_EQ(0, record->total.overflow_push);
		ws_record_free(record);
	}
}

/* Of 20 array tasks, all but the last split the array. No packet ever fills. */
TEST(packets_releases_its_output_at_each_split)
{
	static const char *const workloads[] = { "array:1000", "mark:tree:1001:degree=1000" };

	for (size_t i = 0; i < 2 * ARRAY_SIZE(workloads); i++) {
		struct ws_record *record = ws_test_run("deque=packets workload=%s workers=%zu",
						       workloads[i / 2], 1 + i % 2);

		ASSERT_TRUE(ws_test_ok(record));
		EXPECT_TRUE(ws_test_balances(record));
		EXPECT_EQ(19, record->total.packets_released);
		EXPECT_EQ(19, record->total.packets_acquired);
		ws_record_free(record);
	}
}

TEST(packets_shares_one_array_between_workers)
{
	struct ws_record *record =
		ws_test_simulate("deque=packets workers=2 workload=array:20000 work=100");

	ASSERT_TRUE(ws_test_ok(record));
	EXPECT_TRUE(ws_test_balances(record));
	EXPECT_GT(record->total.chunk_steal, 0);
	free(record);
}

/* What HotSpot's PartialArrayTaskStepper queues for 1,000 elements, chunks of 50 and 8 workers. */
TEST(fanout_steps_as_hotspot_does)
{
	static const u64 queued[20] = { 3, 3, 3, 2, 1, 1, 1, 1, 1, 1, 1, 1 };
	struct ws_job job = { .params = { .workers = 8, .chunk = 50 } };
	struct ws_chunking chunking;

	job.params.chunking = WS_CHUNKING_FANOUT;
	ASSERT_EQ(0, ws_chunking_setup(&chunking, &job, 0, 0));
	for (u64 done = 0; done < ARRAY_SIZE(queued); done++)
		EXPECT_EQ(queued[done], ws_fan_out(&chunking, done, ARRAY_SIZE(queued) - done));
}

TEST(fanout_has_one_task_for_each_whole_chunk)
{
	static const u64 lengths[] = { 49, 50, 51, 99, 100, 1000, 1040, 100001 };

	for (size_t i = 0; i < WS_NR_DESIGNS * ARRAY_SIZE(lengths); i++) {
		const u64 length = lengths[i / WS_NR_DESIGNS];

		EXPECT_TRUE(splits(
			ws_test_run("chunking=fanout workload=array:%llu deque=%s workers=%zu",
				    length, ws_designs[i % WS_NR_DESIGNS]->name, 1 + i % 9),
			length >= 50, length / 50));
	}
}

TEST(mark_and_collect_fan_out)
{
	EXPECT_TRUE(splits(
		ws_test_run("chunking=fanout workers=4 workload=mark:tree:10000:degree=1000"), 10,
		199));
	for (u32 copy = 0; copy <= 1; copy++) {
		EXPECT_TRUE(
			splits(ws_test_run("chunking=fanout chunk=8 workers=4 workload=%s:copy=%u",
					   "collect:2000:degree=30:size=128", copy),
			       1000, 3000));
		EXPECT_TRUE(splits(ws_test_run("workload=collect:2000:degree=32:size=256:copy=%u",
					       copy),
				   0, 0));
	}
}

TEST_HARNESS_MAIN
