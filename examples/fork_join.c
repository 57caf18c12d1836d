// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Tasks and a loop on a team of threads, in C11 or C++17: cc -pthread fork_join.c */
#include <stdio.h>

#include <wsbench/fork_join.h>

#define COUNT 36

WS_TASK(long, fib, long, n)
{
	long right;

	if (n < 2)
		return n;
	WS_SPAWN(fib, n - 1);
	right = WS_CALL(fib, n - 2);
	return WS_JOIN(fib) + right;
}

/* The iterations are very uneven, and each is parallel itself. */
WS_LOOP(tabulate, int, n, long *, table)
{
	table[n] = WS_CALL(fib, n);
}

int main(void)
{
	struct ws_team *team = ws_team_start(0);
	long table[COUNT];

	if (!team)
		return 1;
	WS_RUN(team, tabulate, 0, COUNT, table);
	printf("fib(%d) = %ld\n", COUNT - 1, table[COUNT - 1]);
	ws_team_stop(team);
	return 0;
}
