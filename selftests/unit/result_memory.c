// SPDX-License-Identifier: GPL-2.0
/*
 * A result's memory follows the size of its file. The sanitizer's own memory
 * would swamp the resident size, so these tests count the bytes allocated.
 */
#include <kselftest_harness.h>

#include "engine.h"
#include "result/result.h"

int __sanitizer_install_malloc_and_free_hooks(void (*on_malloc)(const volatile void *, size_t),
					      void (*on_free)(const volatile void *));
size_t __sanitizer_get_current_allocated_bytes(void);

static size_t peak;

static void on_malloc(const volatile void *memory, size_t size)
{
	peak = max_t(size_t, peak, __sanitizer_get_current_allocated_bytes());
}

static void on_free(const volatile void *memory)
{
}

/* Start a new peak, and return the bytes that are allocated already. */
static size_t start_counting(void)
{
	peak = __sanitizer_get_current_allocated_bytes();
	return peak;
}

/* A real run's figures, in a record with as many workers and timeline entries as asked for. */
static struct ws_record *make_record(u32 workers, u32 marks)
{
	struct ws_record *small = ws_test_run("workload=fib:10 workers=1");
	struct ws_record *record = ws_record_alloc(workers, workers, workers, marks);

	memcpy(&record->state, &small->state, sizeof(*record) - offsetof(struct ws_record, state));
	record->config.workers = workers;
	record->rows[0] = small->rows[0];
	for (u32 i = 0; i < marks; i++)
		ws_record_timeline(record)[i].at_ns = 1000 * i;
	ws_record_free(small);
	return record;
}

/* Save @runs such runs and load them. Give the higher peak of memory over the file's size. */
static double memory_ratio(u32 workers, u32 marks, u32 runs)
{
	struct ws_record *record = make_record(workers, marks);
	struct ws_result *result = ws_result_new();
	FILE *file = ws_need(tmpfile());
	const char *path = ws_phrase("/proc/self/fd/%d", fileno(file));
	size_t before, saving;
	double ratio = 1e9;

	__sanitizer_install_malloc_and_free_hooks(on_malloc, on_free);
	before = start_counting();
	for (u32 i = 0; i < runs; i++)
		ws_result_add(result, "user", record);
	ws_result_write(result, file);
	saving = peak - before;
	ws_result_free(result);

	before = start_counting();
	if (!ws_result_load(&result, path) && result->nr_runs == runs)
		ratio = (double)max_t(size_t, saving, peak - before) / ftell(file);
	printf("# %.2f times the file's %ld bytes\n", ratio, ftell(file));
	ws_result_free(result);
	ws_record_free(record);
	fclose(file);
	return ratio;
}

TEST(many_workers)
{
	EXPECT_TRUE(memory_ratio(256, 0, 4) < 4);
}

TEST(a_long_timeline)
{
	EXPECT_TRUE(memory_ratio(2, 50000, 1) < 4);
}

TEST(many_small_runs)
{
	EXPECT_TRUE(memory_ratio(2, 0, 100) < 4.5);
}

TEST_HARNESS_MAIN
