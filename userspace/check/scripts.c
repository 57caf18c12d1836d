// SPDX-License-Identifier: GPL-2.0
/* Draws scripts and schedules at random, and builds the few that chance would never find. */
#include "check/scripts.h"

#include "base/random.h"

static void add_call(struct ws_script *script, u32 thread, enum ws_operation operation, u32 victim)
{
	if (script->count < WS_MOST_CALLS)
		script->calls[script->count++] = (struct ws_call){ thread, operation, victim };
}

/* Frequent switches find close races. Stalls find those that need one thread to lag far behind. */
static void draw_schedule(struct ws_script *script, u64 *random)
{
	static const u32 switch_odds[] = { 2, 3, 5, 10, 30 };
	struct ws_schedule *schedule = &script->schedule;
	u32 calls[WS_CHECK_THREADS] = {};

	for (u32 i = 0; i < script->count; i++)
		calls[script->calls[i].thread]++;
	*schedule = (struct ws_schedule){
		.seed = ws_random(random),
		.nr_threads = schedule->nr_threads,
		.switch_odds = switch_odds[ws_random_below(random, ARRAY_SIZE(switch_odds))],
		.weak = ws_random_below(random, 2),
	};
	for (u32 i = ws_random_below(random, WS_MOST_STALLS + 1); i; i--) {
		const u32 thread = ws_random_below(random, schedule->nr_threads);

		schedule->stalls[i - 1] = (struct ws_stall){
			.thread = thread,
			.access = 1 + ws_random_below(random, 8 * calls[thread]),
			.calls = 1 + ws_random_below(random, 2 * script->count),
		};
	}
	script->head_start = ws_random_below(random, calls[0] + 1);
	script->thieves_last = !ws_random_below(random, 4);
}

void ws_script_draw(struct ws_script *script, u32 slots, u32 most_calls, u64 *random)
{
	const u32 calls = 1 + ws_random_below(random, most_calls);
	const u32 thieves = 1 + ws_random_below(random, WS_CHECK_THREADS - 1);
	const u32 longest_burst = ws_random_below(random, 2) ? 2 : slots + 2;
	const u32 steals = ws_random_below(random, calls * 2 / 3 + 1);
	bool pushing = ws_random_below(random, 8);

	script->count = 0;
	script->schedule.nr_threads = 1 + thieves;
	for (u32 i = 0; i < steals; i++) {
		const u32 thief = 1 + ws_random_below(random, thieves);

		add_call(script, thief, ws_random_below(random, 16) ? WS_OP_STEAL : WS_OP_SIZE,
			 ws_random_below(random, 4) ? 0 : thief - 1);
	}
	for (; script->count < calls; pushing = ws_random_below(random, 4) ? !pushing : pushing) {
		for (u32 burst = 1 + ws_random_below(random, longest_burst);
		     burst && script->count < calls; burst--)
			add_call(script, 0, pushing ? WS_OP_PUSH : WS_OP_POP, 0);
	}
	draw_schedule(script, random);
}

void ws_script_shorten(struct ws_script *script, u64 *random)
{
	for (u32 drops = ws_random_below(random, 4); drops && script->count; drops--) {
		struct ws_call *call = &script->calls[ws_random_below(random, script->count--)];

		memmove(call, call + 1, (script->calls + script->count - call) * sizeof(*call));
	}
	draw_schedule(script, random);
}

void ws_script_freeze(struct ws_script *script, u32 tasks, u32 access, enum ws_operation cycle,
		      u32 turns)
{
	*script = (struct ws_script){
		.schedule = { .nr_threads = 2, .stalls = { { 1, access, U32_MAX } } },
		.turns = turns,
	};
	while (tasks--)
		add_call(script, 0, WS_OP_PUSH, 0);
	add_call(script, 0, cycle, 0);
	add_call(script, 1, WS_OP_STEAL, 0);
}

void ws_script_advance(struct ws_script *script, u32 turns)
{
	*script = (struct ws_script){ .schedule.nr_threads = 1, .turns = turns };
	add_call(script, 0, WS_OP_CYCLE_STEALS, 0);
}
