// SPDX-License-Identifier: GPL-2.0
/* What the tool learns of its host: CPU quotas, the hypervisor, pauses, and a run's CPU time. */
#include <kselftest_harness.h>
#include <sys/stat.h>

#include "engine.h"
#include "machine/machine.h"
#include "machine/pause.h"
#include "machine/quota.h"

FIXTURE(host)
{
	char root[PATH_MAX];
};

FIXTURE_SETUP(host)
{
	snprintf(self->root, sizeof(self->root), "%s/XXXXXX", getenv("TMPDIR") ?: "/tmp");
	ASSERT_NE(NULL, mkdtemp(self->root));
}

FIXTURE_TEARDOWN(host)
{
}

/* Write a file below @root, and the folders that lead to it. */
static void put(const char *root, const char *name, const char *text)
{
	char path[2 * PATH_MAX];
	FILE *file;

	snprintf(path, sizeof(path), "%s/%s", root, name);
	for (char *slash = path + strlen(root); (slash = strchr(slash + 1, '/'));) {
		*slash = '\0';
		mkdir(path, 0700);
		*slash = '/';
	}
	file = fopen(path, "we");
	if (!file)
		abort();
	fputs(text, file);
	fclose(file);
}

TEST_F(host, the_tightest_quota_of_any_ancestor_binds)
{
	EXPECT_TRUE(ws_read_quota(self->root).cpus == 0);
	put(self->root, "proc/self/cgroup", "0::/pod/app\n");
	put(self->root, "sys/fs/cgroup/pod/app/cpu.max", "max 100000\n");
	EXPECT_TRUE(ws_read_quota(self->root).cpus == 0);

	put(self->root, "sys/fs/cgroup/cpu.max", "400000 100000\n");
	put(self->root, "sys/fs/cgroup/pod/cpu.max", "25000 50000\n");
	put(self->root, "sys/fs/cgroup/pod/cpu.stat", "nr_periods 9\nnr_throttled 7\n");
	EXPECT_TRUE(ws_read_quota(self->root).cpus == 0.5);
	EXPECT_EQ(7, ws_read_quota(self->root).throttles);
}

TEST_F(host, a_version_1_quota_is_found_too)
{
	put(self->root, "proc/self/cgroup", "5:cpuset:/other\n4:cpu,cpuacct:/app\n");
	put(self->root, "sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n");
	put(self->root, "sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n");
	put(self->root, "sys/fs/cgroup/cpu/other/cpu.cfs_quota_us", "1000\n");
	put(self->root, "sys/fs/cgroup/cpu/other/cpu.cfs_period_us", "100000\n");
	put(self->root, "sys/fs/cgroup/cpu/app/cpu.cfs_quota_us", "150000\n");
	put(self->root, "sys/fs/cgroup/cpu/app/cpu.cfs_period_us", "100000\n");
	EXPECT_TRUE(ws_read_quota(self->root).cpus == 1.5);
}

TEST_F(host, the_firmware_tells_a_guest_from_bare_metal)
{
	char *name;

	put(self->root, "sys/class/dmi/id/sys_vendor", "Amazon EC2\n");
	put(self->root, "sys/class/dmi/id/product_name", "c7g.metal\n");
	EXPECT_EQ(NULL, ws_firmware_hypervisor(self->root));

	put(self->root, "sys/class/dmi/id/sys_vendor", "QEMU\n");
	put(self->root, "sys/class/dmi/id/product_name", "KVM Virtual Machine\n");
	name = ws_firmware_hypervisor(self->root);
	EXPECT_STREQ("KVM", name ?: "none");
	free(name);
}

TEST(a_process_that_ran_on_was_not_paused)
{
	struct ws_pause_watch watch;

	ASSERT_EQ(0, ws_pause_watch_start(&watch));
	EXPECT_FALSE(ws_pause_watch_end(&watch));
}

/* Short rounds, so that what a thread does between the windows would outweigh them. */
TEST(no_thread_uses_more_cpu_time_than_the_window_lasted)
{
	for (u32 workers = 1; workers <= 4; workers++) {
		struct ws_record *record = ws_test_run("workload=fib:5 rounds=200 workers=%u",
						       workers);

		ASSERT_TRUE(ws_test_ok(record));
		EXPECT_GT(record->total.cpu_ns, 0);
		for (u32 i = 0; i < workers; i++)
			EXPECT_LE(record->rows[i].counters.cpu_ns, record->elapsed_ns);
		ws_record_free(record);
	}
}

TEST_HARNESS_MAIN
