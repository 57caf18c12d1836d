// SPDX-License-Identifier: GPL-2.0
/* The victim policies. JDK-8001564: one drew a victim and then always used the same. */
#include <kselftest_harness.h>

#include "search/victim.h"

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

	for (u32 i = 0; i < 4 * ARRAY_SIZE(counts); i++) {
		const u32 count = counts[i / 4], self = count / 2;
		u32 drawn[8] = {};

		ws_prepare(&victims, i % 4, self, count);
		for (u32 draw = 0; draw < 100 * ws_victims_rounds(&victims); draw++) {
			const struct ws_candidates pair =
				ws_victims_draw(&victims, draw % ws_victims_rounds(&victims));

			ASSERT_LT(pair.first, count);
			ASSERT_LT(pair.second, count);
			EXPECT_EQ(count > 2 && i % 4 <= WS_VICTIM_BEST2, pair.first != pair.second);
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

TEST_HARNESS_MAIN
