// SPDX-License-Identifier: GPL-2.0
/*
 * The parts of a hunt in which a queue's counters wrap: under a sleeping thief, and under scripts.
 */
#include "check/hunt.h"

#define EFFORT_AT_WRAP 20000000ULL
#define EFFORT_OF_FREEZES 800000000ULL

/* A thief is frozen before each of its first accesses in turn. */
#define FROZEN_ACCESSES 32

#define MOST_INDEX_BITS 32

/* At a wrap, a queue is given at most this many tasks, or this many if it is never full. */
#define TASKS_UNTIL_FULL (2 * WS_LAP_TASKS + 2)
#define TASKS_IF_NEVER_FULL 8192

/* See ws_leap_excess(). */
static u32 excess;

/* Return whether any of these steals got as far as @access. */
static bool freeze_before(struct ws_hunt *hunt, enum ws_operation steal, u32 access, u32 turns)
{
	bool reached = false;

	for (u32 i = 0; i < 4 && !ws_hunt_is_over(hunt); i++) {
		ws_script_freeze(&hunt->script, 1 + i / 2, steal, access,
				 i % 2 ? WS_OP_CYCLE_POPS : WS_OP_CYCLE_STEALS, turns);
		ws_hunt_try(hunt, false);
		reached |= ws_trace.stalled;
		if (ws_trace.stalled && !ws_trace.woken && !ws_hunt_is_over(hunt))
			ws_coverage.sleep = max_t(u32, ws_coverage.sleep, turns);
	}
	return reached;
}

/* The long sleeps are costly, so they begin at the end of a steal, where its CAS usually is. */
static void freeze_thief(struct ws_hunt *hunt, enum ws_operation steal, u64 effort)
{
	u32 accesses = 1;

	while (accesses < FROZEN_ACCESSES && freeze_before(hunt, steal, accesses + 1, 1))
		accesses++;
	for (u32 access = accesses; access > 1; access--) {
		freeze_before(hunt, steal, access, 1 << 8);

		/* Meanwhile the queue may grow several times, and free what the thief holds. */
		ws_script_freeze(&hunt->script, 2, steal, access, WS_OP_FILL, TASKS_IF_NEVER_FULL);
		if (!hunt->subject->built_in && !ws_hunt_is_over(hunt))
			ws_hunt_try(hunt, false);
	}
	for (const u64 end = ws_effort + effort; accesses > 1 && ws_effort < end;)
		freeze_before(hunt, steal, accesses--, WS_LAP_TASKS);
}

void ws_hunt_freeze(struct ws_hunt *hunt)
{
	const bool batch = hunt->subject->has_batch;

	ws_hunt_start(hunt, 0);
	freeze_thief(hunt, WS_OP_STEAL, EFFORT_OF_FREEZES / (1 + batch));
	if (batch)
		freeze_thief(hunt, WS_OP_STEAL_BATCH, EFFORT_OF_FREEZES / 2);
}

/* One end of the queue is about to wrap, and the other does so as the queue is filled. */
static void fill_across(struct ws_hunt *hunt, const struct ws_filling *filling)
{
	ws_hunt_try_alone(hunt, WS_OP_REFILL,
			  filling->full ? TASKS_UNTIL_FULL : TASKS_IF_NEVER_FULL, false);
}

/* Pass tasks through the queue up to @position. The caller ends the play. */
static void advance(struct ws_hunt *hunt, u64 position)
{
	const u32 turns = position - hunt->position - excess;

	ws_script_alone(&hunt->script, WS_OP_CYCLE_STEALS, turns);
	ws_play(&hunt->script);
	ws_hunt_judge(hunt);
	if (!hunt->position)
		excess = ws_leap_excess(turns);
	hunt->position += turns + excess;
	if (!ws_hunt_is_over(hunt))
		ws_coverage.passed = ws_play_accepted();
}

/* Go on from just before 2^16 tasks. */
static void leap_to_wraps(struct ws_hunt *hunt, const struct ws_filling *filling)
{
	bool holds;

	advance(hunt, hunt->position + WS_LAP_TASKS);
	holds = ws_leap_learn(2);
	ws_hunt_end_play(hunt, true);
	fill_across(hunt, filling);
	for (u32 bits = 17; holds && bits <= MOST_INDEX_BITS && !ws_hunt_is_over(hunt); bits++) {
		const u64 position = BIT_ULL(bits) - WS_LEAD;

		ws_leap_over((position - hunt->position) / WS_LAP_TASKS);
		hunt->position = position;
		ws_hunt_explore(hunt, EFFORT_AT_WRAP / (bits < 31 ? 16 : 1));
		if (bits >= 31)
			fill_across(hunt, filling);
		if (ws_hunt_is_over(hunt))
			break;
		advance(hunt, position + WS_LAP_TASKS);
		holds = ws_leap_holds();
		ws_hunt_end_play(hunt, true);
		if (!ws_hunt_is_over(hunt))
			ws_coverage.wrap_bits = bits;
	}
}

/* A user's queue always starts at its own origin, so tasks must really pass through it. */
void ws_hunt_wraps(struct ws_hunt *hunt, const struct ws_filling *filling)
{
	static const u32 narrow[] = { 7, 8, 15, 16 }, wide[] = { 25, 31, 32, 63, 64 };

	for (size_t i = 0; hunt->subject->built_in && i < ARRAY_SIZE(wide); i++) {
		ws_hunt_start(hunt, 2 * BIT_ULL(wide[i] - 1) - WS_LEAD);
		ws_hunt_explore(hunt, EFFORT_AT_WRAP);
		if (!ws_hunt_is_over(hunt))
			ws_coverage.wrap_bits = wide[i];
	}
	if (hunt->subject->built_in || ws_hunt_is_over(hunt))
		return;
	/* A first few tasks show how far an advance moves the indices. */
	advance(hunt, 16);
	ws_hunt_end_play(hunt, true);
	for (size_t i = 0; i < ARRAY_SIZE(narrow) && !ws_hunt_is_over(hunt); i++) {
		advance(hunt, BIT_ULL(narrow[i]) - WS_LEAD);
		ws_hunt_end_play(hunt, true);
		ws_hunt_explore(hunt, EFFORT_AT_WRAP);
		fill_across(hunt, filling);
	}
	if (!ws_hunt_is_over(hunt))
		leap_to_wraps(hunt, filling);
}
