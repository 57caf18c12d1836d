// SPDX-License-Identifier: GPL-2.0
/* The rules that make go and tokio Go's and Tokio's queues, and the global queue behind both. */
#include <kselftest_harness.h>
#include <pthread.h>

#include "base/random.h"
#include "queues/designs.h"
#include "queues/overflow.h"
#include "queues/queue.h"

#define SLOTS WS_GLOBAL_RING_SLOTS

static struct {
	struct ws_queue_set set;
	struct ws_queue queue;
	struct ws_overflow overflow;
	struct ws_counters counters;
	struct ws_global_queue global;
	struct ws_limits limits;
	struct ws_pool pool;
	u64 fields[8 * WS_MAX_FIELDS];
	u64 slots[SLOTS * WS_MAX_WORDS];
	u64 pushed; /* tasks are numbered from 1 */
} one;

static void start(const struct ws_design *design, u32 words)
{
	struct ws_layout layout;

	ws_pool_release(&one.pool);
	memset(&one, 0, sizeof(one));
	ws_limits_init(&one.limits, 1 << 20);
	if (ws_pool_init(&one.pool, &one.limits, words, 1))
		abort();
	ws_mutex_init(&one.global.lock);
	one.set = (struct ws_queue_set){
		.design = design,
		.nr_queues = 1,
		.global = &one.global,
		.pool = &one.pool,
	};
	one.overflow.cache.pool = &one.pool;
	one.overflow.cache.counters = &one.counters;
	one.queue = (struct ws_queue){
		.slots = one.slots,
		.mask = SLOTS - 1,
		.words = words,
		.set = &one.set,
		.overflow = &one.overflow,
		.counters = &one.counters,
	};
	ws_layout_init(&layout, one.fields, 0, false);
	ws_layout_add(&layout, &one.queue, design, false);
	design->init(&one.queue, 0);
}

static void push(u32 count)
{
	while (count--) {
		const u64 task = ++one.pushed;

		one.set.design->fill(&one.queue, &task, 1);
	}
}

/* The task that a pop gives, or 0. */
static u64 pop(void)
{
	struct ws_steal_result scratch;
	struct ws_cursor cursor;
	struct ws_task task = {};

	if (one.set.design == &ws_go_design) {
		ws_go_loop_open(&cursor, &one.queue);
		ws_go_loop_pop(&cursor, &task, 1, &scratch);
	} else {
		ws_tokio_loop_open(&cursor, &one.queue);
		ws_tokio_loop_pop(&cursor, &task, 1, &scratch);
	}
	return task.word[0];
}

static u64 take_global(void)
{
	struct ws_task task = {};

	ws_global_take(&one.queue, &task, 0, 1);
	return task.word[0];
}

/* The newest task waits beside the ring, so it is the one before that does not fit. */
TEST(go_sheds_its_older_half_and_tokio_its_newer)
{
	for (u32 newer = 0; newer < 2; newer++) {
		start(newer ? &ws_tokio_design : &ws_go_design, 1);
		push(SLOTS + 2);
		for (u32 i = 1; i <= 128; i++)
			ASSERT_EQ(newer * 128 + i, take_global());
		EXPECT_EQ(SLOTS + 1, take_global());
		EXPECT_EQ(0, take_global());
		EXPECT_EQ(SLOTS + 2, pop());
		EXPECT_EQ(newer ? 1 : 129, pop());
	}
}

TEST(go_turns_to_the_global_queue_on_every_61st_tick)
{
	u64 from_global = 0, from_ring = 128;

	start(&ws_go_design, 1);
	push(SLOTS + 2);
	for (u32 tick = 0; tick < 130; tick++) {
		ASSERT_EQ(tick % 61 ? ++from_ring : ++from_global, pop());
		/* A task from runnext is no tick. */
		if (!tick)
			ASSERT_EQ(SLOTS + 2, pop());
	}
}

TEST(tokio_turns_to_the_global_queue_about_every_200_us)
{
	static const struct {
		u64 task_ns;
		u32 ticks;
	} cases[] = { { 10, 127 }, { 10000, 20 }, { 1000000, 2 } };

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		start(&ws_tokio_design, 1);
		push(SLOTS + 2);
		ASSERT_EQ(SLOTS + 2, pop());
		for (u32 tick = 1; tick <= 61; tick++)
			ASSERT_EQ(tick < 61 ? tick : 129, pop());
		ws_tokio_design.pass_time(&one.queue, 61 * cases[i].task_ns);
		EXPECT_EQ(cases[i].ticks, ws_tokio_core(&one.queue)->interval);
	}
}

TEST(tokio_polls_its_lifo_slot_three_times_in_a_row)
{
	start(&ws_tokio_design, 1);
	push(1);
	for (u32 poll = 0; poll < 3; poll++) {
		push(1);
		EXPECT_EQ(one.pushed, pop());
	}
	push(1);
	EXPECT_EQ(1, pop());
}

/* Far more tasks pass through than fit in the memory limit, so segments must be reused. */
TEST(batches_of_any_size_leave_in_order)
{
	for (u32 words = 1; words <= WS_MAX_WORDS; words++) {
		u64 random = words, taken = 0;

		start(&ws_go_design, words);
		while (taken < 200000) {
			u32 count = 1 +
				    ws_random_below(&random, ws_random(&random) % 2 ? 3 : SLOTS);
			struct ws_task task = {};

			if (ws_random_below(&random, 4096) > one.pushed - taken) {
				for (u32 i = 0; i < count - 1; i++)
					one.slots[(i + 1) * words - 1] = ++one.pushed;
				task.word[words - 1] = ++one.pushed;
				ws_global_spill(&one.queue, 0, count - 1, &task);
				continue;
			}
			count = ws_global_take(&one.queue, &task, 0, count);
			for (u32 i = 0; i < count; i++) {
				taken++;
				ASSERT_EQ(taken,
					  i ? one.slots[i * words - 1] : task.word[words - 1]);
			}
			ASSERT_EQ(one.pushed - taken, ws_global_length(&one.set));
			ASSERT_EQ(0, one.global.dropped);
		}
	}
}

static void *shed(void *unused)
{
	push(SLOTS + 2);
	return NULL;
}

TEST(a_waiter_has_its_batch_ready_and_then_sleeps)
{
	for (u32 tokio = 0; tokio < 2; tokio++) {
		pthread_t thread;

		start(tokio ? &ws_tokio_design : &ws_go_design, 1);
		ASSERT_EQ(0, ws_mutex_lock(&one.global.lock, one.set.design->global_lock));
		ASSERT_EQ(0, pthread_create(&thread, NULL, shed, NULL));
		while (!READ_ONCE(one.global.lock.signal.waiters))
			ws_yield();
		EXPECT_EQ(SLOTS + 1, one.overflow.cache.batches->word[129]);
		ws_mutex_unlock(&one.global.lock, 0, &one.counters);
		pthread_join(thread, NULL);
		EXPECT_EQ(129, ws_global_length(&one.set));
		EXPECT_EQ(1, one.counters.global_contended);
		EXPECT_GT(one.counters.lock_wait_ns, 0);
	}
}

TEST_HARNESS_MAIN
