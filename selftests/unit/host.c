// SPDX-License-Identifier: GPL-2.0
/* What the tool learns of its host: CPU quotas, the hypervisor, pauses, and a run's CPU time. */
#include <kselftest_harness.h>

#include "latest.h"
#include "made_up.h"
#include "machine/machine.h"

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

/* Short rounds, so that what a thread does between the windows would outweigh them. */
TEST(no_thread_uses_more_cpu_time_than_the_window_lasted)
{
	for (u32 workers = 1; workers <= 4; workers++) {
		WS_RUN("workload=fib:5 rounds=200 workers=%u", workers);
		EXPECT_GT(record->total.cpu_ns, 0);
		for (u32 i = 0; i < workers; i++)
			EXPECT_LE(record->rows[i].counters.cpu_ns, record->elapsed_ns);
	}
}

TEST_HARNESS_MAIN
