// SPDX-License-Identifier: GPL-2.0
/* What <wsbench/fork_join.h> adds in C++: lambdas and exceptions. */
#include <memory>
#include <string>
#include <vector>

#include "cases.h"

static int alive;

/* A leaked exception stays alive. */
struct failure {
	int number;

	explicit failure(int value) : number(value)
	{
		add(&alive);
	}

	failure(const failure &) = delete;

	~failure()
	{
		__atomic_fetch_sub(&alive, 1, __ATOMIC_ACQ_REL);
	}
};

template <class Function> static int thrown_by(Function function)
{
	try {
		function();
	} catch (const failure &caught) {
		return caught.number;
	}
	return -1;
}

WS_TASK(int, odd_fails, int, n, int *, started)
{
	add(started);
	if (n % 2)
		throw failure(n);
	return n;
}

/* Each exception comes at its own join, and the joins go on after it. */
WS_TASK(void, catch_each, int, spawns, bool, shared)
{
	int started = 0;

	for (int n = 0; n < spawns; n++)
		WS_SPAWN(odd_fails, n, &started);
	await(&started, shared ? spawns : 0);
	for (int n = spawns; n--;) {
		try {
			EXPECT(WS_JOIN(odd_fails) == n && n % 2 == 0);
		} catch (const failure &caught) {
			EXPECT(caught.number == n);
		}
		EXPECT(WS_CALL(fib, 7) == 13);
	}
	EXPECT(started == spawns);
}

struct progress {
	int started, ended;

	~progress()
	{
		EXPECT(get(&started) == get(&ended));
	}
};

WS_TASK(void, linger, progress *, work)
{
	add(&work->started);
	usleep(500);
	add(&work->ended);
}

/* No spawn may outlive the variable that it uses. An exception comes by a call, join or throw. */
WS_TASK(void, abandon, char, how, progress *, outer, bool, shared)
{
	progress local = {}, *work = how == 't' ? outer : &local;
	int started = 0;

	for (int i = 0; i < 3; i++)
		WS_SPAWN(linger, work);
	await(&work->started, shared);
	if (how == 't')
		throw failure(1);
	if (how == 'g') {
		WS_GUARD_LOCALS;
		throw failure(1);
	}
	if (how == 'l')
		[&] { WS_CALL(odd_fails, 1, &started); }();
	if (how == 'c')
		WS_CALL(odd_fails, 1, &started);
	WS_SPAWN(odd_fails, 1, &started);
	await(&started, shared);
	WS_JOIN(odd_fails);
	ws_team_abort("a join returned");
}

/* Every leaf throws, and the task at depth @catcher returns without its join. */
WS_TASK(long, doomed, int, depth, int, catcher, int *, leaves)
{
	if (!depth)
		return WS_CALL(odd_fails, 1, leaves);
	try {
		WS_SPAWN(doomed, depth - 1, catcher, leaves);
		const long right = WS_CALL(doomed, depth - 1, catcher, leaves);

		return WS_JOIN(doomed) + right;
	} catch (const failure &) {
		if (depth != catcher)
			throw;
		return 1;
	}
}

/* Spawns that come after a caught exception are not dropped. */
WS_TASK(void, carries_on, int *, after)
{
	int before = 0;

	WS_SPAWN(odd_fails, 1, &before);
	EXPECT(thrown_by([&] { WS_CALL(odd_fails, 1, &before); }) == 1);
	try {
		WS_JOIN(odd_fails);
	} catch (const failure &) {
		for (int i = 0; i < 10; i++)
			WS_SPAWN(odd_fails, 0, after);
	}
}

/* A lambda that calls a task has captured the place of the task around it. */
WS_TASK(void, captures, bool, shared)
{
	int met = 0;

	ws::for_each(0, 64, [&](int) { EXPECT(WS_CALL(fib, 10) == 55); });
	ws::invoke([&] { await(&met, shared), EXPECT(WS_CALL(fib, 10) == 55); },
		   [&] { add(&met), EXPECT(WS_CALL(fib, 10) == 55); });
}

static long lambda_fib(ws_team *team, int n)
{
	long left, right;

	if (n < 8)
		return run_fib(team, n);
	ws::invoke([&] { left = lambda_fib(team, n - 1); },
		   [&] { right = lambda_fib(team, n - 2); });
	return left + right;
}

/* Lambdas find their frames above those of tasks, and past the last. */
WS_TASK(long, mixed, ws_team *, team, int, depth)
{
	WS_SPAWN(fib, 5);
	const long inner = depth ? WS_CALL(mixed, team, depth - 1) : lambda_fib(team, 15);

	return inner + WS_JOIN(fib);
}

static void check_lambdas(ws_team *team, int shared)
{
	const auto in_team = [&](auto function) {
		return thrown_by([&] { ws::run(team, function); });
	};
	std::vector<int> visits(100000);
	int met = 0;

	EXPECT(*ws::run(team, [] { return std::make_unique<std::string>("moved"); }) == "moved");
	for (int depth = 0; depth < 2 * WS_FRAMES; depth += 7)
		EXPECT(WS_RUN(team, mixed, team, depth) == 5 * (depth + 1) + 610);
	ws::run(team, [&] {
		ws::for_each(0, size_t(100), [&](size_t row) {
			ws::for_each(-500, 500,
				     [&](int i) { visits[row * 1000 + size_t(i + 500)]++; });
		});
		ws::invoke([&] { await(&met, 2 * shared); }, [&] { add(&met); },
			   [&] { add(&met); });
	});
	EXPECT(visits == std::vector<int>(100000, 1) && met == 2);

	EXPECT(in_team([&] {
		       progress work = {};

		       ws::invoke([&] { await(&work.started, shared), throw failure(2); },
				  [&] { WS_RUN(team, linger, &work), throw failure(3); });
	       }) == 2);
	EXPECT(in_team([&] {
		       ws::invoke([&] { await(&met, 2 + shared); },
				  [&] { add(&met), throw failure(3); });
	       }) == 3);
	EXPECT(in_team([] {
		       ws::for_each(0, 100000,
				    [](int i) { i == 77777 ? throw failure(i) : void(); });
	       }) == 77777);
}

int main()
{
	int sum = 0;

	for (size_t workers = 1; workers <= 4; workers *= 2) {
		ws_team *team = start_team(workers);

		for (const int spawns : { 1, 2, 9, 3 * WS_FRAMES }) {
			WS_RUN(team, catch_each, spawns, false);
			WS_RUN(team, catch_each, spawns, workers > 1);
		}
		for (const char how : { 't', 'g', 'l', 'c', 'j' }) {
			progress outer = {};

			EXPECT(thrown_by([&] {
				       WS_RUN(team, abandon, how, &outer, workers > 1);
			       }) == 1);
		}
		int leaves = 0;

		EXPECT(WS_RUN(team, doomed, 12, 8, &leaves) == 16 && (workers > 1 || leaves == 16));
		leaves = 0;
		WS_RUN(team, carries_on, &leaves);
		EXPECT(leaves == 10);
		WS_RUN(team, captures, workers > 1);
		check_lambdas(team, workers > 1);
		ws_team_stop(team);
	}
	ws::for_each(1, 5, [&](int i) { sum = 10 * sum + i; });
	ws::invoke([&] { sum *= 10; }, [&] { sum += 5; });
	EXPECT(sum == 12345 && !alive);
	puts("ok");
}
