// SPDX-License-Identifier: GPL-2.0
/* Event names and their encodings, what a reading is worth, and counting on a user thread. */
#include <kselftest_harness.h>
#include <linux/perf_event.h>
#include <sys/mman.h>

#include "made_up.h"
#include "report/derived.h"
#include "resources.h"
#include "view/view.h"

#define CACHE(cache, operation, result)                                          \
	(PERF_COUNT_HW_CACHE_##cache | PERF_COUNT_HW_CACHE_OP_##operation << 8 | \
	 PERF_COUNT_HW_CACHE_RESULT_##result << 16)

static struct ws_events events;
static struct ws_error error;

static int parse(const char *list)
{
	return ws_events_parse(&events, ws_span_of(list), &error);
}

TEST(encodings_are_the_kernels)
{
	static const struct {
		const char *typed, *name;
		u32 type;
		u64 config;
	} cases[] = {
		{ "CPU-cycles", "cycles", PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES },
		{ "ref-cycles", "ref-cycles", PERF_TYPE_HARDWARE, PERF_COUNT_HW_REF_CPU_CYCLES },
		{ "branch-misses", "branch-misses", PERF_TYPE_HARDWARE,
		  PERF_COUNT_HW_BRANCH_MISSES },
		{ "cs", "context-switches", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CONTEXT_SWITCHES },
		{ "cgroup-switches", "cgroup-switches", PERF_TYPE_SOFTWARE, 11 },
		{ "l1d-miss", "L1-dcache-load-misses", PERF_TYPE_HW_CACHE, CACHE(L1D, READ, MISS) },
		{ "llc-write", "LLC-stores", PERF_TYPE_HW_CACHE, CACHE(LL, WRITE, ACCESS) },
		{ "branch-loads", "branch-loads", PERF_TYPE_HW_CACHE, CACHE(BPU, READ, ACCESS) },
		{ "node-speculative-load-misses", "node-prefetch-misses", PERF_TYPE_HW_CACHE,
		  CACHE(NODE, PREFETCH, MISS) },
		{ "r04D2", "r4d2", PERF_TYPE_RAW, 0x4d2 },
		{ "r0xffffffffffffffff", "rffffffffffffffff", PERF_TYPE_RAW, U64_MAX },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		ASSERT_EQ(0, parse(cases[i].typed));
		EXPECT_STREQ(cases[i].name, events.event[0].name);
		EXPECT_EQ(cases[i].type, events.event[0].type);
		EXPECT_EQ(cases[i].config, events.event[0].config);
	}
}

TEST(a_refusal_says_why_and_changes_nothing)
{
	static const char *const cases[][2] = {
		{ "", "missing" },
		{ "cycles,", "missing" },
		{ "cycle", "unknown event 'cycle'" },
		{ "cycles-", "unknown" },
		{ "cycles-misses", "unknown" },
		{ "none,cycles", "unknown event 'none'" },
		{ "iTLB-stores", "unknown" },
		{ "r", "unknown" },
		{ "r0x", "unknown" },
		{ "r10000000000000000", "unknown" },
		{ "cycles:u", "wsbench perf" },
		{ "cs,context-switches", "twice" },
		{ "r1,r2,r3,r4,r5,r6,r7,r8,r9", "at most 8" },
	};

	ASSERT_EQ(0, parse("instructions"));
	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		EXPECT_EQ(-EINVAL, parse(cases[i][0]));
		EXPECT_NE(NULL, strstr(error.text, cases[i][1]))
		TH_LOG("%s: %s", cases[i][0], error.text);
		EXPECT_EQ(1, events.count);
		EXPECT_STREQ("instructions", events.event[0].name);
	}
	ASSERT_EQ(0, parse("None"));
	EXPECT_EQ(0, events.count);
}

TEST(no_count_is_not_zero)
{
	EXPECT_EQ(WS_UNKNOWN, ws_scaled_reading(&(struct ws_reading){ .error = -ENOENT }));
	EXPECT_EQ(WS_UNKNOWN, ws_scaled_reading(&(struct ws_reading){}));
	EXPECT_EQ(WS_UNKNOWN, ws_scaled_reading(&(struct ws_reading){ .enabled_ns = 9 }));
	EXPECT_EQ(0, ws_scaled_reading(&(struct ws_reading){ 0, 9, 9 }));
}

TEST(a_raw_code_goes_to_the_workers_own_pmu)
{
	ws_made_up_file("arb/type", "17\n");
	ws_made_up_file("arb/cpumask", "16\n");
	ws_made_up_file("cpu_atom/type", "10\n");
	ws_made_up_file("cpu_atom/cpus", "16-23\n");
	ws_made_up_file("cpu_core/type", "8\n");
	ws_made_up_file("cpu_core/cpus", "0-7,9\n");
	EXPECT_EQ(8, ws_pmu_raw_type(".", 9));
	EXPECT_EQ(10, ws_pmu_raw_type(".", 16));
	EXPECT_EQ(PERF_TYPE_RAW, ws_pmu_raw_type(".", 8));
}

static __attribute__((no_sanitize_address)) void touch_pages(size_t pages)
{
	size_t page = sysconf(_SC_PAGESIZE);
	char *memory = mmap(NULL, pages * page, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	madvise(memory, pages * page, MADV_NOHUGEPAGE);
	for (size_t i = 0; i < pages; i++)
		WRITE_ONCE(memory[i * page], 1);
	munmap(memory, pages * page);
}

/* test-may-skip: may not count|no perf */
TEST(only_enabled_stretches_count)
{
	struct ws_reading reading;
	struct ws_pmu *pmu;

	ASSERT_EQ(0, parse("page-faults"));
	if (ws_pmu_open(&pmu, &events.event[0], WS_ANY_CPU))
		SKIP(return, "this user may not count events");
	for (int i = 0; i < 2; i++) {
		touch_pages(1000);
		ws_pmu_enable(pmu);
		touch_pages(100);
		ws_pmu_disable(pmu);
	}
	ws_pmu_read(pmu, &reading);
	ws_pmu_close(pmu);
	EXPECT_EQ(NULL, ws_reading_problem(&reading));
	EXPECT_LE(200, reading.value);
	EXPECT_GT(1000, reading.value);
}

/* The first attribute that perf prints for @name. It leaves out members that are 0. */
static bool ask_perf(const char *name, u32 *type, u64 *config)
{
	const char *command = ws_phrase("perf stat -vv -e %s true 2>&1", name);
	FILE *in = popen(command, "r"); /* NOLINT(cert-env33-c): the names are constants */
	int attributes = 0;
	char line[256];

	*type = 0;
	*config = 0;
	while (in && fgets(line, sizeof(line), in)) {
		attributes += !strcmp(line, "perf_event_attr:\n");
		if (attributes == 1 && !strncmp(line, "  type ", 7))
			*type = strtoul(line + 7, NULL, 0);
		if (attributes == 1 && !strncmp(line, "  config ", 9))
			*config = strtoull(line + 9, NULL, 0);
	}
	if (in)
		pclose(in);
	return attributes;
}

/* On a hybrid CPU, perf puts a PMU's type in the upper half of a generic event. */
static void compare(struct __test_metadata *_metadata, const char *name)
{
	u64 config;
	u32 type;

	ASSERT_EQ(0, parse(name))
	TH_LOG("%s", error.text);
	EXPECT_TRUE(ask_perf(name, &type, &config) && type == events.event[0].type &&
		    (u32)config == events.event[0].config)
	TH_LOG("%s: perf says type %u config 0x%llx", name, type, config);
}

/* clang-format off */
static const char *const names[] = {
	"cycles", "cpu-cycles", "instructions", "cache-references", "cache-misses", "branches",
	"branch-instructions", "branch-misses", "bus-cycles", "stalled-cycles-frontend",
	"idle-cycles-frontend", "stalled-cycles-backend", "idle-cycles-backend", "ref-cycles",
	"cpu-clock", "task-clock", "page-faults", "faults", "context-switches", "cs",
	"cpu-migrations", "migrations", "minor-faults", "major-faults", "alignment-faults",
	"emulation-faults", "cgroup-switches", "r412e", "r4D2", "l1d-miss", "L2-write",
	"Data-TLB-read-access", "btb",
};

/* clang-format on */

/* perf prints its encoding before it asks the kernel, so this needs no PMU. */
TEST(encodings_are_perfs)
{
	static const char *const caches[] = { "L1-dcache", "L1-icache", "LLC", "dTLB",
					      "iTLB",	   "branch",	"node" };
	static const char *const endings[] = { "loads",	       "load-misses", "stores",
					       "store-misses", "prefetches",  "prefetch-misses" };
	int known = 0;

	if (!ask_perf("task-clock", &(u32){ 0 }, &(u64){ 0 }))
		SKIP(return, "no perf");
	for (size_t i = 0; i < ARRAY_SIZE(names); i++)
		compare(_metadata, names[i]);
	for (size_t i = 0; i < ARRAY_SIZE(caches) * ARRAY_SIZE(endings); i++) {
		const char *word = ws_phrase("%s-%s", caches[i / ARRAY_SIZE(endings)],
					     endings[i % ARRAY_SIZE(endings)]);

		if (parse(word))
			continue;
		compare(_metadata, word);
		known++;
	}
	EXPECT_EQ(32, known);
}

TEST_HARNESS_MAIN
