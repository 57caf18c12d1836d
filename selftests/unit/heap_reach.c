// SPDX-License-Identifier: GPL-2.0
/* What a collector marks of a dump: the roots that it omits, and each kind of reference. */
#include <kselftest_harness.h>

#include "dump.h"
#include "stats/analysis.h"

/* The ids of the classes, and of their names. Every instance has the two fields of its base. */
enum {
	NODE = 1,
	REFERENCE,
	SOFT,
	WEAK,
	PHANTOM,
	FINAL,
	CLASS_VALUES,
	NR_CLASSES = CLASS_VALUES,
	FIELD_OTHER,
	FIELD_REFERENT,
};

/* The static field of the class NODE holds this object. All classes are the boot loader's. */
#define HELD 100

static const struct {
	const char *name;
	u64 superclass;
} classes[NR_CLASSES + 1] = {
	[NODE] = { "Node" },
	[REFERENCE] = { "java/lang/ref/Reference" },
	[SOFT] = { "java/lang/ref/SoftReference", REFERENCE },
	[WEAK] = { "java/lang/ref/WeakReference", REFERENCE },
	[PHANTOM] = { "java/lang/ref/PhantomReference", REFERENCE },
	[FINAL] = { "java/lang/ref/FinalReference", REFERENCE },
	[CLASS_VALUES] = { "java/lang/ClassValue$ClassValueMap" },
};

/* As in a dump of jhsdb's, no record calls a class a root. */
static void begin(void)
{
	ws_test_dump_start(8);
	ws_test_dump_symbol(FIELD_OTHER, "other");
	ws_test_dump_symbol(FIELD_REFERENT, "referent");
	for (u64 id = 1; id <= NR_CLASSES; id++) {
		ws_test_dump_symbol(id, classes[id].name);
		ws_test_dump_class_name(id, id);
	}
	ws_test_dump_open(0x0c);
	for (u64 id = 1; id <= NR_CLASSES; id++) {
		PUT("1i4iiiiii422i1i", 0x20, id, 0, classes[id].superclass, 0, 0, 0, 0, 0, 0, 0, 1,
		    FIELD_OTHER, 2, id == NODE ? HELD : 0);
		if (classes[id].superclass)
			PUT("2", 0);
		else
			PUT("2i1i1", 2, FIELD_OTHER, 2, FIELD_REFERENT, 2);
	}
}

static void put(u64 id, u64 class, u64 other, u64 referent)
{
	PUT("1i4i4ii", 0x21, id, 0, class, 16, other, referent);
}

/* A list from @head down to @tail, so against the order of addresses, that ends in @end. */
static void put_list(u64 head, u64 tail, u64 end)
{
	for (u64 id = tail; id <= head; id++)
		put(id, NODE, 0, id > tail ? id - 1 : end);
}

struct reach {
	u32 marked; /* besides the classes */
	u32 depth;
	u32 depth_if_live;
	struct ws_unmarked rest;
};

static struct reach finish(void)
{
	const struct ws_unmarked *rest;
	struct ws_depths depths, if_live;
	struct reach reach;

	ws_test_dump_close();
	if (ws_test_dump_read(NULL, 0) || ws_depths_measure(&depths, dump.graph, WS_UNKNOWN))
		abort();
	rest = &dump.heap->unmarked;
	ws_depths_measure_with(&if_live, dump.graph, rest->heads, rest->nr_heads);
	reach = (struct reach){ depths.reachable - NR_CLASSES, depths.depth, if_live.depth, *rest };
	ws_depths_free(&if_live);
	ws_depths_free(&depths);
	return reach;
}

/* HELD, of that @class, is all that refers to a list of 50. */
static struct reach hold_list_by(u64 class)
{
	begin();
	put(HELD, class, 0, 250);
	put_list(250, 201, 0);
	return finish();
}

TEST(strong_soft_and_final_referents_are_marked)
{
	static const u64 kinds[] = { NODE, SOFT, FINAL };

	for (size_t i = 0; i < ARRAY_SIZE(kinds); i++) {
		const struct reach reach = hold_list_by(kinds[i]);

		EXPECT_EQ(51, reach.marked);
		EXPECT_EQ(51, reach.depth);
	}
}

TEST(weak_and_phantom_referents_are_not_marked_but_are_accounted_for)
{
	for (u64 kind = WEAK; kind <= PHANTOM; kind++) {
		const struct reach reach = hold_list_by(kind);

		EXPECT_EQ(1, reach.marked);
		EXPECT_EQ(50, reach.rest.weakly_held);
		EXPECT_EQ(0, reach.rest.unaccounted);
		EXPECT_FALSE(reach.rest.matters);
	}
}

TEST(only_a_soft_reference_is_a_short_cut_into_a_list)
{
	for (u64 kind = SOFT; kind <= FINAL; kind++) {
		begin();
		put(HELD, kind, 250, 220);
		put_list(250, 201, 0);
		EXPECT_EQ(kind == SOFT ? 31 : 51, finish().depth);
	}
}

TEST(the_values_of_a_class_are_a_root)
{
	struct reach reach;

	begin();
	put(HELD, NODE, 0, 0);
	put(150, CLASS_VALUES, 250, 0);
	put_list(250, 201, 0);
	reach = finish();
	EXPECT_EQ(52, reach.marked);
	EXPECT_EQ(50, reach.depth);
}

TEST(a_list_that_hangs_from_an_unaccounted_cycle_has_one_head)
{
	struct reach reach;

	begin();
	put(HELD, NODE, 0, 0);
	put_list(250, 201, 0);
	put(300, NODE, 301, 250);
	put(301, NODE, 300, 0);
	reach = finish();
	EXPECT_EQ(52, reach.rest.unaccounted);
	EXPECT_EQ(1, reach.rest.nr_heads);
	EXPECT_EQ(50, reach.depth_if_live);
	EXPECT_TRUE(reach.rest.matters);
}

TEST(a_weak_reference_does_not_account_for_what_something_unknown_may_hold)
{
	begin();
	put(HELD, WEAK, 0, 250);
	put_list(250, 201, 0);
	put(300, NODE, 210, 0);
	EXPECT_EQ(11, finish().rest.unaccounted);

	/* This dump has a thread, but nothing on its stack. */
	begin();
	PUT("1i44", WS_ROOT_THREAD, HELD, 0, 0);
	put(HELD, WEAK, 0, 250);
	put_list(250, 201, 0);
	EXPECT_EQ(50, finish().rest.unaccounted);
}

TEST(a_few_unaccounted_objects_matter_only_as_a_chain)
{
	for (u32 chained = 0; chained < 2; chained++) {
		begin();
		for (u64 i = 0; i < 1023; i++)
			put(HELD + i, NODE, i < 511 ? HELD + 2 * i + 1 : 0,
			    i < 511 ? HELD + 2 * i + 2 : 0);
		for (u64 id = 5000; id < 5050; id++)
			put(id, NODE, chained && id > 5000 ? id - 1 : 0, 0);
		EXPECT_EQ(chained, finish().rest.matters);
	}
}

TEST_HARNESS_MAIN
