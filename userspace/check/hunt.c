// SPDX-License-Identifier: GPL-2.0
/* Plays scripts, and keeps the shortest that shows a fault. */
#include "check/hunt.h"

#include "base/random.h"
#include "check/finding.h"
#include "check/ledger.h"

/* In the units of ws_effort, of which a thousand million take a few seconds. */
#define EFFORT_TO_SHORTEN 150000000ULL

void ws_hunt_judge(struct ws_hunt *hunt)
{
	struct ws_finding *finding = hunt->finding;

	hunt->coverage->executions += !ws_exhausted;
	if (!ws_trace.fault || !ws_finding_offer(finding, hunt->subject))
		return;
	finding->slots = hunt->slots;
	finding->pending = hunt->pending;
	finding->position = hunt->position;
	hunt->shortest = hunt->script;
}

void ws_hunt_end_play(struct ws_hunt *hunt, bool keep)
{
	ws_play_end(keep && !ws_trace.fault);
	hunt->pending = ws_ledger_pending();
}

void ws_hunt_try(struct ws_hunt *hunt, bool keep)
{
	ws_play(&hunt->script);
	ws_hunt_judge(hunt);
	ws_hunt_end_play(hunt, keep);
}

void ws_hunt_shorten(struct ws_hunt *hunt)
{
	if (!hunt->finding->trace.fault)
		return;
	ws_execution_lose_patience();
	for (const u64 end = ws_effort + EFFORT_TO_SHORTEN; ws_effort < end && !ws_exhausted;
	     ws_effort += 10000) {
		hunt->script = hunt->shortest;
		if (ws_random_below(&hunt->random, 4))
			ws_script_shorten(&hunt->script, &hunt->random);
		else
			ws_script_draw(&hunt->script, hunt->subject, hunt->slots,
				       hunt->shortest.count + 1, &hunt->random);
		ws_hunt_try(hunt, false);
	}
}

/* Short scripts are the cheapest, and find most faults, so half of the scripts are short. */
void ws_hunt_explore(struct ws_hunt *hunt, u64 effort)
{
	const u32 longest = min_t(u32, 4 * hunt->slots + 4, WS_MOST_CALLS);

	for (const u64 end = ws_effort + effort; ws_effort < end && !ws_hunt_is_over(hunt);
	     ws_effort += 100) {
		ws_script_draw(&hunt->script, hunt->subject, hunt->slots,
			       ws_random_below(&hunt->random, 2) ? 10 : longest, &hunt->random);
		ws_hunt_try(hunt, false);
		ws_hunt_shorten(hunt);
	}
}

void ws_hunt_start(struct ws_hunt *hunt, u64 origin)
{
	if (ws_hunt_is_over(hunt))
		return;
	hunt->position = origin;
	hunt->pending = 0;
	ws_play_init(hunt->subject, hunt->slots, origin);
	ws_hunt_judge(hunt);
	ws_hunt_end_play(hunt, true);
}

void ws_hunt_try_alone(struct ws_hunt *hunt, enum ws_operation operation, u32 turns, bool keep)
{
	if (ws_hunt_is_over(hunt))
		return;
	ws_script_alone(&hunt->script, operation, turns);
	ws_hunt_try(hunt, keep);
}
