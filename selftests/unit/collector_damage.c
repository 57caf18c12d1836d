// SPDX-License-Identifier: GPL-2.0
/* The checks of refine, dedup and collect: each passes a sound heap, and names any damage. */
#include <kselftest_harness.h>

#include "made_up.h"
#include "workloads/collect.h"
#include "workloads/dedup.h"
#include "workloads/refine.h"

/* Each test has a process to itself. */
static struct ws_config config;
static struct ws_error error;
static struct ws_limits limits;
static struct ws_job job;

static int verify(void)
{
	u64 answers[WS_MAX_ANSWERS];

	return job.workload->verify(&job, answers, &error);
}

/* The data as set-up's sequential run leaves it, or NULL if that does not pass. */
static void *collected(const char *words)
{
	ws_job_release(&job);
	if (ws_made_up_config(&config, words, &error))
		return NULL;
	ws_limits_init(&limits, config.memory);
	ws_job_init(&job, ws_config_job(&config), NULL, &limits);
	return job.workload->setup(&job) || verify() ? NULL : job.state;
}

static bool caught(const char *text)
{
	return verify() == -EILSEQ && strstr(error.text, text);
}

TEST(a_missed_store_or_a_dirty_card_is_caught)
{
	struct ws_card_heap *heap = collected("workload=refine:100:heap=1k");
	u32 card = 0;

	ASSERT_NE(NULL, heap);
	while (heap->remembered[card])
		card++;
	heap->cards[card] = WS_CARD_DIRTY;
	EXPECT_TRUE(caught("still dirty"));
	heap->cards[card] = WS_CARD_CLEAN;
	heap->slots[card * WS_CARD_SLOTS + 63] += WS_REGION_SLOTS;
	EXPECT_TRUE(caught("was missed"));
}

/* The first string that dropped its array for an equal one. */
static u32 deduplicated(const struct ws_strings *set)
{
	u32 i = 0;

	while (set->strings[i].array == set->generated[i].array)
		i++;
	return i;
}

TEST(damaged_strings_are_caught)
{
	struct ws_strings *set = collected("workload=dedup:1000:empty=0");
	struct ws_string *string, sound;
	u64 at = 0;

	ASSERT_NE(NULL, set);
	string = &set->strings[deduplicated(set)];
	sound = *string;
	string->array = set->generated[deduplicated(set)].array;
	EXPECT_TRUE(caught("was not deduplicated"));
	string->array = set->strings[999].array;
	ASSERT_NE(sound.array, string->array);
	EXPECT_TRUE(caught("lost its text"));
	*string = (struct ws_string){ sound.array, sound.hash ^ 1 };
	EXPECT_TRUE(caught("wrong hash"));

	*string = sound;
	while (!set->table[at])
		at++;
	set->table[at] = 0;
	EXPECT_TRUE(caught("entries for"));
}

static struct ws_object *survivor(const struct ws_heap *heap, u32 cell)
{
	return ws_object_in(heap, heap->to_space ?: heap->cells, cell);
}

static bool caught_with(u32 *field, u32 value, const char *text)
{
	u32 sound = *field;
	bool found;

	*field = value;
	found = caught(text);
	*field = sound;
	return found && !verify();
}

TEST(a_damaged_heap_is_caught)
{
	static const char *const shapes[] = { "workload=collect:10k",
					      "workload=collect:10k:copy=1" };

	for (size_t i = 0; i < ARRAY_SIZE(shapes); i++) {
		struct ws_heap *heap = collected(shapes[i]);
		struct ws_object *object;

		ASSERT_NE(NULL, heap);
		object = survivor(heap, 7);
		EXPECT_TRUE(caught_with(&object->refs[3], object->refs[3] + 1, "wrong reference"));
		EXPECT_TRUE(caught_with(&survivor(heap, 0)->refs[0], 0, "wrong reference"));
		EXPECT_TRUE(caught_with(&object->refs[13], ~object->refs[13], "damaged contents"));
		EXPECT_TRUE(caught_with(&object->id, heap->nr_live + 1, "dead object"));
		EXPECT_TRUE(caught_with(&object->id, survivor(heap, 6)->id, "survived twice"));
		EXPECT_TRUE(caught_with(&object->id, WS_FREE_ID, "left a hole"));
		if (heap->to_space)
			EXPECT_TRUE(caught_with(&object->id, 0, "was lost"));
	}
}

TEST(data_that_no_round_has_touched_fails)
{
	static const char *const shapes[] = { "workload=dedup:1k", "workload=collect:1k",
					      "workload=collect:1k:copy=1" };

	for (size_t i = 0; i < ARRAY_SIZE(shapes); i++) {
		ASSERT_NE(NULL, collected(shapes[i]));
		ASSERT_EQ(0, job.workload->reset(&job));
		EXPECT_EQ(-EILSEQ, verify());
	}
}

/* Compaction writes over the free runs, so no whole round can show that they are right. */
TEST(sweeping_leaves_a_heap_that_can_be_walked)
{
	struct ws_heap *heap = collected("workload=collect:5000:live=0.3");
	u32 freed = 0, in_runs = 0;

	ASSERT_NE(NULL, heap);
	ASSERT_EQ(0, job.workload->reset(&job));
	for (u32 id = 1; id <= heap->nr_live; id++)
		heap->marks[heap->origins[id] / 64] |= BIT_ULL(heap->origins[id] % 64);
	for (u32 cell = 0; cell < heap->nr_cells; cell += WS_SWEEP_CELLS)
		freed += ws_collect_sweep(heap, cell, min_t(u32, cell + WS_SWEEP_CELLS, 5001));

	for (u32 cell = 0; cell < heap->nr_cells;) {
		const struct ws_object *object = survivor(heap, cell);
		u32 run = object->id == WS_FREE_ID ? object->link : 0;

		ASSERT_TRUE(run || object->id <= heap->nr_live);
		in_runs += run;
		cell += run ?: 1;
	}
	EXPECT_EQ(3500, freed);
	EXPECT_EQ(3500, in_runs);
}

TEST(the_plan_is_what_set_up_allocates)
{
	static const char *const shapes[] = {
		"workload=refine:5000:heap=300",
		"workload=dedup:5000:length=100",
		"workload=collect:5000:size=40",
		"workload=collect:5000:copy=1 workers=3",
	};

	for (size_t i = 0; i < ARRAY_SIZE(shapes); i++) {
		u64 planned, allocated = 0;

		ASSERT_NE(NULL, collected(shapes[i]));
		ASSERT_EQ(0, job.workload->plan(&job.params, NULL, &planned, &error));
		for (u32 block = 0; block < job.nr_blocks; block++)
			allocated += job.blocks[block].bytes;
		EXPECT_EQ(planned, allocated);
	}
}

TEST(a_stop_ends_every_long_loop)
{
	static const char *const shapes[] = { "workload=refine:1k:heap=128", "workload=dedup:1k",
					      "workload=collect:1k" };
	u64 answers[WS_MAX_ANSWERS];

	for (size_t i = 0; i < ARRAY_SIZE(shapes); i++) {
		ASSERT_NE(NULL, collected(shapes[i]));
		ws_limits_stop(&limits, "stopped");
		EXPECT_EQ(-EINTR, verify());
		EXPECT_EQ(-EINTR, job.workload->reset(&job));
		EXPECT_EQ(-EINTR, job.workload->sequential(&job, answers));
	}
}

TEST_HARNESS_MAIN
