// SPDX-License-Identifier: GPL-2.0
/* The reader of heap dumps, on dumps that are written by hand to hold the format's traps. */
#include <kselftest_harness.h>

#include "base/random.h"
#include "dump.h"
#include "input/heap/hprof.h"
#include "stats/depths.h"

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
static void put_part(struct ws_test_dump *dump, u32 part)
{
	const u64 values = 4 + 2 * dump->id_size;

	if (part == 0)
		PUT(dump, "1i4iiiiii4222i1", 0x20, BASE, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 3, 2);
	else if (part == 1)
		PUT(dump, "1i4iiiiii422142i1i2i1i1", 0x20, LINK, 0, BASE, 0, 0, 0, 0, 0, 0, 1, 7,
		    10, FIRST, 1, 5, 2, FIRST, 2, 9, 10, 4, 2);
	else if (part == 2)
		PUT(dump, "1i4iiiiii4222", 0x20, ARRAY_CLASS, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0);
	else if (part == 3)
		PUT(dump, "1i4i44ii", 0x21, FIRST, 0, LINK, values, GARBAGE, 0, SECOND);
	else if (part == 4)
		PUT(dump, "1i4i44ii", 0x21, SECOND, 0, LINK, values, 0, ARRAY, MISSING);
	else if (part == 5)
		PUT(dump, "1i44iiii", 0x22, ARRAY, 0, 3, ARRAY_CLASS, BYTES, 0, BYTES);
	else if (part == 6)
		PUT(dump, "1i44122", 0x23, BYTES, 0, 2, 9, 0xffff, 0xffff);
	else if (part == 7)
		PUT(dump, "1i441", 0xc3, GARBAGE, 0, 1000, 8);
	else /* the class twice, a null thread, Android's heap and its mark for garbage */
		PUT(dump, "1i1i441i4414i1i", 0x05, LINK, 0x8e, LINK, 0, 0, 0x08, 0, 0, 0, 0xfe, 0,
		    1, 0x90, GARBAGE);
}

static void put_names(struct ws_test_dump *dump)
{
	static const char *const names[] = { "a/Base", "a/Link", "next",
					     "data",   "list",	 "[[La/Link;" };
	static const u64 classes[][2] = { { BASE, 1 }, { LINK, 2 }, { ARRAY_CLASS, 6 } };

	for (size_t i = 0; i < ARRAY_SIZE(classes); i++) {
		ws_test_dump_open(dump, 0x02);
		PUT(dump, "4i4i", 0, classes[i][0], 0, classes[i][1]);
		ws_test_dump_close(dump);
	}
	for (size_t i = 0; i < ARRAY_SIZE(names); i++)
		ws_test_dump_symbol(dump, 1 + i, names[i]);
}

/* With a @seed, the parts come in a random order, each in a segment of its own, and names last. */
static struct ws_test_dump sample(u32 id_size, u64 seed)
{
	const bool shuffled = seed;
	u32 order[NR_PARTS] = {};
	struct ws_test_dump dump;

	for (u32 i = 0; i < NR_PARTS; i++) {
		const u32 other = shuffled ? ws_random_below(&seed, i + 1) : i;

		order[i] = order[other];
		order[other] = i;
	}
	ws_test_dump_start(&dump, id_size);
	if (!shuffled)
		put_names(&dump);
	for (u32 i = 0; i < NR_PARTS; i++) {
		if (shuffled || !i)
			ws_test_dump_open(&dump, shuffled ? 0x1c : 0x0c);
		put_part(&dump, order[i]);
		ws_test_dump_close(&dump);
	}
	if (shuffled) {
		put_names(&dump);
		ws_test_dump_open(&dump, 0x2c);
	}
	return dump;
}

static struct ws_graph *graph;
static struct ws_heap *heap;
static struct ws_error error;
static struct ws_notes notes;

static int read_from(FILE *file, u64 memory)
{
	const struct ws_graph_request request = { .path = "x", .memory = memory, .heap = &heap };
	int err;

	free(graph);
	ws_heap_free(heap);
	graph = NULL;
	heap = NULL;
	err = ws_hprof_read(&graph, file, &request, &notes, &error);
	fclose(file);
	return err;
}

static int read_start(const struct ws_test_dump *dump, size_t size)
{
	return read_from(ws_need(fmemopen(dump->log.bytes, size, "r")), 0);
}

static bool is_named(u32 node, u32 nth, const char *expected)
{
	char *name = ws_heap_name_edge(heap, graph, node, ws_graph_starts(graph)[node] + nth);
	const bool same = !strcmp(name, expected);

	free(name);
	return same;
}

TEST(any_order_and_either_size_of_id_give_the_same_graph)
{
	static const u32 targets[] = { 0, 3, 1, 4, 1, 5, 2, 6, 6 };
	u64 hash = 0;

	for (u64 seed = 0; seed < 200; seed++) {
		struct ws_test_dump dump = sample(seed % 2 ? 4 : 8, seed);

		ASSERT_EQ(0, read_start(&dump, dump.log.size)) TH_LOG("%s", error.text);
		ws_log_free(&dump.log);
		EXPECT_EQ(0, ws_graph_check(graph, graph->bytes, &error));
		hash = hash ?: graph->hash;
		EXPECT_EQ(hash, graph->hash);
		EXPECT_EQ(1, heap->missing);
	}
	ASSERT_EQ(ARRAY_SIZE(targets), graph->nr_edges);
	EXPECT_EQ(0, memcmp(targets, ws_graph_targets(graph), sizeof(targets)));
	EXPECT_EQ(GARBAGE, graph->ids[7]);
	EXPECT_EQ(3, graph->nr_roots);
	EXPECT_EQ(1 << 5, *ws_graph_arrays(graph));
	EXPECT_NE(NULL, strstr(notes.lines[0].text, "left out 1 reference to"));
	EXPECT_TRUE(is_named(1, 0, "the superclass of a.Link"));
	EXPECT_TRUE(is_named(1, 1, "a.Link.list"));
	EXPECT_TRUE(is_named(3, 1, "a.Base.next"));
	EXPECT_TRUE(is_named(4, 1, "a.Link.data"));
	EXPECT_TRUE(is_named(5, 1, "elements of a.Link[][]"));
}

TEST(the_bound_is_the_worst_of_every_distance)
{
	struct ws_test_dump dump = sample(8, 0);
	struct ws_depths depths;

	ASSERT_EQ(0, read_start(&dump, dump.log.size));
	ws_log_free(&dump.log);
	ASSERT_EQ(0, ws_depths_measure(&depths, graph, LINK));
	EXPECT_EQ(7, depths.reachable);
	EXPECT_EQ(4, depths.depth);

	/* The widths are 1, 2, 1, 1 and 2, so two workers need 4 + 2 / 2 steps. */
	EXPECT_EQ(1000, (int)(1000 * ws_speed_up_bound(&depths, 1)));
	EXPECT_EQ(1400, (int)(1000 * ws_speed_up_bound(&depths, 2) + 0.5));
	EXPECT_EQ(1750, (int)(1000 * ws_speed_up_bound(&depths, WS_UNKNOWN)));
	ws_depths_free(&depths);
}

TEST(a_dump_cut_anywhere_is_refused_with_an_offset)
{
	for (u64 seed = 0; seed < 2; seed++) {
		struct ws_test_dump dump = sample(8, seed);

		for (size_t size = 1; size < dump.log.size; size++) {
			ASSERT_EQ(-EINVAL, read_start(&dump, size));
			EXPECT_NE(NULL, strstr(error.text, "x, offset "));
			EXPECT_NE(NULL, strstr(error.text, "truncated"));
		}
		ws_log_free(&dump.log);
	}
}

/* Open a dump whose root is FIRST. */
static struct ws_test_dump *begin(void)
{
	static struct ws_test_dump dump;

	ws_log_free(&dump.log);
	ws_test_dump_start(&dump, 8);
	ws_test_dump_open(&dump, 0x0c);
	PUT(&dump, "1i", 0xff, FIRST);
	return &dump;
}

static bool refused(struct ws_test_dump *dump, const char *why)
{
	ws_test_dump_close(dump);
	return read_start(dump, dump->log.size) == -EINVAL && strstr(error.text, why);
}

TEST(each_kind_of_damage_is_named)
{
	struct ws_test_dump *dump = begin();

	PUT(dump, "1", 0x77);
	EXPECT_TRUE(refused(dump, "offset 49: the dump is corrupt: 0x77 is not the tag"));
	PUT(begin(), "1i441", 0x23, FIRST, 0, 1, 3);
	EXPECT_TRUE(refused(dump, "3 is not a type"));
	PUT(begin(), "1i4411i441", 0x23, FIRST, 0, 0, 8, 0x23, FIRST, 0, 0, 8);
	EXPECT_TRUE(refused(dump, "two objects have the id 0x1000"));
	PUT(begin(), "1i441", 0x23, SECOND, 0, 0, 8);
	EXPECT_TRUE(refused(dump, "has no root"));
	PUT(begin(), "1i4iiiiii42221i4i4", 0x20, LINK, 0, LINK, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0x21,
	    FIRST, 0, LINK, 0);
	EXPECT_TRUE(refused(dump, "superclasses"));
	put_part(begin(), 0);
	PUT(dump, "1i4i41", 0x21, FIRST, 0, BASE, 1, 0);
	EXPECT_TRUE(refused(dump, "an instance has 1 bytes, but its class says 8"));
}

TEST(a_length_that_was_never_written_is_an_interrupted_dump)
{
	struct ws_test_dump dump;

	ws_test_dump_start(&dump, 8);
	ws_test_dump_open(&dump, 0x1c);
	put_part(&dump, 0);
	EXPECT_EQ(-EINVAL, read_start(&dump, dump.log.size));
	EXPECT_NE(NULL, strstr(error.text, "offset 31: the dump was interrupted"));
	ws_log_free(&dump.log);
}

TEST(a_segment_with_a_damaged_tag_is_not_skipped)
{
	struct ws_test_dump dump;

	ws_test_dump_start(&dump, 8);
	ws_test_dump_open(&dump, 0x1c);
	ws_test_dump_open(&dump, 0x5c);
	EXPECT_EQ(-EINVAL, read_start(&dump, dump.log.size));
	EXPECT_NE(NULL, strstr(error.text, "offset 40: the dump is corrupt: 0x5c"));
	ws_log_free(&dump.log);
}

TEST(two_surrogates_become_one_character)
{
	char *text = ws_symbol_text("a\xed\xa0\xb5\xed\xb2\xb3\xed\xa0");

	EXPECT_STREQ("a\xf0\x9d\x92\xb3\xed\xa0", text);
	free(text);
}

TEST(an_instance_without_its_superclass_keeps_its_own_fields)
{
	struct ws_test_dump *dump = begin();

	put_part(dump, 1);
	put_part(dump, 5);
	PUT(dump, "1i4i44ii", 0x21, FIRST, 0, LINK, 20, 0, ARRAY, ARRAY);
	ws_test_dump_close(dump);
	ASSERT_EQ(0, read_start(dump, dump->log.size));
	EXPECT_EQ(2, ws_graph_starts(graph)[2] - ws_graph_starts(graph)[1]);
}

/* A dump's bytes, and then so many zeros. */
struct padded {
	const struct ws_log *log;
	u64 zeros;
	u64 given;
};

static ssize_t read_padded(void *cookie, char *to, size_t size)
{
	struct padded *padded = cookie;
	const struct ws_log *log = padded->log;

	if (padded->given < log->size) {
		size = min_t(u64, size, log->size - padded->given);
		memcpy(to, log->bytes + padded->given, size);
	} else {
		size = min_t(u64, size, log->size + padded->zeros - padded->given);
		memset(to, 0, size);
	}
	padded->given += size;
	return (ssize_t)size;
}

/* The record's length is that of its body, less 4 GiB. */
TEST(an_array_may_pass_4_gib_and_wrap_the_length_of_an_old_dump)
{
	struct ws_test_dump *dump = begin();
	struct padded padded = { &dump->log, BIT_ULL(32) };

	PUT(dump, "1i441", 0x23, FIRST, 0, BIT(29), 11);
	ws_test_dump_close(dump);
	ASSERT_EQ(0,
		  read_from(fopencookie(&padded, "r", (cookie_io_functions_t){ read_padded }), 0));
	EXPECT_EQ(1, heap->objects[WS_OBJECT_PRIMITIVE_ARRAY]);
}

TEST(a_dump_that_cannot_fit_is_refused_long_before_its_end)
{
	struct ws_test_dump *dump = begin();

	for (u64 i = 0; i < 300000; i++)
		PUT(dump, "1i441", 0x23, FIRST + 16 * i, 0, 0, 8);
	ws_test_dump_close(dump);
	EXPECT_EQ(-EINVAL, read_from(fmemopen(dump->log.bytes, dump->log.size, "r"), 1 << 20));
	EXPECT_NE(NULL, strstr(error.text, "too large for memory=1M after 131071 objects"));
}

TEST_HARNESS_MAIN
