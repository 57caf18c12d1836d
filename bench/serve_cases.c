// SPDX-License-Identifier: GPL-2.0
/* The case that checks that requests arrive at the rate that was asked for. */
#include <math.h>

#include "bench.h"
#include "util/real.h"
#include "view/number.h"

#define WS_PACE_RATE 100000
#define WS_PACE_REQUESTS 50000

static void ws_read_lateness(const struct ws_record *record, struct ws_lap *lap)
{
	lap->figure = ws_real(record->late.p99_ns);
}

/* The round ends with its last request, so its time gives the pace that was really kept. */
void ws_case_pace(void)
{
	const double scheduled_ns = 1e9 * WS_PACE_REQUESTS / WS_PACE_RATE;
	struct ws_race *race = ws_race_new("half a second of requests, on one worker");
	struct ws_entrant *steady = ws_race_enter(race, ws_run_engine, "100,000 a second",
						  "workload=serve:%d:rate=%d workers=1",
						  WS_PACE_REQUESTS, WS_PACE_RATE);

	steady->read = ws_read_lateness;
	ws_race_run(race, ws_bench.trials);
	printf("99%% of the requests were pushed within %s of their time.\n",
	       ws_format_time(ws_median_of(steady, figure)).text);
	ws_target(100 * fabs(ws_median_of(steady, ns) / scheduled_ns - 1), WS_AT_MOST, 1, "%",
		  "serve at 100,000 a second: the error in its pace");
}
