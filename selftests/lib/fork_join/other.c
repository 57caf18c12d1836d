// SPDX-License-Identifier: GPL-2.0
/* A second source file, which starts the teams and has a task of its own. */
#include "cases.h"

WS_DEFINE_TASK(long, fib, int, n)
{
	long right;

	if (n < 2)
		return n;
	WS_SPAWN(fib, n - 1);
	right = WS_CALL(fib, n - 2);
	return WS_JOIN(fib) + right;
}

struct ws_team *start_team(size_t workers)
{
	struct ws_team *team = ws_team_start(workers);

	EXPECT(team);
	return team;
}

long run_fib(struct ws_team *team, int n)
{
	return WS_RUN(team, fib, n);
}
