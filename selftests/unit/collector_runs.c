// SPDX-License-Identifier: GPL-2.0
/* refine, dedup and collect on the engine: answers, and the identities of their statistics. */
#include <kselftest_harness.h>

#include "latest.h"
#include "base/random.h"

/* A plain run; one with many workers, slices and rounds; and one worker without counters. */
static const char *const manners[] = { "workers=2", "workers=5 slice_us=40 rounds=2",
				       "workers=1 counters=off" };

static bool ran_everywhere(const char *words, bool (*holds)(void))
{
	for (size_t i = 0; i < WS_NR_DESIGNS * ARRAY_SIZE(manners); i++) {
		const char *design = ws_designs[i % WS_NR_DESIGNS]->name;
		const char *manner = manners[i / WS_NR_DESIGNS];

		if (!ws_ran("deque=%s %s %s", design, manner, words) ||
		    (record->total.push != WS_UNKNOWN && !holds())) {
			printf("# not so with deque=%s %s %s\n", design, manner, words);
			return false;
		}
	}
	return true;
}

static bool cards_add_up(void)
{
	const struct ws_counters *total = &record->total;

	for (u32 i = 0; i < record->nr_rows; i++) {
		const struct ws_counters *row = &record->rows[i].counters;

		if (i < record->nr_workers ? row->cards_dirtied || row->refine_ns != row->exec_ns :
					     row->cards_refined || row->refine_ns)
			return false;
	}
	return record->answers[0].value == 9999 && total->cards_dirtied == 9999 * record->rounds &&
	       total->cards_refined == total->cards_dirtied &&
	       total->cards_precleaned <= total->cards_refined;
}

TEST(refine_consumes_every_card_on_every_design)
{
	EXPECT_TRUE(ran_everywhere("workload=refine:9999:heap=200:buffer=7 producers=2",
				   cards_add_up));
}

TEST(cards_dirtied_again_are_precleaned)
{
	WS_RUN("workload=refine:64:heap=128:again=1");
	EXPECT_GT(record->total.cards_precleaned, 32);
	WS_RUN("workload=refine:1:heap=128");
	EXPECT_EQ(0, record->total.cards_precleaned);
	EXPECT_EQ(1, record->answers[1].value);
}

static bool strings_add_up_in(const struct ws_counters *row, u64 rounds)
{
	return row->dedup_inspected == 5000 * rounds &&
	       row->dedup_inspected == row->dedup_skipped + row->dedup_known + row->dedup_new &&
	       row->dedup_hashed <= row->dedup_known + row->dedup_new &&
	       row->dedup_deduped == row->dedup_young + row->dedup_old &&
	       row->dedup_deduped_bytes == row->dedup_young_bytes + row->dedup_old_bytes &&
	       row->dedup_deduped_bytes < row->dedup_new_bytes &&
	       row->dedup_new - row->dedup_deduped == record->answers[0].value * rounds &&
	       row->dedup_skipped && row->dedup_known && row->dedup_young && row->dedup_old;
}

static bool strings_add_up(void)
{
	return strings_add_up_in(&record->total, record->rounds) &&
	       strings_add_up_in(&record->last_round, 1);
}

TEST(dedup_accounts_for_every_string_on_every_design)
{
	EXPECT_TRUE(ran_everywhere("workload=dedup:5000", strings_add_up));
}

TEST(the_keys_of_dedup_mean_what_they_say)
{
	const char *words = "workload=dedup:1000:length=16:empty=0";

	WS_RUN("%s:dup=0:cached=0", words);
	EXPECT_EQ(1000, record->answers[0].value);
	EXPECT_EQ(1000, record->total.dedup_hashed);
	EXPECT_GT(record->total.dedup_new_bytes, 11500);
	EXPECT_LT(record->total.dedup_new_bytes, 12500);
	WS_RUN("%s:dup=1:shared=0:cached=1:young=1", words);
	EXPECT_EQ(1, record->answers[0].value);
	EXPECT_EQ(0, record->total.dedup_hashed);
	EXPECT_EQ(999, record->total.dedup_young);
	WS_RUN("%s:dup=1:shared=1", words);
	EXPECT_EQ(999, record->total.dedup_known);
	WS_RUN("workload=dedup:1000:empty=1");
	EXPECT_EQ(0, record->answers[0].value);
	EXPECT_EQ(1000, record->total.dedup_skipped);
}

/* Every sum that the phases have, whatever its name, adds up to the total. */
static bool phases_merge(void)
{
	struct ws_counters merged;

	ws_counters_clear(&merged);
	for (u32 i = 0; i < record->nr_phases; i++)
		ws_counters_add_later(&merged, &record->phases[i].counters);
	for (size_t i = 0; i < WS_NR_COUNTERS; i++) {
		u64 sum = ws_counter_get(&merged, i);

		if (ws_counter_table[i].merge == WS_MERGE_SUM && sum != WS_UNKNOWN &&
		    sum != ws_counter_get(&record->total, i)) {
			printf("# the phases do not add up to %s\n", ws_counter_table[i].name);
			return false;
		}
	}
	return merged.stall_ns ==
	       merged.work_stall_ns + merged.complete_stall_ns + merged.sync_stall_ns;
}

static bool each_phase_did_its_part(void)
{
	const struct ws_phase *phases = record->phases;

	return record->answers[0].value == 3000 && record->nr_phases == 3 && phases_merge() &&
	       phases[0].counters.objects_marked == 3000 * record->rounds &&
	       phases[1].counters.objects_freed == 7000 * record->rounds &&
	       phases[2].counters.objects_moved == record->total.objects_moved &&
	       record->total.objects_moved <= record->total.objects_marked &&
	       record->total.objects_moved && !record->total.objects_copied;
}

static bool each_was_copied_once(void)
{
	return record->answers[0].value == 3000 && record->nr_phases == 1 && phases_merge() &&
	       record->total.objects_copied == 3000 * record->rounds &&
	       !record->total.objects_marked;
}

TEST(collect_marks_sweeps_and_compacts_on_every_design)
{
	EXPECT_TRUE(ran_everywhere("workload=collect:10000:live=0.3", each_phase_did_its_part));
	EXPECT_TRUE(ran_everywhere("workload=collect:10000:live=0.3 order=breadth",
				   each_phase_did_its_part));
}

TEST(collect_copies_forward_on_every_design)
{
	EXPECT_TRUE(ran_everywhere("workload=collect:5000:live=0.6:copy=1", each_was_copied_once));
	EXPECT_TRUE(ran_everywhere("workload=collect:5000:live=0.6:copy=1:shared=1 order=breadth",
				   each_was_copied_once));
}

/* Breadth-first has a task for the roots and each object; depth-first, for each reference. */
TEST(the_order_decides_what_a_task_is)
{
	WS_RUN("workload=collect:2000:copy=1:shared=1 order=breadth");
	EXPECT_EQ(1001, ws_counters_tasks(&record->total));
	WS_RUN("workload=collect:2000:copy=1:shared=1 order=depth");
	EXPECT_GT(ws_counters_tasks(&record->total), 3900);
}

TEST(heaps_of_any_shape_survive_a_tiny_queue)
{
	static const u32 objects[] = { 1, 2, 63, 64, 511, 4095, 4096, 8191, 8192 };
	static const char *const shares[] = { "0", "0.01", "0.5", "0.99", "1" };
	static const char *const lists[] = { "shared", "refill", "private" };
	u64 seed = 1;

	for (u32 i = 0; i < 8 * ARRAY_SIZE(objects); i++) {
		u32 degree = 1 + ws_random_below(&seed, i % 3 ? 3 : 32);
		u32 size = ALIGN(8 + 4 * degree, 8) + 8 * ws_random_below(&seed, i % 5 ? 3 : 100);
		const char *live = shares[ws_random_below(&seed, ARRAY_SIZE(shares))];
		const char *shared = shares[ws_random_below(&seed, ARRAY_SIZE(shares))];
		const char *rest = ws_phrase("size=4 order=%s overflow=%s seed=%u",
					     i & 2 ? "depth" : "breadth", lists[i % 3], i);

		WS_RUN("workload=collect:%u:size=%u:degree=%u:live=%s:shared=%s:copy=%u %s",
		       objects[i / 8], size, degree, live, shared, i % 2, rest);
	}
}

/* Marking a list leaves all workers but one idle, in every round. */
TEST(idle_time_accumulates_over_rounds)
{
	WS_RUN("workload=collect:2000:degree=1 workers=3 rounds=4");
	EXPECT_GT(record->last_round.idle_ns, 0);
	EXPECT_GT(record->total.idle_ns, record->last_round.idle_ns);
	EXPECT_GT(record->total.idle_count, record->last_round.idle_count);
	EXPECT_EQ(4 * 3, record->total.increments_global);
	EXPECT_EQ(0, record->total.increments_incremental + record->total.increments_concurrent);

	/* The last to arrive has no complete stall; everyone meets at the barrier. */
	EXPECT_EQ(4 * 3 * 2, record->total.complete_stalls);
	EXPECT_EQ(4 * 3 * 3, record->total.sync_stalls);
}

TEST(slices_make_incremental_increments)
{
	WS_RUN("workload=collect:50k slice_us=1");
	EXPECT_EQ(0, record->total.increments_global + record->total.increments_concurrent);
	EXPECT_GT(record->phases[0].counters.increments_incremental, 1);
	EXPECT_GT(record->overshoot.samples, 0);
}

TEST_HARNESS_MAIN
