// SPDX-License-Identifier: GPL-2.0
/* The reader of heap dumps, on dumps that are written by hand to hold the format's traps. */
#include <kselftest_harness.h>

#include "base/random.h"
#include "dump.h"
#include "stats/analysis.h"

/* The ids. Addresses rise in this order, and the dumps list them in others. */
enum {
	BASE = 0x100,
	LINK = 0x200,
	ARRAY_CLASS = 0x300,
	FIRST = 0x1000,
	SECOND = 0x1010,
	ARRAY = 0x2000,
	BYTES = 0x3000,
	GARBAGE = 0x4000,
	MISSING = 0x5000,
};

#define NR_PARTS 9

/*
 * Base has a reference "next". Link extends it with an int and a reference "data", and has the
 * static "list". list -> FIRST -> SECOND -> ARRAY -> BYTES, and nothing leads to GARBAGE.
 */
static void put_part(u32 part)
{
	const u64 values = 4 + 2 * dump.id_size;

	if (part == 0)
		PUT("1i4iiiiii4222i1", 0x20, BASE, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 3, 2);
	else if (part == 1)
		PUT("1i4iiiiii422142i1i2i1i1", 0x20, LINK, 0, BASE, 0, 0, 0, 0, 0, 0, 1, 7, 10,
		    FIRST, 1, 5, 2, FIRST, 2, 9, 10, 4, 2);
	else if (part == 2)
		PUT("1i4iiiiii4222", 0x20, ARRAY_CLASS, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0);
	else if (part == 3)
		PUT("1i4i44ii", 0x21, FIRST, 0, LINK, values, GARBAGE, 0, SECOND);
	else if (part == 4)
		PUT("1i4i44ii", 0x21, SECOND, 0, LINK, values, 0, ARRAY, MISSING);
	else if (part == 5)
		PUT("1i44iiii", 0x22, ARRAY, 0, 3, ARRAY_CLASS, BYTES, 0, BYTES);
	else if (part == 6)
		PUT("1i44122", 0x23, BYTES, 0, 2, 9, 0xffff, 0xffff);
	else if (part == 7)
		PUT("1i441", 0xc3, GARBAGE, 0, 1000, 8);
	else /* the class twice, a null thread, Android's heap and its mark for garbage */
		PUT("1i1i441i4414i1i", 0x05, LINK, 0x8e, LINK, 0, 0, 0x08, 0, 0, 0, 0xfe, 0, 1,
		    0x90, GARBAGE);
}

static void put_names(void)
{
	static const char *const names[] = { "a/Base", "a/Link", "next",
					     "data",   "list",	 "[[La/Link;" };

	ws_test_dump_class_name(BASE, 1);
	ws_test_dump_class_name(LINK, 2);
	ws_test_dump_class_name(ARRAY_CLASS, 6);
	for (size_t i = 0; i < ARRAY_SIZE(names); i++)
		ws_test_dump_symbol(1 + i, names[i]);
}

/* With a @seed, the parts come in a random order, each in a segment of its own, and names last. */
static void sample(u32 id_size, u64 seed)
{
	const bool shuffled = seed;
	u32 order[NR_PARTS] = {};

	for (u32 i = 0; i < NR_PARTS; i++) {
		const u32 other = shuffled ? ws_random_below(&seed, i + 1) : i;

		order[i] = order[other];
		order[other] = i;
	}
	ws_test_dump_start(id_size);
	if (!shuffled)
		put_names();
	for (u32 i = 0; i < NR_PARTS; i++) {
		if (shuffled || !i)
			ws_test_dump_open(shuffled ? 0x1c : 0x0c);
		put_part(order[i]);
		ws_test_dump_close();
	}
	if (shuffled) {
		put_names();
		ws_test_dump_open(0x2c);
	}
}

static bool is_named(u32 node, u32 nth, const char *expected)
{
	char *name = ws_heap_name_edge(dump.heap, dump.graph, node,
				       ws_graph_starts(dump.graph)[node] + nth);
	const bool same = !strcmp(name, expected);

	free(name);
	return same;
}

TEST(any_order_and_either_size_of_id_give_the_same_graph)
{
	static const u32 targets[] = { 0, 3, 1, 4, 1, 5, 2, 6, 6 };
	u64 hash = 0;

	for (u64 seed = 0; seed < 200; seed++) {
		sample(seed % 2 ? 4 : 8, seed);
		ASSERT_EQ(0, ws_test_dump_read(NULL, 0)) TH_LOG("%s", dump.error.text);
		hash = hash ?: dump.graph->hash;
		EXPECT_EQ(hash, dump.graph->hash);
		EXPECT_EQ(1, dump.heap->missing);
	}
	ASSERT_EQ(ARRAY_SIZE(targets), dump.graph->nr_edges);
	EXPECT_EQ(0, memcmp(targets, ws_graph_targets(dump.graph), sizeof(targets)));
	EXPECT_EQ(GARBAGE, dump.graph->ids[7]);
	EXPECT_EQ(3, dump.graph->nr_roots);
	EXPECT_EQ(1 << 5, *ws_graph_arrays(dump.graph));
	EXPECT_NE(NULL, strstr(dump.notes.lines[0].text, "left out 1 reference to"));
	EXPECT_TRUE(is_named(1, 0, "the superclass of a.Link"));
	EXPECT_TRUE(is_named(1, 1, "a.Link.list"));
	EXPECT_TRUE(is_named(3, 1, "a.Base.next"));
	EXPECT_TRUE(is_named(4, 1, "a.Link.data"));
	EXPECT_TRUE(is_named(5, 1, "elements of a.Link[][]"));
}

TEST(the_bound_is_the_worst_of_every_distance)
{
	struct ws_depths depths;

	sample(8, 0);
	ASSERT_EQ(0, ws_test_dump_read(NULL, 0));
	ASSERT_EQ(0, ws_depths_measure(&depths, dump.graph, LINK));
	EXPECT_EQ(7, depths.reachable);
	EXPECT_EQ(4, depths.depth);

	/* The widths are 1, 2, 1, 1 and 2, so two workers need 4 + 2 / 2 steps. */
	EXPECT_EQ(1000, (int)(1000 * ws_speed_up_bound(&depths, 1)));
	EXPECT_EQ(1400, (int)(1000 * ws_speed_up_bound(&depths, 2) + 0.5));
	EXPECT_EQ(1750, (int)(1000 * ws_speed_up_bound(&depths, WS_UNKNOWN)));
	ws_depths_free(&depths);
}

static bool refused(const char *why)
{
	return ws_test_dump_read(NULL, 0) == -EINVAL && strstr(dump.error.text, why);
}

TEST(a_dump_cut_anywhere_is_refused_with_an_offset)
{
	for (u64 seed = 0; seed < 2; seed++) {
		sample(8, seed);
		while (--dump.log.size)
			EXPECT_TRUE(refused("x, offset ") && strstr(dump.error.text, "truncated"));
	}
}

/* Open a dump whose root is FIRST. */
static void begin(void)
{
	ws_test_dump_start(8);
	ws_test_dump_open(0x0c);
	PUT("1i", 0xff, FIRST);
}

/* Whether a dump with a root and then these values is refused for that reason. */
#define REFUSES(why, ...) (begin(), PUT(__VA_ARGS__), ws_test_dump_close(), refused(why))

TEST(each_kind_of_damage_is_named)
{
	EXPECT_TRUE(REFUSES("offset 49: the dump is corrupt: 0x77 is not the tag", "1", 0x77));
	EXPECT_TRUE(REFUSES("3 is not a type", "1i441", 0x23, FIRST, 0, 1, 3));
	EXPECT_TRUE(REFUSES("two objects have the id 0x1000", "1i4411i441", 0x23, FIRST, 0, 0, 8,
			    0x23, FIRST, 0, 0, 8));
	EXPECT_TRUE(REFUSES("has no root", "1i441", 0x23, SECOND, 0, 0, 8));
	EXPECT_TRUE(REFUSES("superclasses", "1i4iiiiii42221i4i4", 0x20, LINK, 0, LINK, 0, 0, 0, 0,
			    0, 0, 0, 0, 0, 0x21, FIRST, 0, LINK, 0));
	begin();
	put_part(0);
	PUT("1i4i41", 0x21, FIRST, 0, BASE, 1, 0);
	ws_test_dump_close();
	EXPECT_TRUE(refused("an instance has 1 bytes, but its class says 8"));
}

TEST(a_length_that_was_never_written_is_an_interrupted_dump)
{
	ws_test_dump_start(8);
	ws_test_dump_open(0x1c);
	put_part(0);
	EXPECT_TRUE(refused("offset 31: the dump was interrupted"));
}

TEST(a_segment_with_a_damaged_tag_is_not_skipped)
{
	ws_test_dump_start(8);
	ws_test_dump_open(0x1c);
	ws_test_dump_open(0x5c);
	EXPECT_TRUE(refused("offset 40: the dump is corrupt: 0x5c"));
}

TEST(two_surrogates_become_one_character)
{
	char *text = ws_symbol_text("a\xed\xa0\xb5\xed\xb2\xb3\xed\xa0");

	EXPECT_STREQ("a\xf0\x9d\x92\xb3\xed\xa0", text);
	free(text);
}

TEST(an_instance_without_its_superclass_keeps_its_own_fields)
{
	begin();
	put_part(1);
	put_part(5);
	PUT("1i4i44ii", 0x21, FIRST, 0, LINK, 20, 0, ARRAY, ARRAY);
	ws_test_dump_close();
	ASSERT_EQ(0, ws_test_dump_read(NULL, 0));
	EXPECT_EQ(2, ws_graph_starts(dump.graph)[2] - ws_graph_starts(dump.graph)[1]);
}

/* Give the dump's bytes, and then 4 GiB of zeros. */
static ssize_t read_padded(void *cookie, char *to, size_t size)
{
	u64 *given = cookie;

	if (*given < dump.log.size) {
		size = min_t(u64, size, dump.log.size - *given);
		memcpy(to, dump.log.bytes + *given, size);
	} else {
		size = min_t(u64, size, dump.log.size + BIT_ULL(32) - *given);
		memset(to, 0, size);
	}
	*given += size;
	return (ssize_t)size;
}

/* The record's length is that of its body, less 4 GiB. */
TEST(an_array_may_pass_4_gib_and_wrap_the_length_of_an_old_dump)
{
	u64 given = 0;

	begin();
	PUT("1i441", 0x23, FIRST, 0, BIT(29), 11);
	ws_test_dump_close();
	ASSERT_EQ(0, ws_test_dump_read(fopencookie(&given, "r",
						   (cookie_io_functions_t){ read_padded }),
				       0));
	EXPECT_EQ(1, dump.heap->objects[WS_OBJECT_PRIMITIVE_ARRAY]);
}

TEST(a_dump_that_cannot_fit_is_refused_long_before_its_end)
{
	begin();
	for (u64 i = 0; i < 300000; i++)
		PUT("1i441", 0x23, FIRST + 16 * i, 0, 0, 8);
	ws_test_dump_close();
	EXPECT_EQ(-EINVAL, ws_test_dump_read(NULL, 1 << 20));
	EXPECT_NE(NULL, strstr(dump.error.text, "too large for memory=1M after 131071 objects"));
}

TEST_HARNESS_MAIN
