// SPDX-License-Identifier: GPL-2.0
/* Array chunking: how many chunks a length takes, and HotSpot's identities among the counters. */
#include <kselftest_harness.h>

#include "latest.h"
#include "workloads/common.h"

#define FANOUT "chunking=fanout workers=4"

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

/* Whether the latest run was @sound, and split so many @arrays into so many @chunks. */
static bool splits(bool sound, u64 arrays, u64 chunks)
{
	bool right = true;

	if (!sound)
		return false;
	for (u32 i = 0; i < record->nr_rows; i++)
		right &= record->rows[i].counters.chunk_steal <= record->rows[i].counters.steal;
	if (right && record->total.arrays_chunked == arrays &&
	    record->total.array_chunks == chunks && record->total.chunk_push == chunks &&
	    record->total.chunk_steal <= chunks)
		return true;
	printf("# %llu arrays, %llu chunks, %llu pushed; wanted %llu and %llu\n",
	       record->total.arrays_chunked, record->total.array_chunks, record->total.chunk_push,
	       arrays, chunks);
	return false;
}

TEST(known_lengths)
{
	static const struct {
		const char *words;
		u64 arrays, chunks;
	} cases[] = {
		{ "workload=array:1040 chunk=50", 1, 21 },
		{ "workload=array:1000", 1, 20 },
		{ "workload=array:1000 rounds=3", 3, 60 },
		{ "workload=array:1000 chunk=0", 0, 0 },
		{ "workload=array:1000 order=breadth", 0, 0 },
		/* Nine nodes have 1,000 children, and one has 999. */
		{ "workload=mark:tree:10000:degree=1000", 10, 200 },
		{ "workload=mark:tree:10000:degree=1000 " FANOUT, 10, 199 },
		{ "workload=mark:random:100:degree=76", 100, 200 },
		{ "workload=mark:random:100:degree=75", 0, 0 },
		{ "workload=mark:random:100:degree=76 order=breadth", 0, 0 },
		{ "workload=collect:2000:degree=30:size=128 chunk=8 " FANOUT, 1000, 3000 },
		{ "workload=collect:2000:degree=30:size=128:copy=1 chunk=8 " FANOUT, 1000, 3000 },
		{ "workload=collect:2000:degree=32:size=256", 0, 0 },
		{ "workload=collect:2000:degree=32:size=256:copy=1", 0, 0 },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++)
		EXPECT_TRUE(splits(ws_ran("%s", cases[i].words), cases[i].arrays, cases[i].chunks));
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

				EXPECT_TRUE(
					splits(ws_ran("workers=1 workload=array:%llu chunk=%llu",
						      length, chunks[i]),
					       !!wanted, wanted));
			}
		}
	}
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
			EXPECT_TRUE(splits(ws_ran("deque=%s %s workers=3 workload=array:100000",
						  ws_designs[i]->name, ring ? small_rings[j] : ""),
					   1, 2000));
	}
}

/* The array task is the oldest in its queue, so it is what a thief gets first. */
TEST(a_stolen_array_task_is_a_masked_steal)
{
	do {
		WS_RUN("deque=abp workers=2 workload=array:200000 work=100");
	} while (record->total.steal < 3);
	EXPECT_GT(record->total.chunk_steal, 0);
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

		if (!(design->traits & WS_HAS_RING))
			continue;
		WS_RUN("workload=mark:tree:%s deque=%s size=256 workers=1", trees[i % 2],
		       design->name);
		EXPECT_EQ(0, record->total.overflow_push);
	}
}

/* Of 20 array tasks, all but the last split the array. No packet ever fills. */
TEST(packets_releases_its_output_at_each_split)
{
	static const char *const workloads[] = { "array:1000", "mark:tree:1001:degree=1000" };

	for (size_t i = 0; i < 2 * ARRAY_SIZE(workloads); i++) {
		WS_RUN("deque=packets workload=%s workers=%zu", workloads[i / 2], 1 + i % 2);
		EXPECT_EQ(19, record->total.packets_released);
		EXPECT_EQ(19, record->total.packets_acquired);
	}
}

TEST(packets_shares_one_array_between_workers)
{
	WS_SIMULATE("deque=packets workers=2 workload=array:20000 work=100");
	EXPECT_GT(record->total.chunk_steal, 0);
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

		EXPECT_TRUE(
			splits(ws_ran("chunking=fanout workload=array:%llu deque=%s workers=%zu",
				      length, ws_designs[i % WS_NR_DESIGNS]->name, 1 + i % 9),
			       length >= 50, length / 50));
	}
}

TEST_HARNESS_MAIN
