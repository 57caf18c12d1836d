// SPDX-License-Identifier: GPL-2.0
/* The platform on user threads: memory, threads, signals and planned faults. */
#include <kselftest_harness.h>
#include <sched.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>

#include "faults.h"
#include "resources.h"
#include "made_up.h"

static bool ws_resident(void *memory, size_t bytes)
{
	unsigned char page;

	for (size_t at = 0; at < bytes; at += getpagesize()) {
		if (mincore((char *)memory + at, 1, &page) || !(page & 1))
			return false;
	}
	return true;
}

TEST(memory_is_aligned_resident_and_zero_each_time)
{
	static const size_t sizes[] = { 1, 300, 65535, 65536, 65537, 2 << 20, (9 << 20) + 1 };

	for (size_t i = 0; i < 2 * ARRAY_SIZE(sizes); i++) {
		size_t bytes = sizes[i / 2];
		char *memory = ws_alloc(bytes, i % 2 ? 0 : WS_ANY_NODE, NULL);

		ASSERT_NE(NULL, memory);
		EXPECT_EQ(0, (uintptr_t)memory % WS_ALIGN);
		EXPECT_EQ(bytes, ws_held_bytes());
		EXPECT_TRUE(bytes < 65536 || ws_resident(memory, bytes));
		EXPECT_TRUE(!memory[0] && !memcmp(memory, memory + 1, bytes - 1));
		memset(memory, 0xff, bytes);
		ws_free(memory, bytes);
	}
	ws_free(NULL, 8);
	EXPECT_EQ(0, ws_held_bytes());
}

TEST(memory_is_refused_when_cancelled_or_short)
{
	const u32 set = 1, clear = 0;
	const struct ws_cancel cancel = { &set, WS_FOREVER }, late = { &clear, ws_now_ns() };

	EXPECT_EQ(NULL, ws_alloc(8, WS_ANY_NODE, &cancel));
	EXPECT_EQ(NULL, ws_alloc(4 << 20, WS_ANY_NODE, &cancel));
	EXPECT_EQ(NULL, ws_alloc(4 << 20, WS_ANY_NODE, &late));
	EXPECT_EQ(NULL, ws_alloc(1ULL << 46, WS_ANY_NODE, NULL));
	EXPECT_EQ(NULL, ws_alloc(SIZE_MAX, WS_ANY_NODE, NULL));
	EXPECT_EQ(0, ws_held_bytes());
}

TEST(available_memory_is_the_least_that_anyone_can_spare)
{
	EXPECT_EQ(U64_MAX, ws_available_memory("/dev/null"));
	/* 1100M of 1600M are free, and we keep back 1/16. */
	ws_made_up_file("proc/meminfo", "MemTotal: 1638400 kB\nMemAvailable: 1126400 kB\n");
	EXPECT_EQ(1000, ws_available_memory(".") >> 20);

	ws_made_up_file("proc/self/cgroup", "0::/a/b\n");
	ws_made_up_file("sys/fs/cgroup/a/b/memory.max", "max\n");
	ws_made_up_file("sys/fs/cgroup/a/memory.max", "max\n");
	ws_made_up_file("sys/fs/cgroup/a/memory.current", "104857600\n");
	EXPECT_EQ(1000, ws_available_memory(".") >> 20);

	/* The parent allows 160M and uses 100M, 30M of it cache. */
	ws_made_up_file("sys/fs/cgroup/a/memory.max", "167772160\n");
	ws_made_up_file("sys/fs/cgroup/a/memory.stat", "inactive_file 31457280\n");
	EXPECT_EQ(80, ws_available_memory(".") >> 20);

	/* Version 1, in a container that sees only its own group. */
	ws_made_up_file("proc/self/cgroup", "4:memory:/docker/x\n");
	ws_made_up_file("sys/fs/cgroup/memory/memory.limit_in_bytes", "167772160\n");
	ws_made_up_file("sys/fs/cgroup/memory/memory.usage_in_bytes", "104857600\n");
	EXPECT_EQ(50, ws_available_memory(".") >> 20);
}

struct ws_seen {
	int id;
	cpu_set_t allowed;
	int slack_ns;
	char name[16];
	sigset_t blocked;
};

static void ws_look_around(void *arg)
{
	struct ws_seen *seen = arg;

	seen->id = gettid();
	sched_getaffinity(0, sizeof(seen->allowed), &seen->allowed);
	seen->slack_ns = prctl(PR_GET_TIMERSLACK);
	prctl(PR_GET_NAME, seen->name);
	pthread_sigmask(SIG_SETMASK, NULL, &seen->blocked);
}

TEST(a_thread_is_bound_named_and_deaf_to_signals)
{
	int cpu = sched_getcpu(), id;
	struct ws_thread *thread;
	struct ws_seen seen = {};

	ASSERT_EQ(0, ws_thread_start(&thread, ws_look_around, &seen, cpu, "wsbench/a-long-name"));
	id = ws_thread_id(thread);
	EXPECT_EQ(1, ws_held_threads());
	ws_thread_join(thread);
	EXPECT_EQ(seen.id, id);
	EXPECT_TRUE(CPU_COUNT(&seen.allowed) == 1 && CPU_ISSET(cpu, &seen.allowed));
	EXPECT_EQ(1, seen.slack_ns);
	EXPECT_STREQ("wsbench/a-long-", seen.name);
	EXPECT_TRUE(sigismember(&seen.blocked, SIGINT));

	ws_look_around(&seen);
	EXPECT_FALSE(sigismember(&seen.blocked, SIGINT));
	EXPECT_EQ(-EINVAL, ws_thread_start(&thread, ws_look_around, &seen, 100000, "absent"));
	EXPECT_EQ(0, ws_held_threads());
}

#define WS_RALLY 5000

static struct ws_signal ws_turn;

/* Take every second turn. A lost wake-up would hang both players. */
static void ws_play(void *first)
{
	for (u32 turn = !first, seen; turn < WS_RALLY; turn += 2) {
		while ((seen = ws_signal_read(&ws_turn)) != turn)
			ws_signal_wait(&ws_turn, seen, WS_FOREVER);
		ws_signal_wake(&ws_turn, WS_WAKE_ALL);
	}
}

TEST(no_wake_up_is_lost)
{
	struct ws_thread *thread;

	ws_signal_init(&ws_turn);
	ASSERT_EQ(0, ws_thread_start(&thread, ws_play, NULL, WS_ANY_CPU, "player"));
	ws_play(&ws_turn);
	ws_thread_join(thread);
	EXPECT_EQ(WS_RALLY, ws_signal_read(&ws_turn));
}

TEST(a_wait_times_out)
{
	u64 start = ws_now_ns();

	ws_signal_init(&ws_turn);
	ws_signal_wait(&ws_turn, 0, 2 * NSEC_PER_MSEC);
	EXPECT_GE(ws_now_ns() - start, 2 * NSEC_PER_MSEC);
}

TEST(a_planned_fault_strikes_once)
{
	struct ws_thread *thread;

	ws_fault_plan(WS_FAULT_ALLOC, 2);
	for (int call = 1; call <= 3; call++) {
		void *memory = ws_alloc(8, WS_ANY_NODE, NULL);

		EXPECT_EQ(call == 2, !memory);
		EXPECT_EQ(call < 2, ws_fault_pending(WS_FAULT_ALLOC));
		ws_free(memory, 8);
	}
	ws_fault_plan(WS_FAULT_THREAD, 1);
	EXPECT_EQ(-EAGAIN, ws_thread_start(&thread, ws_play, NULL, WS_ANY_CPU, "never"));
	ws_heavy_barrier_forbid(true);
	EXPECT_FALSE(ws_heavy_barrier_usable());
}

TEST_HARNESS_MAIN
