// SPDX-License-Identifier: GPL-2.0
/* The macros of <wsbench/fork_join.h>, in C or C++. With an argument, it misuses them. */
#include <limits.h>

#include "cases.h"

struct point {
	double x, y, z;
	char name[60];
};

typedef char label[7];

WS_TASK(struct point, blend, char, a, short, b, int, c, const long, d, float, e, double, f,
	const label, name, bool, h)
{
	struct point point = { (double)(a + b + c + d), e + f, (double)h, "" };

	snprintf(point.name, sizeof(point.name), "%s", name);
	return point;
}

WS_TASK(void, count, int *__restrict, flag)
{
	add(flag);
}

WS_TASK(void *, nothing)
{
	return NULL;
}

/* With @shared, the tasks run from their frames on another worker. */
WS_TASK(struct point, types, bool, shared)
{
	int counted = 0;

	WS_SPAWN(blend, 1, 20, 300, 4000, 0.5F, 0.25, "origin", true);
	WS_SPAWN(nothing);
	WS_SPAWN(fib, 10);
	WS_SPAWN(count, &counted);
	await(&counted, shared);
	WS_JOIN(count);
	EXPECT(counted == 1 && WS_JOIN(fib) == 55 && !WS_JOIN(nothing));
	return WS_JOIN(blend);
}

/* Spawns, calls and joins in a random order. Without @spawning, it only calls. */
WS_TASK(unsigned int, tree, unsigned int, seed, int, depth, bool, spawning)
{
	unsigned int called[3 * WS_FRAMES], unjoined = 0, sum = seed;
	int steps = depth ? (int)draw(&seed, draw(&seed, 16) ? 8 : 3 * WS_FRAMES) : 0;

	for (; steps > 0 || unjoined; steps--) {
		const unsigned int child = draw(&seed, 1 << 20), step = draw(&seed, 8);

		if (steps <= 0 || (unjoined && !step)) {
			unjoined--;
			sum = 31 * sum + (spawning ? WS_JOIN(tree) : called[unjoined]);
		} else if (step == 1) {
			sum = 31 * sum + WS_CALL(tree, child, depth - 1, spawning);
		} else if (spawning) {
			WS_SPAWN(tree, child, depth - 1, true);
			unjoined++;
		} else {
			called[unjoined++] = WS_CALL(tree, child, depth - 1, false);
		}
	}
	return sum;
}

/* A library that calls into the team need not know that it is already inside. */
WS_TASK(long, nested, struct ws_team *, team, int, depth)
{
	long inner;

	WS_SPAWN(fib, 5);
	inner = depth ? WS_RUN(team, nested, team, depth - 1) : run_fib(team, 12);
	return inner + WS_JOIN(fib);
}

WS_LOOP(visit, long long, i, long long, first, int *, visits)
{
	add(&visits[i - first]);
}

static void check_loop(struct ws_team *team, long long first, int length)
{
	static int visits[300000];

	WS_RUN(team, visit, first + 1, first + length, first, visits);
	for (int i = 0; i <= length; i++) {
		EXPECT(visits[i] == (i && i < length));
		visits[i] = 0;
	}
}

static void *call_often(void *team)
{
	for (int n = 0; n < 200; n++)
		EXPECT(WS_RUN((struct ws_team *)team, fib, n % 2 ? 1 : 13) == (n % 2 ? 1 : 233));
	return NULL;
}

static void check_results(size_t workers)
{
	struct ws_team *team = start_team(workers);
	const struct point point = WS_RUN(team, types, workers > 1);
	pthread_t callers[4];

	EXPECT(point.x == 4321 && point.y == 0.75 && point.z == 1 && !strcmp(point.name, "origin"));
	for (unsigned int seed = 0; seed < 40; seed++)
		EXPECT(WS_RUN(team, tree, seed, 4, true) == WS_RUN(team, tree, seed, 4, false));
	EXPECT(WS_RUN(team, nested, team, 99) == 100 * 5 + 144);

	for (int length = 0; length < 300000; length += 1 + length / 2)
		check_loop(team, length % 2 ? -length / 2 : LLONG_MAX - length - 1, length);

	for (int i = 0; i < 4; i++)
		EXPECT(!pthread_create(&callers[i], NULL, call_often, team));
	for (int i = 0; i < 4; i++)
		pthread_join(callers[i], NULL);
	ws_team_stop(team);
}

/* The team has one worker, so only a spawn without a frame can have run before its join. */
WS_TASK(void, flood)
{
	int ran = 0;

	for (int i = 1; i <= 10 * WS_FRAMES; i++) {
		WS_SPAWN(count, &ran);
		EXPECT(ran == (i > WS_FRAMES ? i - WS_FRAMES : 0));
	}
	for (int i = 1; i <= 10 * WS_FRAMES; i++)
		WS_JOIN(count);
	EXPECT(ran == 10 * WS_FRAMES);
}

WS_TASK(void, forget, int *, ran)
{
	for (int i = 0; i < 2 * WS_FRAMES; i++)
		WS_SPAWN(count, ran);
}

WS_LOOP(forget_each, int, i, int *, ran)
{
	WS_SPAWN(count, &ran[i]);
}

/* Every iteration needs a worker of its own. */
WS_LOOP(meet, int, i, int *, arrived, int, workers)
{
	(void)i;
	add(arrived);
	await(arrived, workers);
}

WS_TASK(void, hold, int *, stage)
{
	add(stage);
	await(stage, 2);
}

/* The only thief is busy during the last spawn, so it stays private and needs a rescue. */
WS_TASK(void, strand)
{
	int stage = 0, ran = 0;

	WS_SPAWN(hold, &stage);
	await(&stage, 1);
	WS_CALL(fib, 15);
	WS_SPAWN(count, &ran);
	add(&stage);
	await(&ran, 1);
	WS_JOIN(count);
	WS_JOIN(hold);
}

static void await_sleep(struct ws_team_worker *worker, enum ws_sleep kind)
{
	for (bool asleep = false; !asleep; sched_yield()) {
		pthread_mutex_lock(&worker->team->lock);
		asleep = worker->sleep == kind;
		pthread_mutex_unlock(&worker->team->lock);
	}
}

/* Offer a task to the @joiner once it sleeps. It may take that only while it has enough stack. */
WS_TASK(void, tempt, struct ws_team_worker *, joiner, enum ws_sleep, kind, int *, started)
{
	int ran = 0;

	add(started);
	await_sleep(joiner, kind);
	WS_SPAWN(count, &ran);
	await(&ran, kind == WS_AT_JOIN);
	await_sleep(joiner, kind);
	EXPECT(get(&ran) == (kind == WS_AT_JOIN));
	WS_JOIN(count);
}

WS_TASK(char, descend, size_t, bytes, enum ws_sleep, kind)
{
	volatile char ballast[4096];
	int started = 0;

	ballast[bytes % sizeof(ballast)] = 0;
	if (bytes) {
		WS_CALL(descend, bytes - sizeof(ballast), kind);
	} else {
		WS_SPAWN(tempt, ws_this_worker, kind, &started);
		await(&started, 1);
		WS_JOIN(tempt);
	}
	return ballast[0];
}

static int held;

static void *release_hold(void *argument)
{
	struct ws_team *team = (struct ws_team *)argument;

	await(&held, 1);
	WS_RUN(team, count, &held);
	return NULL;
}

/* Both workers are taken, so only the one at this join can run the call that ends the hold. */
WS_TASK(void, await_call)
{
	WS_SPAWN(hold, &held);
	await(&held, 1);
	WS_JOIN(hold);
}

static void check_sharing(void)
{
	struct ws_team *one = start_team(1), *two = start_team(2), *five = start_team(5);
	unsigned int seed = 1;
	pthread_t caller;
	int ran[3] = { 0 };

	WS_RUN(one, flood);
	WS_RUN(two, forget, ran);
	WS_RUN(two, forget_each, 1, 3, ran);
	EXPECT(ran[0] == 2 * WS_FRAMES && ran[1] == 1 && ran[2] == 1);
	EXPECT(!pthread_create(&caller, NULL, release_hold, two));
	WS_RUN(two, await_call);
	pthread_join(caller, NULL);
	WS_RUN(two, descend, 0, WS_AT_JOIN);
	WS_RUN(two, descend, WS_STACK_BYTES, WS_OUT_OF_STACK);
	for (int round = 0; round < 100; round++) {
		const ws_split_word until = ws_split_clock() + draw(&seed, 4 * WS_SEARCH_NS);
		int arrived = 0;

		/* Call before, while and after the workers fall asleep. */
		while (ws_split_clock() < until)
			;
		WS_RUN(five, meet, 0, 5, &arrived, 5);
		WS_RUN(two, strand);
	}
	for (int i = 0; i < 5; i++)
		await_sleep(&five->workers[i], WS_IDLE);
	ws_team_stop(one);
	ws_team_stop(two);
	ws_team_stop(five);
}

WS_TASK(void, misuse, bool, spawns)
{
	if (spawns)
		WS_SPAWN(nothing);
	WS_JOIN(fib);
}

int main(int argc, char **argv)
{
	struct ws_team *team = start_team(0);

	if (argc > 1)
		WS_RUN(team, misuse, argv[1][0] == 's');
	EXPECT(!ws_team_start((size_t)-1));
	for (size_t workers = 1; workers <= 8; workers *= 2)
		check_results(workers);
	check_sharing();
	printf("%u workers\n", team->size);
	ws_team_stop(team);
	return 0;
}
