// SPDX-License-Identifier: GPL-2.0
/*
 * overflow=private and refill against a model of HotSpot's drain loop. With one worker the ring
 * and the list are two plain stacks, so the model gives every count exactly.
 */
#include <kselftest_harness.h>

#include "engine.h"
#include "base/random.h"

#define MOST_TASKS (1 << 17)
#define NODES 20000
#define DEGREE 4
#define CHUNK 50

struct stack {
	s64 tasks[MOST_TASKS];
	u64 length;
};

static struct {
	struct stack ring;
	struct stack list;
	u64 capacity;
	struct ws_counters counts;
	u32 targets[NODES][DEGREE];
	bool marked[NODES];
} model;

static bool try_ring(s64 task)
{
	if (model.ring.length == model.capacity)
		return false;
	model.ring.tasks[model.ring.length++] = task;
	return true;
}

static void push(s64 task)
{
	model.counts.push++;
	if (try_ring(task))
		return;
	model.list.tasks[model.list.length++] = task;
	model.counts.overflow_push++;
	ws_counter_raise(&model.counts.overflow_max, model.list.length);
}

static void drain(void (*run)(s64 task), bool refill)
{
	do {
		while (model.list.length) {
			const s64 task = model.list.tasks[--model.list.length];

			if (refill && try_ring(task)) {
				model.counts.overflow_refill++;
			} else {
				model.counts.overflow_pop++;
				run(task);
			}
		}
		while (model.ring.length)
			run(model.ring.tasks[--model.ring.length]);
	} while (model.list.length);
}

static void run_fib(s64 n)
{
	if (n < 2)
		return;
	push(n - 1);
	push(n - 2);
}

/* A task is 0 for an element, the length still to scan, or minus that for the array's holder. */
static void run_array(s64 length)
{
	if (length < 0) {
		push(-length);
		return;
	}
	if (length > CHUNK * 3 / 2) {
		push(length - CHUNK);
		length = CHUNK;
	}
	while (length--)
		push(0);
}

static void run_mark(s64 node)
{
	if (model.marked[node])
		return;
	model.marked[node] = true;
	for (u32 i = 0; i < DEGREE; i++) {
		if (!model.marked[model.targets[node][i]])
			push(model.targets[node][i]);
	}
}

static void reset(u64 capacity)
{
	u64 seed = 1;

	memset(&model, 0, sizeof(model));
	model.capacity = capacity;
	for (u32 i = 0; i < NODES * DEGREE; i++)
		model.targets[i / DEGREE][i % DEGREE] = ws_random_below(&seed, NODES);
}

FIXTURE(order){};

FIXTURE_VARIANT(order)
{
	const char *words;
	void (*run)(s64 task);
	s64 root;
	u32 size;
};

/* clang-format off */
FIXTURE_VARIANT_ADD(order, fib) { "workload=fib:20", run_fib, 20, 4 };
FIXTURE_VARIANT_ADD(order, array) { "workload=array:5000", run_array, -5000, 16 };

/* Extra work turns off the look-ahead, which HotSpot does not have. */
FIXTURE_VARIANT_ADD(order, mark) { "workload=mark:random:20000 work=1", run_mark, 0, 8192 };
FIXTURE_VARIANT_ADD(order, mark_in_slices) {
	"workload=mark:random:20000 work=1 slice_us=50", run_mark, 0, 64
};

/* clang-format on */

FIXTURE_SETUP(order)
{
}

FIXTURE_TEARDOWN(order)
{
}

TEST_F(order, one_worker_counts_what_the_model_does)
{
	static const struct {
		const char *name;
		u32 unused_slots;
	} rings[] = { { "abp", 2 }, { "chase-lev", 0 }, { "split", 0 } };

	for (u32 i = 0; i < 2 * ARRAY_SIZE(rings); i++) {
		const bool refill = i % 2;
		struct ws_record *record = ws_test_run("%s workers=1 deque=%s size=%u overflow=%s",
						       variant->words, rings[i / 2].name,
						       variant->size,
						       refill ? "refill" : "private");

		ASSERT_TRUE(ws_test_ok(record));
		reset(variant->size - rings[i / 2].unused_slots);
		push(variant->root);
		drain(variant->run, refill);

		EXPECT_GT(model.counts.overflow_push, 0);
		EXPECT_EQ(model.counts.push, record->total.push);
		EXPECT_EQ(model.counts.overflow_push, record->total.overflow_push);
		EXPECT_EQ(model.counts.overflow_pop, record->total.overflow_pop);
		EXPECT_EQ(model.counts.overflow_refill, record->total.overflow_refill);
		EXPECT_EQ(model.counts.overflow_max, record->total.overflow_max);
		ws_record_free(record);
	}
}

TEST_HARNESS_MAIN
