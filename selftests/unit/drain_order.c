// SPDX-License-Identifier: GPL-2.0
/*
 * overflow=private and refill against a model of HotSpot's drain loop. With one worker the ring
 * and the list are two plain stacks, so the model gives every count exactly.
 */
#include <kselftest_harness.h>

#include "latest.h"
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

static const struct {
	const char *words;
	void (*run)(s64 task);
	s64 root;
	u32 size;
} cases[] = {
	{ "workload=fib:20", run_fib, 20, 4 },
	{ "workload=array:5000", run_array, -5000, 16 },
	/* Extra work turns off the look-ahead, which HotSpot does not have. */
	{ "workload=mark:random:20000 work=1", run_mark, 0, 8192 },
	{ "workload=mark:random:20000 work=1 slice_us=50", run_mark, 0, 64 },
};

TEST(one_worker_counts_what_the_model_does)
{
	static const struct {
		const char *name;
		u32 unused_slots;
	} rings[] = { { "abp", 2 }, { "chase-lev", 0 }, { "split", 0 } };

	for (u32 i = 0; i < 2 * ARRAY_SIZE(rings) * ARRAY_SIZE(cases); i++) {
		const u32 ring = i / 2 % ARRAY_SIZE(rings), which = i / 2 / ARRAY_SIZE(rings);
		const bool refill = i % 2;

		WS_RUN("%s workers=1 deque=%s size=%u overflow=%s", cases[which].words,
		       rings[ring].name, cases[which].size, refill ? "refill" : "private");
		reset(cases[which].size - rings[ring].unused_slots);
		push(cases[which].root);
		drain(cases[which].run, refill);

		EXPECT_GT(model.counts.overflow_push, 0);
		EXPECT_EQ(model.counts.push, record->total.push);
		EXPECT_EQ(model.counts.overflow_push, record->total.overflow_push);
		EXPECT_EQ(model.counts.overflow_pop, record->total.overflow_pop);
		EXPECT_EQ(model.counts.overflow_refill, record->total.overflow_refill);
		EXPECT_EQ(model.counts.overflow_max, record->total.overflow_max);
	}
}

TEST_HARNESS_MAIN
