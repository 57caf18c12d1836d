// SPDX-License-Identifier: GPL-2.0
/*
 * Our encoding of each event against perf's own. perf prints it before it asks
 * the kernel, so this needs no PMU.
 *
 * test-may-skip: no perf
 */
#include <kselftest_harness.h>

#include "base/events.h"
#include "util/message.h"

/* The first attribute that perf prints for @name. It leaves out members that are 0. */
static bool ask_perf(const char *name, u32 *type, u64 *config)
{
	char *command = ws_sprintf("perf stat -vv -e %s true 2>&1", name);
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
	free(command);
	return attributes;
}

/* On a hybrid CPU, perf puts a PMU's type in the upper half of a generic event. */
static void compare(struct __test_metadata *_metadata, const char *name)
{
	struct ws_events events;
	struct ws_error error;
	u64 config;
	u32 type;

	ASSERT_EQ(0, ws_events_parse(&events, ws_span_of(name), &error))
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

TEST(generic_raw_and_cache_events)
{
	static const char *const caches[] = { "L1-dcache", "L1-icache", "LLC", "dTLB",
					      "iTLB",	   "branch",	"node" };
	static const char *const endings[] = { "loads",	       "load-misses", "stores",
					       "store-misses", "prefetches",  "prefetch-misses" };
	struct ws_events events;
	struct ws_error error;
	int known = 0;
	char word[32];

	if (!ask_perf("task-clock", &(u32){ 0 }, &(u64){ 0 }))
		SKIP(return, "no perf");
	for (size_t i = 0; i < ARRAY_SIZE(names); i++)
		compare(_metadata, names[i]);
	for (size_t i = 0; i < ARRAY_SIZE(caches) * ARRAY_SIZE(endings); i++) {
		snprintf(word, sizeof(word), "%s-%s", caches[i / ARRAY_SIZE(endings)],
			 endings[i % ARRAY_SIZE(endings)]);
		if (ws_events_parse(&events, ws_span_of(word), &error))
			continue;
		compare(_metadata, word);
		known++;
	}
	EXPECT_EQ(32, known);
}

TEST_HARNESS_MAIN
