// SPDX-License-Identifier: GPL-2.0
/* The victim policies. JDK-8001564: one drew a victim and then always used the same. */
#include <kselftest_harness.h>

#include "search/policy.h"

/* Two nodes, each of two caches, each of two cores with two threads. */
static struct ws_cpu ws_places[16];

static void ws_prepare(struct ws_victims *victims, u32 policy, u32 self, u32 count)
{
	for (u32 i = 0; i < ARRAY_SIZE(ws_places); i++)
		ws_places[i] = (struct ws_cpu){ i, i / 2, i / 4, i / 8 };
	ws_victims_init(victims, policy, self, ws_places, count, 1);
}

TEST(never_self_and_all_others)
{
	static const u32 counts[] = { 1, 2, 3, 8 };
	struct ws_victims victims;

	for (u32 i = 0; i < 5 * ARRAY_SIZE(counts); i++) {
		const u32 count = counts[i / 5], self = count / 2, policy = i % 5;
		const bool pairs = policy == WS_VICTIM_STICKY || policy == WS_VICTIM_BEST2;
		u32 drawn[8] = {};

		ws_prepare(&victims, policy, self, count);
		for (u32 draw = 0; draw < 100 * victims.rounds; draw++) {
			const struct ws_candidates pair = ws_victims_draw(&victims,
									  draw % victims.rounds);

			ASSERT_LT(pair.first, count);
			ASSERT_LT(pair.second, count);
			EXPECT_EQ(count > 2 && pairs, pair.first != pair.second);
			drawn[pair.first]++;
			drawn[pair.second]++;
		}
		for (u32 victim = 0; victim < count; victim++)
			EXPECT_EQ(victim != self, drawn[victim] > 100);
		EXPECT_EQ(0, drawn[self]);
	}
}

TEST(only_sticky_remembers)
{
	struct ws_victims sticky, best2;
	u32 same = 0;

	ws_prepare(&sticky, WS_VICTIM_STICKY, 0, 8);
	ws_prepare(&best2, WS_VICTIM_BEST2, 0, 8);
	sticky.last = 5;
	best2.last = 5;
	for (u32 round = 0; round < 16; round++) {
		EXPECT_EQ(5, ws_victims_draw(&sticky, round).first);
		same += ws_victims_draw(&best2, round).first == 5;
	}
	EXPECT_LT(same, 8);
}

TEST(near_goes_outwards)
{
	static const u32 ends[WS_NR_DISTANCES] = { 2, 6, 14, 32 };
	struct ws_victims victims;
	u32 round = 0;

	ws_prepare(&victims, WS_VICTIM_NEAR, 5, 16);
	for (u32 distance = 0; distance < WS_NR_DISTANCES; distance++) {
		for (; round < ends[distance]; round++)
			EXPECT_EQ(distance,
				  ws_distance(&ws_places[5],
					      &ws_places[ws_victims_draw(&victims, round).first]));
	}
}

TEST(local_goes_where_it_is_sent_and_then_outwards)
{
	static const u32 distances[] = { 0, 1, 1, 2, 2, 2, 2, 3 };
	struct ws_victims victims;
	u32 tried = 0;

	ws_prepare(&victims, WS_VICTIM_LOCAL, 5, 16);
	ASSERT_EQ(1 + ARRAY_SIZE(distances), victims.rounds);
	EXPECT_EQ(4, ws_victims_draw(&victims, 0).first);
	ws_victims_suggest(&victims, 13);
	EXPECT_EQ(13, ws_victims_draw(&victims, 0).first);
	for (u32 i = 0; i < ARRAY_SIZE(distances); i++) {
		const u32 victim = ws_victims_draw(&victims, 1 + i).first;

		EXPECT_EQ(distances[i], ws_distance(&ws_places[5], &ws_places[victim]));
		tried |= BIT(victim);
	}
	EXPECT_EQ(ARRAY_SIZE(distances), hweight64(tried));
}

TEST(hotspots_policies_make_two_rounds_for_each_queue_and_take_no_hint)
{
	struct ws_victims victims;

	for (u32 policy = WS_VICTIM_STICKY; policy <= WS_VICTIM_NEAR; policy++) {
		ws_prepare(&victims, policy, 5, 16);
		ws_victims_suggest(&victims, 13);
		EXPECT_EQ(32, victims.rounds);
		EXPECT_EQ(WS_NO_VICTIM, victims.last);
	}
}

TEST_HARNESS_MAIN
