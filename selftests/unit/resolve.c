// SPDX-License-Identifier: GPL-2.0
/* Parameters together: dependent defaults, refused combinations, and the printed line. */
#include <kselftest_harness.h>

#include "made_up.h"
#include "queues/designs.h"
#include "workloads/graph.h"

static struct ws_config config, again;
static struct ws_error error;

/* The printed line, or the refusal. */
static const char *ws_outcome(const char *words)
{
	return ws_made_up_config(&config, words, &error) ? error.text : ws_line_of(&config);
}

static bool ws_gives(const char *words, const char *part, bool present)
{
	const char *outcome = ws_outcome(words);

	if (!!strstr(outcome, part) == present)
		return true;
	printf("# '%s' gave '%s'\n", words, outcome);
	return false;
}

TEST(the_defaults)
{
	static const char *const parts[] = {
		"deque=split size=8k pad=128 pad_scope=all overflow=shared victim=local ",
		" steal=half rescue_us=",
		" terminate=chain restraint=on cpus=0-2,5 workers=4 workload=uts:T3 work=0 ",
		" work=0 slice_us=0 pause_us=0 ",
		" rounds=1 seed=1 duration_ms=0 timeout_ms=60000 memory=1G ",
		" check=full counters=on events=none timeline=0",
	};

	for (size_t i = 0; i < ARRAY_SIZE(parts); i++)
		EXPECT_TRUE(ws_gives("", parts[i], true));
	EXPECT_EQ(WS_DEFAULT_RESCUE_US, config.rescue_us);
}

TEST(defaults_that_depend_on_others)
{
	EXPECT_TRUE(ws_gives("deque=abp", " steal=one terminate=", true));
	EXPECT_EQ(0, config.rescue_us);
	EXPECT_TRUE(ws_gives("workload=serve:9", " restraint=off ", true));
	EXPECT_TRUE(ws_gives("workload=pushpop:9 restraint=on", " restraint=on ", true));
	EXPECT_TRUE(ws_gives("terminate=master restraint=on", "restraint", false));
	EXPECT_TRUE(ws_gives("deque=lanes", "deque=lanes pad=128 pad_scope=all terminate=", true));
	EXPECT_EQ(WS_VICTIM_RANDOM, config.victim);
	EXPECT_EQ(WS_OVERFLOW_SHARED, config.overflow);
	EXPECT_TRUE(ws_gives("cpus=1,5", " cpus=1,5 workers=2 ", true));
	EXPECT_TRUE(ws_gives("cpus=1 workers=9", " cpus=1 workers=9 ", true));
	EXPECT_TRUE(ws_gives("counters=off", " check=answer counters=off ", true));
	EXPECT_TRUE(ws_gives("workload=stream:10", " producers=1 ", true));
	EXPECT_TRUE(ws_gives("workload=array:10", " chunk=50 ", true));
}

TEST(what_cannot_be_honoured_is_refused_by_name)
{
	static const char *const cases[][2] = {
		{ "deque=abp steal=half", "steal=half: deque=abp " },
		{ "deque=packets steal=half", "steal=half: deque=packets " },
		{ "deque=chase-lev rescue_us=1", "rescue_us=1: deque=chase-lev " },
		{ "deque=lanes size=8k", "size=8k: deque=lanes " },
		{ "deque=lanes victim=near", "victim=near: deque=lanes " },
		{ "deque=lanes overflow=private", "overflow=private: deque=lanes " },
		{ "deque=go overflow=refill", "overflow=refill: deque=go " },
		{ "deque=packets overflow=refill", "overflow=refill: deque=packets " },
		{ "workload=stream:10 producers=0", "producers=0: workload stream " },
		{ "workload=fib:10 producers=1", "producers=1: workload fib " },
		{ "counters=off check=full", "check=full: counters=off " },
		{ "cpus=2-5", "cpus=2-5: CPU 3 is " },
		{ "cpus=8191", "cpus=8191: CPU 8191 is " },
		{ "workload=refine:1k producers=0", "producers=0: " },
		{ "workload=refine:1k:heap=4M", "memory=1G: " },
		{ "workload=refine:1G", "memory=1G: " },
		{ "workload=dedup:1M memory=64M", "memory=64M: " },
		{ "workload=dedup:1G:length=4k", "lower N or length" },
		{ "workload=collect:64M:size=1k", "memory=1G: " },
		{ "workload=collect:1M:copy=1 workers=1 memory=100M", "memory=100M: " },
		{ "workload=collect:1k:size=60", "multiple of 8" },
		{ "workload=collect:1k:degree=15", "at least 72" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++)
		EXPECT_TRUE(ws_gives(cases[i][0], cases[i][1], true));
}

TEST(what_changes_nothing_is_accepted_and_dropped)
{
	static const char *const cases[][2] = {
		{ "deque=lanes", "steal=one" },		{ "deque=abp", "rescue_us=0" },
		{ "deque=packets", "overflow=shared" }, { "workload=fib:9", "producers=0" },
		{ "workload=fib:9", "chunk=7" },	{ "workload=fib:9", "order=breadth" },
		{ "workload=fib:9", "root=7" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		ASSERT_EQ(0, ws_made_up_config(&again, cases[i][0], &error));
		EXPECT_TRUE(ws_gives(ws_phrase("%s %s", cases[i][0], cases[i][1]), cases[i][1],
				     false));
		EXPECT_TRUE(ws_same_config(&config, &again));
	}
}

TEST(the_printed_line_gives_the_same_configuration)
{
	static const char *const others[] = {
		"",
		"counters=off events=cycles,page-faults cpus=0,5",
		"workload=stream:1k producers=3 slice_us=100",
		"workload=mark:tree:1k order=breadth chunk=0 timeline=1k",
		"workload=uts:bin:b=10:q=0.1:m=4:seed=3 seed=18446744073709551615",
	};
	const struct ws_param *deque = ws_param_find("deque");

	for (u64 design = 0; ws_param_word(deque, design); design++) {
		for (size_t i = 0; i < ARRAY_SIZE(others); i++) {
			const u32 traits = ws_designs[design]->traits;
			const char *more = others[i], *words;

			/* A workqueue refuses the others. */
			if (i && traits & WS_IS_WORKQUEUE)
				more = traits & WS_HAS_SCOPE ? "affinity_scope=cpu" :
							       "workload=serve:9";
			words = ws_phrase("deque=%s %s", ws_param_word(deque, design), more);
			ASSERT_EQ(0, ws_made_up_config(&config, words, &error));
			ASSERT_EQ(0, ws_made_up_config(&again, ws_line_of(&config), &error));
			EXPECT_TRUE(ws_same_config(&config, &again));
			ASSERT_EQ(0, ws_config_resolve(&again, &ws_made_up_machine, NULL, &error));
			EXPECT_TRUE(ws_same_config(&config, &again));
		}
	}
}

TEST(too_much_memory_is_refused_up_front)
{
	EXPECT_TRUE(ws_gives("workload=fib:9 workers=1k size=16M",
			     "memory=1G: this run needs at least 131072M (the queues ", true));
	EXPECT_TRUE(ws_gives("workload=fib:9 size=1k memory=32k", "deque=", true));
	EXPECT_TRUE(ws_gives("workload=fib:9 size=1k memory=32767", "at least 32k", true));
	EXPECT_TRUE(ws_gives("workload=collect:1M workers=1 memory=100M", "deque=", true));
	EXPECT_TRUE(ws_gives("timeline=1M memory=64M", "the timeline 96M", true));
	EXPECT_TRUE(ws_gives("workload=mark:random:4M memory=8M", "(the workload ", true));
}

TEST(a_loaded_graph_is_charged)
{
	const struct ws_graph graph = { .bytes = 1 << 30 };

	ws_config_init(&config);
	EXPECT_EQ(-EINVAL, ws_config_resolve(&config, &ws_made_up_machine, &graph, &error));
	EXPECT_NE(NULL, strstr(error.text, "the graph 1024M"));
}

TEST(workers_are_not_clamped_on_a_huge_machine)
{
	static struct ws_cpu cpus[WS_MAX_WORKERS + 1];
	const struct ws_topology huge = { .cpus = cpus, .nr_cpus = ARRAY_SIZE(cpus) };

	for (u32 i = 0; i < ARRAY_SIZE(cpus); i++)
		cpus[i].cpu = i;
	ws_config_init(&config);
	EXPECT_EQ(-EINVAL, ws_config_resolve(&config, &huge, NULL, &error));
	EXPECT_STREQ("workers=auto: one for each of 1025 CPUs is too many; must be 1 to 1024",
		     error.text);
}

TEST_HARNESS_MAIN
