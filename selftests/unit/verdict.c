// SPDX-License-Identifier: GPL-2.0
/* A run that goes wrong must say so: faulty queues, limits, stops and failed allocations. */
#include <kselftest_harness.h>

#include "latest.h"
#include "faults.h"

/* A test breaks one of this copy's slow paths. */
static struct ws_design ws_faulty;
static const struct ws_host ws_faulty_host = { .design = &ws_faulty };

static void __attribute__((constructor)) ws_copy_design(void)
{
	ws_faulty = ws_abp_design;
}

#define ws_run_faulty(...) ws_test_run_on(&ws_faulty_host, ws_phrase("deque=abp " __VA_ARGS__))

static bool ws_lose, ws_double;

/* A real queue, but its first refill may lose one task, double another, or both. */
static u32 ws_spoiling_fill(const struct ws_queue *queue, const u64 *tasks, u32 count)
{
	const u64 *last = tasks + (size_t)(count - 1) * queue->words;

	if (count < 3)
		return ws_abp_design.fill(queue, tasks, count);
	if (ws_double)
		ws_abp_design.fill(queue, last - queue->words, 1);
	if (!ws_lose)
		ws_abp_design.fill(queue, last, 1);
	ws_lose = false;
	ws_double = false;
	return 1;
}

static struct ws_record *ws_run_spoilt(bool lose, bool twice, const char *words)
{
	ws_faulty.fill = ws_spoiling_fill;
	ws_lose = lose;
	ws_double = twice;
	return ws_run_faulty("size=16 workers=1 workload=wide:100 %s", words);
}

TEST(a_lost_or_doubled_task_fails_the_run)
{
	EXPECT_TRUE(ws_ended(ws_run_spoilt(false, false, ""), WS_VERDICT_OK, ""));
	EXPECT_TRUE(ws_ended(ws_run_spoilt(true, false, ""), WS_VERDICT_FAILED,
			     "101 tasks were queued, but 100 ran"));
	EXPECT_TRUE(ws_ended(ws_run_spoilt(false, true, ""), WS_VERDICT_FAILED,
			     "101 tasks were queued, but 102 ran"));
}

TEST(one_of_each_balances_and_only_the_checksum_sees_it)
{
	EXPECT_TRUE(ws_ended(ws_run_spoilt(true, true, ""), WS_VERDICT_FAILED, "checksum"));
	EXPECT_TRUE(ws_ended(ws_run_spoilt(true, true, "check=answer"), WS_VERDICT_OK, ""));
}

TEST(without_counters_a_wrong_answer_fails_the_run)
{
	EXPECT_TRUE(ws_ended(ws_run_spoilt(true, false, "counters=off"), WS_VERDICT_FAILED,
			     "wrong answer: items is 99, not 100"));
}

/* It turns fib(1) into fib(2), which has the same value but takes two more tasks. */
static u32 ws_altering_fill(const struct ws_queue *queue, const u64 *tasks, u32 count)
{
	return ws_abp_design.fill(queue, &(u64){ 2 }, 1);
}

TEST(an_altered_task_changes_the_number_of_tasks)
{
	ws_faulty.fill = ws_altering_fill;
	EXPECT_TRUE(ws_ended(ws_run_faulty("workload=fib:1 check=answer"), WS_VERDICT_FAILED,
			     "3 tasks ran, but the workload has 1"));
}

static u64 ws_overstated_length(const struct ws_queue *queue)
{
	return ws_abp_design.length(queue) + 1;
}

TEST(a_task_that_lingers_after_the_end_fails_the_run)
{
	ws_faulty.length = ws_overstated_length;
	EXPECT_TRUE(ws_ended(ws_run_faulty("workload=fib:2 workers=1"), WS_VERDICT_FAILED,
			     "3 tasks were queued, but 3 ran and 1 are left"));
}

static enum ws_steal_outcome ws_steal_with_no_outcome(const struct ws_queue *victim,
						      const struct ws_queue *own,
						      struct ws_steal_result *stolen)
{
	return WS_STEAL_SUCCESS + 1;
}

TEST(a_steal_with_no_outcome_fails_the_run)
{
	ws_faulty.steal = ws_steal_with_no_outcome;
	ASSERT_TRUE(ws_ended(ws_run_faulty("workload=fib:2 workers=2"), WS_VERDICT_FAILED, ""));
	EXPECT_NE(NULL, strstr(record->reason.text, " steal attempts had 0 outcomes"));
}

static bool ws_took_extra;

/* Once, it takes two tasks and reports one. Both still run, so every total balances. */
static enum ws_steal_outcome ws_greedy_steal(const struct ws_queue *victim,
					     const struct ws_queue *own,
					     struct ws_steal_result *stolen)
{
	const enum ws_steal_outcome outcome = ws_abp_design.steal(victim, own, stolen);
	struct ws_steal_result extra;

	if (outcome == WS_STEAL_SUCCESS && !victim->index && !ws_took_extra &&
	    ws_abp_design.steal(victim, own, &extra) == WS_STEAL_SUCCESS)
		ws_took_extra = ws_abp_design.fill(own, extra.task.word, 1);
	return outcome;
}

TEST(a_steal_that_takes_more_than_it_reports_fails_the_run)
{
	ws_faulty.steal = ws_greedy_steal;
	do
		ws_latest(ws_run_faulty("workload=stall:50000 workers=2"));
	while (!ws_took_extra && ws_test_ok(record));
	EXPECT_TRUE(ws_ended(record, WS_VERDICT_FAILED, "thieves took "));
}

TEST(running_out_of_memory_aborts_and_still_balances)
{
	for (u32 i = 0; i < WS_NR_DESIGNS; i++) {
		ASSERT_TRUE(
			ws_ended(ws_test_run("workload=wide:1G work=20000 memory=3M %s deque=%s",
					     "workers=2", ws_designs[i]->name),
				 WS_VERDICT_ABORTED, "memory: "));
		EXPECT_TRUE(ws_test_balances(record));
		EXPECT_GT(record->total.left, 0);
		EXPECT_LE(record->total.peak_bytes, 3 << 20);
	}
}

/* None of these would end for hours. */
TEST(a_time_out_ends_any_run)
{
	static const char *const endless[] = {
		"workload=fib:90",
		"workload=stall:3000000000",
		"workload=fib:40 work=1G",
		"workload=pushpop:1000G",
		"workload=stream:1000G",
		"workload=fib:1 rounds=1G",
		"workload=fib:90 slice_us=1",
	};

	for (u32 i = 0; i < WS_NR_DESIGNS * ARRAY_SIZE(endless); i++) {
		ASSERT_TRUE(ws_ended(ws_test_run("%s timeout_ms=20 workers=3 deque=%s",
						 endless[i / WS_NR_DESIGNS],
						 ws_designs[i % WS_NR_DESIGNS]->name),
				     WS_VERDICT_ABORTED, "timeout: "));
		EXPECT_TRUE(ws_test_balances(record));
	}
}

TEST(set_up_times_out_too_but_waiting_armed_does_not)
{
	struct ws_error error;
	struct ws_run *run;

	ASSERT_EQ(0, ws_test_create(&run, "workload=mark:random:16M timeout_ms=1", NULL, &error));
	EXPECT_TRUE(ws_run_wait(run, 20 * NSEC_PER_SEC));
	EXPECT_TRUE(ws_ended(ws_test_finish(run), WS_VERDICT_ABORTED, "timeout: "));

	ASSERT_EQ(0, ws_test_create(&run, "workload=fib:1 timeout_ms=1000", NULL, &error));
	EXPECT_FALSE(ws_run_wait(run, 1100 * NSEC_PER_MSEC));
	EXPECT_TRUE(ws_ended(ws_test_finish(run), WS_VERDICT_OK, ""));
}

TEST(a_run_can_be_stopped_or_destroyed_in_any_state)
{
	for (u32 i = 0; i < 8 * WS_NR_DESIGNS; i++) {
		const char *words = ws_phrase("workload=fib:90 workers=3 deque=%s",
					      ws_designs[i / 8]->name);
		struct ws_error error;
		struct ws_run *run;

		ASSERT_EQ(0, ws_test_create(&run, words, NULL, &error));
		EXPECT_EQ(WS_STATE_ARMED, ws_run_state(run));
		if (i & 1)
			ws_run_start(run);
		if (i & 2)
			EXPECT_FALSE(ws_run_wait(run, 3 * NSEC_PER_MSEC));
		if (i & 4) {
			ws_run_stop(run, "first");
			ws_run_stop(run, "second");
			EXPECT_TRUE(ws_ended(ws_test_finish(run), WS_VERDICT_ABORTED, "first"));
			ws_latest(NULL);
		} else {
			ws_run_destroy(run);
		}
		EXPECT_EQ(0, ws_held_threads());
		EXPECT_EQ(0, ws_held_bytes());
	}
}

/* The run aborts, except that it can do without its reserve: a chunk for each of three threads. */
TEST(any_allocation_or_thread_may_fail)
{
	static const char words[] = "workload=refine:2k workers=2 size=4 timeline=16";

	for (int kind = WS_FAULT_ALLOC; kind <= WS_FAULT_THREAD; kind++) {
		bool reached = true;
		u32 survived = 0;

		for (u64 nth = 1; reached; nth++) {
			struct ws_error error;
			struct ws_run *run;

			ws_fault_plan(kind, nth);
			if (!ws_test_create(&run, words, NULL, &error)) {
				ws_run_start(run);
				ws_run_wait(run, WS_FOREVER);
				reached = !ws_fault_pending(kind);
				if (reached && ws_run_verdict(run, &error) == WS_VERDICT_OK)
					survived++;
				else
					EXPECT_EQ(reached ? WS_VERDICT_ABORTED : WS_VERDICT_OK,
						  ws_run_verdict(run, &error));
				ws_run_destroy(run);
			}
			EXPECT_EQ(0, ws_held_threads());
			EXPECT_EQ(0, ws_held_bytes());
		}
		EXPECT_EQ(kind == WS_FAULT_ALLOC ? 3 : 0, survived);
		ws_fault_plan(kind, 0);
	}
}

TEST_HARNESS_MAIN
