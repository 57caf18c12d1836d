// SPDX-License-Identifier: GPL-2.0
/* The cases on a real JVM's heap: reading its dump, and marking it beside the JVM itself. */
#include <err.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "bench.h"
#include "input/request.h"
#include "util/spawn.h"

#define WS_CLASSES "build/bench"
#define WS_LARGE_DUMP "build/bench/large.hprof"
#define WS_SMALL_DUMP "build/bench/small.hprof"
#define WS_MARKED_OBJECTS "8000000"
#define WS_JVM_TRIALS 5
#define WS_JAVA "java", "-Xms2g", "-Xmx2g", "-XX:+UseParallelGC", "-cp", WS_CLASSES

static void ws_make_dump(const char *shape, const char *objects, const char *path)
{
	unlink(path);
	if (ws_spawn((const char *[]){ WS_JAVA, "Heap", shape, objects, path, NULL },
		     ws_span_of(""), NULL))
		errx(1, "cannot make %s", path);
}

static void ws_run_analyze(const struct ws_entrant *entrant, struct ws_lap *lap)
{
	char *const argv[] = { "build/wsbench", "analyze", (char *)entrant->words, NULL };
	posix_spawn_file_actions_t actions;
	const u64 start = ws_now_ns();
	struct rusage usage;
	int status;
	pid_t child;

	posix_spawn_file_actions_init(&actions);
	posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
	if (posix_spawn(&child, argv[0], &actions, NULL, argv, environ) ||
	    wait4(child, &status, 0, &usage) != child || status)
		errx(1, "wsbench analyze %s failed", entrant->words);
	posix_spawn_file_actions_destroy(&actions);
	lap->ns = ws_now_ns() - start;
	lap->peak_bytes = 1024.0 * usage.ru_maxrss;
}

void ws_case_dump(void)
{
	struct ws_race *race = ws_race_new("wsbench analyze");
	const struct ws_entrant *small, *large;

	ws_make_dump("mixed", "2000000", WS_SMALL_DUMP);
	ws_make_dump("mixed", "20000000", WS_LARGE_DUMP);
	small = ws_race_enter(race, ws_run_analyze, "2 million objects", WS_SMALL_DUMP);
	large = ws_race_enter(race, ws_run_analyze, "20 million objects", WS_LARGE_DUMP);
	ws_race_run(race, WS_JVM_TRIALS);
	unlink(WS_SMALL_DUMP);
	unlink(WS_LARGE_DUMP);

	ws_target(ws_median_of(large, ns) / NSEC_PER_SEC, WS_AT_MOST, 6, " s",
		  "analyze, 20 million objects");
	ws_target(ws_median_of(large, peak_bytes) / (1 << 30), WS_AT_MOST, 1, " GiB",
		  "analyze, 20 million objects");
	ws_target(ws_time_ratio(large, small).median, WS_AT_LEAST, 10 / WS_TIE, "x",
		  "analyze: ten times the objects");
}

/* The words are the threads and the shape. The time is the last full collection's marking. */
static void ws_run_jvm(const struct ws_entrant *entrant, struct ws_lap *lap)
{
	static const char phase[] = "Marking Phase ";
	char *threads = ws_sprintf("-XX:ParallelGCThreads=%c", entrant->words[0]), *log;

	if (ws_spawn((const char *[]){ WS_JAVA, threads, "-XX:-UseDynamicNumberOfGCThreads",
				       "-Xlog:gc+phases", "Heap", entrant->words + 2,
				       WS_MARKED_OBJECTS, "collect", NULL },
		     ws_span_of(""), &log))
		errx(1, "the JVM failed");
	for (const char *at = log; (at = strstr(at, phase)); at++)
		lap->ns = strtod(at + strlen(phase), NULL) * NSEC_PER_MSEC;
	if (!(lap->ns > 0))
		errx(1, "the JVM logged no marking time");
	free(threads);
	free(log);
}

static void ws_race_jvm(const char *shape)
{
	static const char *const designs[] = {
		"deque=split", "deque=abp size=128k overflow=refill victim=sticky terminate=master"
	};
	const struct ws_graph_request request = { .path = WS_SMALL_DUMP };
	struct ws_race *race = ws_race_new(shape);
	struct ws_graph *graph;
	char name[64];

	ws_make_dump(shape, WS_MARKED_OBJECTS, WS_SMALL_DUMP);
	if (ws_load_graph(&graph, &request))
		exit(1);
	unlink(WS_SMALL_DUMP);
	for (u32 threads = 1; threads <= 2; threads++) {
		snprintf(name, sizeof(name), "the JVM, on %u", threads);
		ws_race_enter(race, ws_run_jvm, name, "%u %s", threads, shape);
		for (size_t i = 0; i < ARRAY_SIZE(designs); i++) {
			snprintf(name, sizeof(name), "%s, on %u", i ? "HotSpot's queue" : "split",
				 threads);
			ws_race_enter(race, ws_run_engine, name, "workload=mark workers=%u %s",
				      threads, designs[i])
				->graph = graph;
		}
	}
	ws_race_run(race, WS_JVM_TRIALS);
	for (u32 i = 0; i < race->count / 2; i++)
		printf("%s, over 2: %.2fx\n", race->entrants[i].name,
		       ws_time_ratio(&race->entrants[i], &race->entrants[race->count / 2 + i])
			       .median);
	free(graph);
}

void ws_case_jvm(void)
{
	ws_race_jvm("list");
	ws_race_jvm("tree");
	ws_race_jvm("array");
}
