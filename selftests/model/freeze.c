// SPDX-License-Identifier: GPL-2.0
/*
 * Stops one party before each of its shared accesses in turn, and lets the others
 * run a whole script meanwhile. A script that waited for the frozen party would
 * never end, so this shows that the queues are lock-free, outside the locks that
 * some declare. The scripts are the interleavings of published bugs in other queues.
 */
#include <kselftest_harness.h>

#include "rig.h"

static struct {
	long countdown;	       /* accesses until the freeze; negative once it is over */
	const char *meanwhile; /* the script that the others play */
	const char *failure;
	u32 heavy_barriers;
} ws_freeze;

static void ws_play(const char *script);

static void ws_step(void)
{
	if (ws_freeze.countdown >= 0 && !ws_rig_is_locked() && !ws_freeze.countdown--)
		ws_play(ws_freeze.meanwhile);
}

u64 ws_now_ns(void)
{
	return 1;
}

/* Nobody is frozen under a lock, so nobody has a reason to wait. */
void ws_model_yield(void)
{
	abort();
}

ws_word ws_model_load(const ws_word *at, const struct ws_site *site)
{
	ws_step();
	return *at;
}

void ws_model_store(ws_word *at, ws_word value, const struct ws_site *site)
{
	ws_step();
	*at = value;
}

ws_word ws_model_cmpxchg(ws_word *at, ws_word old, ws_word value)
{
	const ws_word found = ws_model_load(at, NULL);

	if (found == old)
		*at = value;
	return found;
}

void ws_model_fence(enum ws_fence fence, const struct ws_site *site)
{
}

void ws_model_interrupt(const struct ws_thread *peer, const struct ws_site *site)
{
	ws_freeze.heavy_barriers++;
}

void ws_model_share(ws_word *at, size_t words)
{
}

void ws_model_write_payload(unsigned int task)
{
}

void ws_model_read_payload(unsigned int task)
{
}

void ws_model_fail(const char *why)
{
	ws_freeze.failure = ws_freeze.failure ?: why;
}

/* Even after a failed steal, a pop may find tasks in a global queue. */
static void ws_play_thief(u32 victim)
{
	if (ws_rig_steal(2, victim) || ws_rig_set()->global)
		ws_rig_drain(2);
}

/*
 * A letter is a step: u and o are worker 0's push and pop; s is worker 1 stealing
 * from it, and d draining its own queue; S is worker 2 stealing from 0, and R
 * robbing 1, each with its drain. * repeats the rest 2^16 times.
 */
static void ws_play(const char *script)
{
	const char *loop = strchr(script, '*');

	for (u32 turns = loop ? 1 << 16 : 1; turns && !ws_freeze.failure; turns--, script = loop) {
		for (; *script; script++) {
			if (*script == 'u')
				ws_rig_push(0);
			else if (*script == 'o')
				ws_rig_pop(0);
			else if (*script == 's')
				ws_rig_steal(1, 0);
			else if (*script == 'd')
				ws_rig_drain(1);
			else if (strchr("SR", *script))
				ws_play_thief(*script == 'R');
		}
	}
}

typedef void ws_variant_test(struct __test_metadata *_metadata, const struct ws_rig_plan *variant);

/* Play a test on @plan, which is named in the output ahead of any failure in it. */
static void ws_try(struct __test_metadata *_metadata, ws_variant_test *test,
		   struct ws_rig_plan plan)
{
	printf("# %s%s%s\n", ws_designs[plan.design]->name, plan.steal_half ? ", steal=half" : "",
	       plan.fenced ? ", fenced" : "");
	fflush(stdout);
	test(_metadata, &plan);
}

/* Every design that has a ring, and again for each way of stealing that it adds. */
static void ws_try_variants(struct __test_metadata *_metadata, ws_variant_test *test)
{
	for (int id = 0; id < WS_NR_DESIGNS; id++) {
		const u32 traits = ws_designs[id]->traits;

		if (!(traits & WS_HAS_RING))
			continue;
		ws_try(_metadata, test, (struct ws_rig_plan){ id });
		if (traits & WS_HAS_HALF)
			ws_try(_metadata, test, (struct ws_rig_plan){ id, .steal_half = true });
		if (traits & WS_HAS_RESCUE)
			ws_try(_metadata, test, (struct ws_rig_plan){ id, .fenced = true });
	}
}

/* Like TEST(), but the body runs once for each variant. */
#define WS_TEST_VARIANTS(name)                         \
	static ws_variant_test name##_on;              \
	TEST(name)                                     \
	{                                              \
		ws_try_variants(_metadata, name##_on); \
	}                                              \
	static void name##_on(struct __test_metadata *_metadata, const struct ws_rig_plan *variant)

static void ws_start(const struct ws_rig_plan *variant, u32 slots, u64 origin)
{
	struct ws_rig_plan plan = *variant;

	plan.slots = slots;
	plan.origin = origin;
	memset(&ws_freeze, 0, sizeof(ws_freeze));
	ws_freeze.countdown = -1;
	ws_rig_init(&plan);
}

/* Play @before; then @frozen, stopped at each access in turn for @others; then check the ledger. */
static bool ws_survives(const struct ws_rig_plan *variant, u32 slots, const char *before,
			const char *frozen, const char *others)
{
	static const u64 origins[] = { 0, -2ULL, BIT_ULL(31) - 2, BIT_ULL(63) - 2 };
	const size_t nr_origins = strchr(others, '*') ? 1 : ARRAY_SIZE(origins);

	for (size_t i = 0; i < nr_origins; i++) {
		bool reached = true;

		for (long access = 0; reached; access++) {
			ws_start(variant, slots, origins[i]);
			ws_play(before);
			ws_freeze.meanwhile = others;
			ws_freeze.countdown = access;
			ws_play(frozen);
			reached = ws_freeze.countdown < 0;
			ws_freeze.countdown = -1;
			if (!ws_freeze.failure)
				ws_rig_finish();
			if (ws_freeze.failure) {
				printf("# %s, then %s frozen at access %ld during %s: %s\n", before,
				       frozen, access, others, ws_freeze.failure);
				return false;
			}
		}
	}
	return true;
}

/* In split, a first look asks for work, and a second rescues it. */
#define WS_PUBLISH "SS"

static const struct ws_race {
	u32 slots;
	const char *before;
	const char *frozen;
	const char *others;
} ws_races[] = {
	/* crossbeam-rs/crossbeam#726, and Le et al.'s resizing: the slots change under a thief. */
	{ 4, "uuuu" WS_PUBLISH, "s", "uuuuuuuuoooooooooooouuuu" },
	{ 4, "uuuuuuuuuu", "s", "oooooooooouuuuuuuuuu" },
	{ 4, "uuu", "uuuuuu", "SSSSSS" },
	/* crossbeam-rs/crossbeam#148: the owner pops into a batch that a thief is claiming. */
	{ 8, "uuuuuu" WS_PUBLISH, "s", "ooooo" },
	{ 8, "uuuuuu" WS_PUBLISH, "s", "oooooouuuuuu" WS_PUBLISH },
	/* JDK-6821693: a pop and a push bring the same top back. */
	{ 4, "u" WS_PUBLISH, "s", "ou" },
	{ 4, "uu" WS_PUBLISH, "s", "oouu" },
	{ 4, "uu" WS_PUBLISH "oouu", "s", "oouu" },
	/* ssbl/concurrent-deque#2: the owner lapped the ring between a CAS and its read. */
	{ 4, "uu" WS_PUBLISH, "s", "uSSSuSSSuSSSuSSSuuuu" },
	/* tokio-rs/tokio#2362: a batch lands on slots that the thief's own thief is copying. */
	{ 8, "uuuuuuuu" WS_PUBLISH "sRR", "R", "duuuuuusssdsss" },
	{ 8, "uuuuuuuu" WS_PUBLISH "RR", "s", "RRRRRR" },
	/* dotnet/corefx#33500 and JDK-8229169: pop and steal meet on the last tasks at any wrap. */
	{ 4, "", "oo", "SSS" },
	{ 4, "u", "oo", "SSS" },
	{ 4, "uu", "ooo", "SSSsd" },
	{ 4, "uu" WS_PUBLISH, "ooo", "SSS" },
	/* The owner's CAS fails, and a thief has taken the task that it was claiming. */
	{ 4, "uu" WS_PUBLISH "S", "ooo", "SS" },
	{ 4, "uuuu" WS_PUBLISH, "ooooo", "SSSS" },
	/* The stack of full segments: the top one is taken, used and put back under a thief. */
	{ 4, "uuuuuuuuuuuu", "s", "SSuuuuuu" },
	{ 4, "uuuuuuuuuuuu", "s", "oooooooooooouuuuuuuuuuuu" },
};

WS_TEST_VARIANTS(a_frozen_party_loses_no_task_in_any_race)
{
	for (const struct ws_race *race = ws_races; race < ws_races + ARRAY_SIZE(ws_races); race++)
		EXPECT_TRUE(ws_survives(variant, race->slots, race->before, race->frozen,
					race->others));
}

/* tokio-rs/tokio#5041: a 16-bit field wraps while a thief sleeps. */
WS_TEST_VARIANTS(thief_for_65536_operations)
{
	EXPECT_TRUE(ws_survives(variant, 4, "uu" WS_PUBLISH "oouu", "s", "*oouu"));
	EXPECT_TRUE(ws_survives(variant, 4, "uu" WS_PUBLISH "oouu", "s", "*uSSS"));
}

WS_TEST_VARIANTS(thief_in_mid_rescue_holds_nobody_up)
{
	EXPECT_TRUE(ws_survives(variant, 8, "uuuuS", "s", "oouuuoooooouu"));
	EXPECT_TRUE(ws_survives(variant, 8, "uuuuS", "s", "SSSSoouu"));
	EXPECT_TRUE(ws_survives(variant, 8, "uuuuS", "ssd", "o"));
	if (ws_designs[variant->design]->traits & WS_HAS_RESCUE)
		EXPECT_GT(ws_rig_ledger()->rescues, 0);
}

/* crossbeam-rs/crossbeam#33: unsigned indices made a new queue look full. */
WS_TEST_VARIANTS(a_new_queue_is_empty)
{
	ws_start(variant, 4, 0);
	EXPECT_FALSE(ws_rig_pop(0));
	EXPECT_FALSE(ws_rig_pop(0));
	EXPECT_FALSE(ws_rig_steal(1, 0));
	ws_rig_push(0);
	EXPECT_TRUE(ws_rig_pop(0));
	EXPECT_EQ(0, ws_rig_ledger()->spills);
	EXPECT_EQ(NULL, ws_freeze.failure);
}

/*
 * Taskflow's bounded queue was full one task early. HotSpot's ring keeps two slots free. Go and
 * Tokio hold one task beside the ring, and shed half a ring with the task that does not fit.
 */
WS_TEST_VARIANTS(a_ring_spills_exactly_when_full)
{
	const bool sheds = ws_designs[variant->design]->traits & WS_HAS_GLOBAL;

	ws_start(variant, 8, -4ULL);
	ws_play(variant->design == WS_DESIGN_abp ? "uuuuuu" : sheds ? "uuuuuuuuu" : "uuuuuuuu");
	EXPECT_EQ(0, sheds ? ws_global_length(ws_rig_set()) : ws_rig_ledger()->spills);
	ws_rig_push(0);
	EXPECT_EQ(sheds ? 5 : 1, sheds ? ws_global_length(ws_rig_set()) : ws_rig_ledger()->spills);
}

/*
 * NVIDIA/stdexec#1755 and tokio-rs/tokio#4941: after any history, and with the
 * owner gone for good, thieves alone must reach every task in the ring. Those
 * two queues and heartbeat keep their newest tasks, and must say exactly how many.
 */
WS_TEST_VARIANTS(thieves_alone_can_empty_the_ring)
{
	static const char *const histories[] = { "u", "uuuuuu", "uuSSouSSouSSouSSouSSouSSouuu",
						 "SuoSuoSu", "uuuuSSoooouuuu" };

	for (size_t i = 0; i < ARRAY_SIZE(histories); i++) {
		u64 kept = 0;

		ws_start(variant, 8, -6ULL);
		ws_play(histories[i]);
		EXPECT_GT(ws_rig_ledger()->pending, 0);
		ws_play("SSSSSSSSSSSS");
		if (variant->design == WS_DESIGN_bwos || variant->design == WS_DESIGN_tokio ||
		    variant->design == WS_DESIGN_heartbeat)
			kept = ws_designs[variant->design]->hidden(ws_rig_set()->queues);
		EXPECT_EQ(kept, ws_rig_ledger()->pending);
		EXPECT_EQ(NULL, ws_freeze.failure);
	}
}

/* An owner that answers is never interrupted, however often it is asked. */
WS_TEST_VARIANTS(no_rescue_from_an_owner_that_answers)
{
	ws_start(variant, 8, 0);
	ws_play("uSouSouSouSouSouSo");
	EXPECT_EQ(0, ws_freeze.heavy_barriers);
}

TEST_HARNESS_MAIN
