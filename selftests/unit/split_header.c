// SPDX-License-Identifier: GPL-2.0
/* <wsbench/split.h> as a program embeds it, with its own struct, atomics and heavy barrier. */
#include <kselftest_harness.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include <wsbench/split.h>

#define CAPACITY 8
#define THIEVES 3
#define TASKS 200000

/* Longer than the words that are unrolled, and not a whole number of them. */
struct task {
	unsigned int number;
	unsigned char bytes[39];
} __attribute__((packed));

struct ring {
	struct ws_split queue;
	ws_split_word slots[CAPACITY * WS_SPLIT_WORDS(sizeof(struct task))];
};

static struct ring rings[1 + THIEVES];
static unsigned int runs[TASKS];
static bool finished;

static void set_up(struct ring *ring, ws_split_word rescue_ns)
{
	memset(ring, 0xa5, sizeof(*ring));
	if (!ws_split_init(&ring->queue, ring->slots, CAPACITY, sizeof(struct task), rescue_ns))
		abort();
}

static struct task make(unsigned int number)
{
	struct task task = { number };

	memset(task.bytes, (int)number, sizeof(task.bytes));
	return task;
}

static bool push(unsigned int number)
{
	const struct task task = make(number);

	return ws_split_push(&rings->queue, &task, sizeof(task));
}

static void run(const struct task *task)
{
	const struct task whole = make(task->number);

	if (memcmp(task, &whole, sizeof(whole)) != 0)
		abort();
	__atomic_fetch_add(&runs[task->number], 1, __ATOMIC_RELAXED);
}

static void drain(struct ring *ring)
{
	struct task task;

	while (ws_split_pop(&ring->queue, &task, sizeof(task)))
		run(&task);
}

TEST(only_a_power_of_two_in_range_is_a_capacity)
{
	static const size_t refused[] = { 0, 1, 6, 2 * WS_SPLIT_MAX_CAPACITY };

	for (size_t i = 0; i < ARRAY_SIZE(refused); i++)
		EXPECT_FALSE(ws_split_init(&rings->queue, rings->slots, refused[i], 8, 0));
}

TEST(the_owner_sees_a_bounded_stack)
{
	struct task task;

	set_up(rings, 0);
	for (unsigned int i = 0; i < CAPACITY; i++)
		ASSERT_TRUE(push(i));
	EXPECT_FALSE(push(CAPACITY));
	EXPECT_EQ(CAPACITY, ws_split_length(&rings->queue));
	for (unsigned int i = CAPACITY; i--;) {
		ASSERT_TRUE(ws_split_pop(&rings->queue, &task, sizeof(task)));
		EXPECT_TRUE(task.number == i);
	}
	EXPECT_FALSE(ws_split_pop(&rings->queue, &task, sizeof(task)));
	EXPECT_EQ(0, ws_split_length(&rings->queue));
}

/* The first steal asks, and the second comes late enough to rescue the task. */
static bool steal_from_silent_owner(void)
{
	const ws_split_word wait_ns = WS_SPLIT_RESCUE_NS + rings->queue.rescue_gap_ns;
	struct task task;

	if (!push(7) || ws_split_steal(&rings->queue, &task, sizeof(task)))
		abort();
	usleep(1000 + wait_ns / 1000);
	return ws_split_steal(&rings->queue, &task, sizeof(task)) && task.number == 7;
}

TEST(a_silent_owner_loses_its_tasks_only_to_a_rescue)
{
	set_up(rings, 0);
	EXPECT_FALSE(steal_from_silent_owner());
	set_up(rings, WS_SPLIT_RESCUE_NS);
	EXPECT_TRUE(steal_from_silent_owner());
}

static unsigned int public_tasks(void)
{
	return ws_split_count(rings->queue.state);
}

static bool steals(struct ring *victim, unsigned int number)
{
	struct task task;

	return ws_split_steal(&victim->queue, &task, sizeof(task)) && task.number == number;
}

/* Rescues are off. The thief is idle at an empty queue, or comes twice to one that has a task. */
TEST(an_idle_thief_gets_each_task_at_once_until_the_next_pop)
{
	struct task task;

	for (unsigned int queued = 0; queued <= 1; queued++) {
		set_up(rings, 0);
		ASSERT_TRUE(!queued || push(0));
		ASSERT_FALSE(steals(rings, 0));
		usleep(100);
		ASSERT_FALSE(queued && steals(rings, 0));
		for (unsigned int i = queued; i < CAPACITY / 2; i++) {
			ASSERT_TRUE(push(i));
			ASSERT_TRUE(steals(rings, i - queued));
		}

		/* The thief passes the rest of its batch on. */
		set_up(&rings[1], 0);
		ASSERT_TRUE(!queued || steals(rings, CAPACITY / 2 - 1));
		for (unsigned int i = 0; i < CAPACITY / 2; i++)
			ASSERT_TRUE(push(i));
		ASSERT_TRUE(ws_split_steal_half(&rings->queue, &rings[1].queue, &task,
						sizeof(task)));
		EXPECT_EQ(1, ws_split_count(rings[1].queue.state));

		drain(rings);
		ASSERT_TRUE(push(0));
		EXPECT_FALSE(steals(rings, 0));
	}
}

TEST(a_request_gets_half_and_a_second_one_more_from_an_owner_that_pushes)
{
	struct task task;
	unsigned int pushed = 0;

	set_up(rings, 0);
	for (unsigned int expected = 4; expected <= 6; expected += 2) {
		while (ws_split_length(&rings->queue) < CAPACITY - 1)
			ASSERT_TRUE(push(pushed++));
		ASSERT_FALSE(ws_split_steal(&rings->queue, &task, sizeof(task)));
		ASSERT_TRUE(push(pushed++));
		EXPECT_EQ(expected, public_tasks());
		while (public_tasks())
			ASSERT_TRUE(ws_split_steal(&rings->queue, &task, sizeof(task)));
	}
}

/* A file that is compiled as strict C can read no other clock than timespec_get()'s. */
TEST(every_dialect_reads_the_calendar)
{
	const ws_split_word seconds = ws_split_read_clock() / 1000000000;
	struct timespec now;

	timespec_get(&now, TIME_UTC);
	EXPECT_LT(llabs(now.tv_sec - (long long)seconds), 3600);
}

TEST(rescues_go_on_after_the_clock_is_set_back)
{
	const ws_split_word in_an_hour = ws_split_read_clock() + 3600 * 1000000000ULL;
	struct task task;

	set_up(rings, WS_SPLIT_RESCUE_NS);
	ASSERT_TRUE(push(7));
	EXPECT_FALSE(ws_split_steal(&rings->queue, &task, sizeof(task)));
	rings->queue.asked = in_an_hour;
	*ws_split_last_rescue(&rings->queue) = in_an_hour;
	EXPECT_TRUE(ws_split_steal(&rings->queue, &task, sizeof(task)));
}

/* Each test is a process of its own, so no queue has been made yet. */
TEST(the_first_init_finds_the_process_registered)
{
	const bool registered = ws_split_membarrier(PRIVATE_EXPEDITED);

	set_up(rings, WS_SPLIT_RESCUE_NS);
	EXPECT_EQ(!rings->queue.fenced, registered);
}

/* The last thief takes single tasks, from each of the others in turn. */
static void *steal(void *argument)
{
	struct ring *own = argument;
	struct task task;

	for (size_t turn = 0; !__atomic_load_n(&finished, __ATOMIC_RELAXED); turn++) {
		if (own == &rings[THIEVES] ?
			    ws_split_steal(&rings[turn % THIEVES].queue, &task, sizeof(task)) :
			    ws_split_steal_half(&rings->queue, &own->queue, &task, sizeof(task)))
			run(&task);
		drain(own);
	}
	return NULL;
}

TEST(every_task_runs_once_and_whole)
{
	pthread_t thieves[THIEVES];

	for (int i = 0; i <= THIEVES; i++)
		set_up(&rings[i], WS_SPLIT_RESCUE_NS);
	for (int i = 0; i < THIEVES; i++)
		ASSERT_EQ(0, pthread_create(&thieves[i], NULL, steal, &rings[1 + i]));
	for (unsigned int number = 0; number < TASKS; number++) {
		while (!push(number))
			drain(rings);
		if (number % 10000 == 0)
			usleep(200);
	}
	drain(rings);
	__atomic_store_n(&finished, true, __ATOMIC_RELAXED);
	for (int i = 0; i < THIEVES; i++)
		pthread_join(thieves[i], NULL);
	for (unsigned int number = 0; number < TASKS; number++)
		ASSERT_EQ(1, runs[number]);
}

TEST_HARNESS_MAIN
