// SPDX-License-Identifier: GPL-2.0
/* The tool's parts: a record's way through JSON, figures, its host and the user backend. */
#include <kselftest_harness.h>
#include <sched.h>

#include "backend/backend.h"
#include "engine.h"
#include "made_up.h"
#include "machine/machine.h"
#include "result/result.h"
#include "view/table.h"
#include "view/reports.h"

/* Every counter differs from every other, and half are too large for a double. */
static void scramble(struct ws_counters *counters, u64 *next)
{
	for (size_t i = 0; i < WS_NR_COUNTERS; i++)
		*ws_counter_at(counters, i) = ++*next + (i % 2 ? BIT_ULL(63) : 0);
}

TEST(a_record_comes_back_whole)
{
	struct ws_record *record = ws_test_run(
		"workload=stream:1k workers=3 slice_us=50 timeline=16 events=task-clock,r11");
	const struct ws_record *read;
	struct ws_result *result = ws_result_new();
	struct ws_error error;
	u64 next = 0;
	size_t size;
	char *text;
	FILE *out = open_memstream(&text, &size);

	record->groups = BIT(WS_NR_GROUPS) - 1;
	record->verdict = WS_VERDICT_FAILED; /* as the scrambled counters do not balance */
	record->flags = WS_RECORD_FENCED | WS_RECORD_THROTTLED | WS_RECORD_MOVED;
	record->graph_hash = 0xfedcba9876543211;
	record->wait = (struct ws_percentiles){ 1, 2, 3, 9, 4 };
	record->overshoot = (struct ws_percentiles){ 5, 6, 7, 10, 8 };
	record->events[0] = (struct ws_reading){ 9, 11, 10, .user_only = 1 };
	record->events[1] = (struct ws_reading){ WS_UNKNOWN, .error = -EACCES };
	scramble(&record->total, &next);
	scramble(&record->last_round, &next);
	scramble(&record->phases[0].counters, &next);
	for (u32 i = 0; i < record->nr_rows; i++) {
		scramble(&record->rows[i].counters, &next);
		memcpy(record->rows[i].events, record->events, sizeof(record->events));
	}
	for (u32 i = 0; i < 9; i++)
		ws_record_matrix(record)[i] = ++next;

	ws_result_add(result, "user", record);
	ws_result_write(result, out);
	fclose(out);
	ws_result_free(result);
	ASSERT_EQ(0, ws_result_parse(&result, text, size, &error));
	read = result->runs[0]->record;
	EXPECT_EQ(0, memcmp(&record->nr_workers, &read->nr_workers,
			    offsetof(struct ws_record, reason) -
				    offsetof(struct ws_record, nr_workers)));
	EXPECT_EQ(0, memcmp(&record->graph_hash, &read->graph_hash,
			    record->bytes - offsetof(struct ws_record, graph_hash)));
	EXPECT_STREQ("r11", read->config.events.event[1].name);
	EXPECT_STREQ(ws_reading_problem(&record->events[1]), result->runs[0]->event_problems[1]);
	ws_result_free(result);
	ws_record_free(record);
	free(text);
}

TEST(a_trace_carries_its_caveats)
{
	struct ws_record *record = ws_test_run("workload=fib:5 workers=1 timeline=16");
	struct ws_result *result = ws_result_new();
	size_t size;
	char *text;
	FILE *out = open_memstream(&text, &size);

	record->flags = WS_RECORD_EMULATED | WS_RECORD_THROTTLED;
	ws_print_timeline(out, ws_result_add(result, "user", record), record);
	fclose(out);
	EXPECT_NE(NULL, strstr(text, "\"wsbench, user backend, emulated CPU, throttled\""));
	EXPECT_NE(NULL, strstr(text, "\"throttled\":\"a cgroup"));
	ws_result_free(result);
	ws_record_free(record);
	free(text);
}

#define ODD_TEXT "\"backend\": \"\xc3\xa9\\\"}\", \"emulated\": false, "
#define VERDICT "\"config\": {}, \"verdict\": \"ok\", \"elapsed_ns\": 1e3, "
#define RUN ODD_TEXT VERDICT "\"total\": {}, \"queues\": [{\"cpu\": 0}]"

TEST(a_file_cut_anywhere_is_called_truncated)
{
	const char *text = "{\"format\": 1, \"machine\": {\"a\": null}, \"runs\": [{" RUN "}]}";
	struct ws_result *result;
	struct ws_error error;

	for (size_t size = 1; size < strlen(text); size++) {
		ASSERT_EQ(-EINVAL, ws_result_parse(&result, text, size, &error));
		EXPECT_NE(NULL, strstr(error.text, "truncated"))
		TH_LOG("%zu bytes: %s", size, error.text);
	}
	ASSERT_EQ(0, ws_result_parse(&result, text, strlen(text), &error));
	EXPECT_EQ(1000, result->runs[0]->record->elapsed_ns);
	ws_result_free(result);
}

#define EXPECT_FIGURE(expected, call)           \
	do {                                    \
		const char *figure = call;      \
		EXPECT_STREQ(expected, figure); \
	} while (0)

TEST(figures)
{
	EXPECT_FIGURE("999", ws_format_count(999));
	EXPECT_FIGURE("18,446,744,073,709,551,614", ws_format_count(U64_MAX - 1));
	EXPECT_FIGURE("n/a", ws_format_count(WS_UNKNOWN));
	EXPECT_FIGURE("0 ns", ws_format_time(0));
	EXPECT_FIGURE("0.250 ns", ws_format_time(0.25));
	EXPECT_FIGURE("1.00 ms", ws_format_time(999600));
	EXPECT_FIGURE("10.0 ms", ws_format_time(9996000));
	EXPECT_FIGURE("3600 s", ws_format_time(3600e9));
	EXPECT_FIGURE("n/a", ws_format_time(ws_real(WS_UNKNOWN)));
	EXPECT_FIGURE("1.50 MiB", ws_format_bytes(3 << 19));
	EXPECT_FIGURE("<0.01%", ws_format_share(1e-9));
	EXPECT_FIGURE("n/a", ws_format_share(ws_ratio(0, 0)));
}

TEST(topology_has_every_distance)
{
	struct ws_topology topology;

	setenv("HWLOC_SYNTHETIC", "package:2 [numa] l3:2 l2:2 core:1 pu:2", 1);
	ASSERT_EQ(0, ws_machine_topology(&topology, false));
	ASSERT_EQ(16, topology.nr_cpus);
	EXPECT_EQ(WS_SAME_CORE, ws_distance(&topology.cpus[0], &topology.cpus[1]));
	EXPECT_EQ(WS_SAME_CACHE, ws_distance(&topology.cpus[0], &topology.cpus[2]));
	EXPECT_EQ(WS_SAME_NODE, ws_distance(&topology.cpus[0], &topology.cpus[4]));
	EXPECT_EQ(WS_REMOTE, ws_distance(&topology.cpus[0], &topology.cpus[8]));
	free((void *)topology.cpus);
}

TEST(emulation_in_cpuinfo)
{
	EXPECT_TRUE(ws_cpuinfo_emulated("model\t: 1\nmodel name\t: QEMU TCG CPU version 2.5+\n"));
	EXPECT_TRUE(ws_cpuinfo_emulated("processor\t: 0\nCPU implementer\t: 0x00\n"));
	EXPECT_FALSE(ws_cpuinfo_emulated("CPU implementer\t: 0x41\n"));
	/* The name that QEMU gives to a real CPU under KVM. */
	EXPECT_FALSE(ws_cpuinfo_emulated("model name\t: QEMU Virtual CPU version 2.5+\n"));
}

TEST(the_tightest_quota_of_any_ancestor_binds)
{
	EXPECT_TRUE(ws_read_quota("/dev/null").cpus == 0);
	ws_made_up_file("proc/self/cgroup", "0::/pod/app\n");
	ws_made_up_file("sys/fs/cgroup/pod/app/cpu.max", "max 100000\n");
	EXPECT_TRUE(ws_read_quota(".").cpus == 0);

	ws_made_up_file("sys/fs/cgroup/cpu.max", "400000 100000\n");
	ws_made_up_file("sys/fs/cgroup/pod/cpu.max", "25000 50000\n");
	ws_made_up_file("sys/fs/cgroup/pod/cpu.stat", "nr_periods 9\nnr_throttled 7\n");
	EXPECT_TRUE(ws_read_quota(".").cpus == 0.5);
	EXPECT_EQ(7, ws_read_quota(".").throttles);
}

TEST(a_version_1_quota_is_found_too)
{
	ws_made_up_file("proc/self/cgroup", "5:cpuset:/other\n4:cpu,cpuacct:/app\n");
	ws_made_up_file("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n");
	ws_made_up_file("sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n");
	ws_made_up_file("sys/fs/cgroup/cpu/other/cpu.cfs_quota_us", "1000\n");
	ws_made_up_file("sys/fs/cgroup/cpu/other/cpu.cfs_period_us", "100000\n");
	ws_made_up_file("sys/fs/cgroup/cpu/app/cpu.cfs_quota_us", "150000\n");
	ws_made_up_file("sys/fs/cgroup/cpu/app/cpu.cfs_period_us", "100000\n");
	EXPECT_TRUE(ws_read_quota(".").cpus == 1.5);
}

TEST(the_firmware_tells_a_guest_from_bare_metal)
{
	char *name;

	ws_made_up_file("sys/class/dmi/id/sys_vendor", "Amazon EC2\n");
	ws_made_up_file("sys/class/dmi/id/product_name", "c7g.metal\n");
	EXPECT_EQ(NULL, ws_firmware_hypervisor("."));

	ws_made_up_file("sys/class/dmi/id/sys_vendor", "QEMU\n");
	ws_made_up_file("sys/class/dmi/id/product_name", "KVM Virtual Machine\n");
	name = ws_firmware_hypervisor(".");
	EXPECT_STREQ("KVM", name ?: "none");
	free(name);
}

TEST(a_process_that_ran_on_was_not_paused)
{
	struct ws_pause_watch watch;

	ASSERT_EQ(0, ws_pause_watch_start(&watch));
	EXPECT_FALSE(ws_pause_watch_end(&watch));
}

static void count_window(void *context, bool open)
{
	((int *)context)[open]++;
}

TEST(the_tool_keeps_off_the_workers_cpus)
{
	struct ws_backend *backend;
	struct ws_record *record;
	struct ws_config config;
	cpu_set_t before, after;
	struct ws_error error;
	int windows[2] = {};

	sched_getaffinity(0, sizeof(before), &before);
	ws_config_init(&config);
	ASSERT_EQ(0, ws_config_apply(&config, "workload=fib:5 workers=1 rounds=3", &error));
	ASSERT_EQ(0, ws_backend_open(&backend, &(struct ws_backend_request){ .name = "user" }));
	backend->window = count_window;
	backend->context = windows;
	ASSERT_EQ(0, ws_backend_arm(backend, &config));
	ASSERT_EQ(0, ws_backend_record(backend, &record));
	sched_getaffinity(0, sizeof(after), &after);
	EXPECT_EQ(CPU_COUNT(&before) == 1, !!CPU_ISSET(record->rows[0].place.cpu, &after));

	EXPECT_FALSE(ws_backend_wait(backend, NSEC_PER_MSEC));
	ASSERT_EQ(0, ws_backend_start(backend));
	EXPECT_TRUE(ws_backend_wait(backend, WS_FOREVER));
	EXPECT_LT(0, windows[true]);
	EXPECT_EQ(windows[true], windows[false]);

	ws_backend_close(backend);
	sched_getaffinity(0, sizeof(after), &after);
	EXPECT_TRUE(CPU_EQUAL(&before, &after));
	ws_record_free(record);
}

TEST_HARNESS_MAIN
