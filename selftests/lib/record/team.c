// SPDX-License-Identifier: GPL-2.0
/* A program on fork_join.h, in C or C++, with a known work and span. */
#include <wsbench/fork_join.h>

#include "units.h"

WS_TASK(long, piece, long, units)
{
	work(units);
	return units;
}

WS_TASK(long, pair, long, units)
{
	WS_SPAWN(piece, 4 * units);
	WS_SPAWN(piece, units);
	const long newer = WS_JOIN(piece) + WS_CALL(piece, 0);

	work(2 * units);
	return newer + WS_JOIN(piece);
}

WS_LOOP(each, int, i, long, units)
{
	work(units);
}

WS_LOOP(rows, int, i, int, columns)
{
	WS_CALL(each, 0, columns, 1);
}

#ifdef __cplusplus
using namespace ws;

static void halves(void)
{
	invoke([] { work(1); }, [] { work(2); });
}
#endif

int main(void)
{
	struct ws_team *team = ws_team_start(8);

	printf("%ld\n", WS_RUN(team, pair, 1));
	work(1);
	WS_RUN(team, each, 0, 640, 1);
	WS_RUN(team, rows, 0, 4, 5);
#ifdef __cplusplus
	run(team, halves);
#endif
	ws_team_stop(team);
	return 0;
}
