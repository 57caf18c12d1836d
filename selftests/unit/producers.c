// SPDX-License-Identifier: GPL-2.0
/* External pushes, and the counters of the designs that come from Cforall and OpenJ9. */
#include <kselftest_harness.h>

#include "latest.h"

/* Cforall's first version had its test for an external push the wrong way round. */
TEST(a_push_is_external_exactly_when_a_producer_makes_it)
{
	for (u32 i = 0; i < WS_NR_DESIGNS; i++) {
		WS_RUN("workload=stream:20000 workers=2 producers=3 deque=%s", ws_designs[i]->name);
		EXPECT_EQ(0, record->total.push + record->total.push_attempt +
				     record->total.push_success);
		EXPECT_EQ(20000, record->total.ext_push);
		EXPECT_EQ(20000, record->total.ext_success);
		EXPECT_LE(record->total.ext_local_success, record->total.ext_local);
		EXPECT_LE(record->total.ext_local_success, record->total.ext_success);
		EXPECT_LE(record->total.ext_local, record->total.ext_attempt);
		EXPECT_LE(record->total.ext_success, record->total.ext_attempt);
		EXPECT_EQ(ws_designs[i]->submit ? 0 : 20000, record->total.inbox_take);
		for (u32 row = 0; row < record->nr_rows; row++)
			EXPECT_EQ(record->rows[row].role == WS_ROLE_PRODUCER,
				  record->rows[row].counters.ext_attempt > 0);

		WS_RUN("workload=fib:15 workers=2 deque=%s", ws_designs[i]->name);
		EXPECT_EQ(0, record->total.ext_push + record->total.ext_attempt);
		EXPECT_EQ(record->total.push, record->total.push_success);
	}
}

TEST(a_fast_producer_is_held_back_and_waits_are_sampled)
{
	for (u32 i = 0; i < 2 * WS_NR_DESIGNS; i++) {
		const char *words =
			ws_phrase("workload=stream:300k work=100 workers=1 memory=2M deque=%s",
				  ws_designs[i / 2]->name);

		/* On a busy machine, a real producer may never outrun its worker. */
		if (i % 2) {
			WS_RUN("%s", words);
		} else {
			WS_SIMULATE("%s", words);
			EXPECT_GT(record->total.ext_held, 0);
		}
		EXPECT_EQ(1, record->total.increments_concurrent);
		EXPECT_EQ(DIV_ROUND_UP(300 * 1024, 61), record->wait.samples);
		EXPECT_LE(record->wait.p50_ns, record->wait.p99_ns);
		EXPECT_LE(record->wait.p99_ns, record->wait.max_ns);
		EXPECT_LE(record->wait.max_ns, record->elapsed_ns);
	}
}

TEST(three_lane_picks_in_four_are_local)
{
	WS_RUN("workload=fib:22 workers=3 deque=lanes");
	EXPECT_LE(record->total.push_local_success, record->total.push_local);
	EXPECT_LE(record->total.push_success, record->total.push_attempt);
	EXPECT_GT(record->total.push_local * 100, record->total.push_attempt * 73);
	EXPECT_LT(record->total.push_local * 100, record->total.push_attempt * 77);
	EXPECT_GT(record->total.steal, 0);
	EXPECT_EQ(0, record->total.steal_moved + record->total.overflow_push);
}

/* A FIFO holds a whole level of the tree at once, where a LIFO holds one path. */
TEST(lanes_run_the_oldest_first)
{
	WS_RUN("workload=fib:28 workers=1 deque=lanes");
	EXPECT_GT(record->total.peak_bytes, 1 << 20);
}

TEST(every_released_packet_is_acquired)
{
	WS_RUN("workload=wide:51001 workers=3 deque=packets");
	EXPECT_EQ(100, record->total.packets_released);
	EXPECT_EQ(100, record->total.packets_acquired);
	EXPECT_EQ(record->total.steal * (WS_SEGMENT_WORDS - 1), record->total.steal_moved);
}

TEST(less_than_a_packet_is_never_shared)
{
	WS_RUN("workload=list:1000 workers=2 deque=packets");
	EXPECT_EQ(1000, record->total.packets_exchanged);
	EXPECT_EQ(0, record->total.packets_released + record->total.steal);
}

/* eclipse-omr/omr#5691: with more workers than CPUs, they spun on work that was gone. */
TEST(a_dry_pool_spills_even_on_a_shared_cpu)
{
	WS_RUN("workload=wide:1M workers=1 deque=packets memory=32M");
	EXPECT_GT(record->total.overflow_push, 0);

	WS_RUN("workload=wide:1M workers=20 deque=packets memory=32M");
	EXPECT_EQ(record->total.packets_released, record->total.packets_acquired);
}

TEST_HARNESS_MAIN
