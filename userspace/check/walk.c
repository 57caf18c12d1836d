// SPDX-License-Identifier: GPL-2.0
/*
 * One long life of a queue: each script starts where the last one ended, and the number of tasks
 * wanders between none and many. That reaches what no new queue does, such as a second growth, a
 * shrink, a thief's ring that wraps, or a count that has drifted. Wherever a script does something
 * rare, the walk halts and tries many like it.
 */
#include "base/random.h"
#include "check/hunt.h"

#define EFFORT_OF_WALK 500000000ULL
#define EFFORT_OF_HALT 30000000ULL

/* A deed is rare until this many executions of the walk have done it. */
#define COMMON 2000

#define SCRIPT_CALLS 20
#define SCRIPTS_AT_LEVEL 32
#define MOST_TASKS 8192

static void halt(struct ws_hunt *hunt)
{
	struct ws_script rare = hunt->script;
	u32 misses = 0;

	for (const u64 end = ws_effort + EFFORT_OF_HALT;
	     ws_effort < end && misses < 200 && !ws_hunt_is_over(hunt); misses++) {
		hunt->script = rare;
		if (ws_random_below(&hunt->random, 2))
			ws_script_reschedule(&hunt->script, &hunt->random);
		else
			ws_script_draw(hunt, SCRIPT_CALLS);
		hunt->script.ending = WS_BOTH_SAMPLE;
		ws_hunt_try(hunt, false);
		if (ws_rarity.fewest < COMMON) {
			rare = hunt->script;
			misses = 0;
		}
	}
}

/* Play @hunt->script, and keep its outcome. */
static void step(struct ws_hunt *hunt)
{
	const struct ws_script script = hunt->script;
	bool rare;

	if (ws_hunt_is_over(hunt))
		return;
	ws_play(&script);
	ws_hunt_judge(hunt);
	rare = ws_rarity.fewest < COMMON;
	ws_hunt_end_play(hunt, !rare);
	if (rare && !ws_hunt_is_over(hunt)) {
		halt(hunt);
		hunt->script = script;
		if (!ws_hunt_is_over(hunt))
			ws_hunt_try(hunt, true);
	}
	hunt->position = ws_play_accepted();
}

static void draw_step(struct ws_hunt *hunt, enum ws_operation favoured, enum ws_ending ending)
{
	ws_script_draw(hunt, SCRIPT_CALLS);
	ws_script_favour(&hunt->script, favoured, &hunt->random);
	hunt->script.ending = ending;
	step(hunt);
}

/* A queue that is full, or whose thieves are quick, may never get there. */
static void walk_to(struct ws_hunt *hunt, u32 level, u64 end)
{
	const bool rising = level > hunt->pending;
	u32 steps = level + hunt->pending + SCRIPTS_AT_LEVEL;

	while (steps-- && (rising ? hunt->pending < level : hunt->pending > level) &&
	       ws_effort < end && !ws_hunt_is_over(hunt))
		draw_step(hunt, rising ? WS_OP_PUSH : WS_OP_POP, WS_TASKS_STAY);
	for (u32 i = 0; i < SCRIPTS_AT_LEVEL && ws_effort < end; i++)
		draw_step(hunt, WS_OP_SIZE, WS_TASKS_STAY);
}

void ws_hunt_walk(struct ws_hunt *hunt, const struct ws_filling *filling)
{
	const u32 most =
		min_t(u32, filling->full ? filling->tasks : 5 * max_t(u32, filling->grew_at, 64),
		      MOST_TASKS);

	if (ws_hunt_is_over(hunt))
		return;
	ws_hunt_start(hunt, 0);
	memset(ws_rarity.deeds, 0, sizeof(ws_rarity.deeds));
	for (const u64 end = ws_effort + EFFORT_OF_WALK;
	     ws_effort < end && !ws_hunt_is_over(hunt);) {
		walk_to(hunt, most, end);
		ws_coverage.walked = max_t(u32, ws_coverage.walked, hunt->pending);
		walk_to(hunt, ws_random_below(&hunt->random, most + 1), end);
		walk_to(hunt, 0, end);
		draw_step(hunt, WS_OP_SIZE, WS_OWNER_REFILLS);
	}
	ws_hunt_shorten(hunt);
}
