// SPDX-License-Identifier: GPL-2.0
/* Draws scripts and schedules at random, and builds the few that chance would never find. */
#include "check/hunt.h"

#include "base/random.h"

/* A queue that starts with N times this many tasks is emptied after one script in N. */
#define LONG_QUEUE 32

static void add_call(struct ws_script *script, u32 thread, enum ws_operation operation, u32 victim)
{
	if (script->count < WS_MOST_CALLS)
		script->calls[script->count++] = (struct ws_call){ thread, operation, victim };
}

/* Frequent switches find close races. Stalls find those that need one thread to lag far behind. */
void ws_script_reschedule(struct ws_script *script, u64 *random)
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
	script->ending = ws_random_below(random, 4) ? WS_OWNERS_EMPTY : WS_THIEF_EMPTIES;
	if (!ws_random_below(random, 32))
		script->ending = WS_OWNER_REFILLS;
	if (ws_random_below(random, ws_ledger.pending / LONG_QUEUE + 1))
		script->ending = WS_BOTH_SAMPLE;
}

/* With two owners, a third of the owner's bursts go to thief 1, and the owner steals too. */
static void add_burst(struct ws_script *script, u32 calls, bool pushing, u64 *random)
{
	const u32 thread = script->two_owners && !ws_random_below(random, 3);

	while (calls--)
		add_call(script, thread, pushing ? WS_OP_PUSH : WS_OP_POP, 0);
	if (script->two_owners && !ws_ledger.pending && !ws_random_below(random, 8))
		add_call(script, thread, WS_OP_STEAL, !thread);
}

void ws_script_draw(struct ws_hunt *hunt, u32 most_calls)
{
	const struct ws_subject *subject = hunt->subject;
	struct ws_script *script = &hunt->script;
	u64 *random = &hunt->random;
	const u32 calls = 1 + ws_random_below(random, most_calls);
	const u32 thieves = 1 + ws_random_below(random, WS_CHECK_THREADS - 1);
	const u32 longest_burst = ws_random_below(random, 2) ? 2 : hunt->slots + 2;
	const u32 steals = ws_random_below(random, calls * 2 / 3 + 1);
	const u32 batches = subject->has_batch ? ws_random_below(random, 4) : 0;
	bool pushing = ws_random_below(random, 8);

	script->count = 0;
	script->schedule.nr_threads = 1 + thieves;
	script->two_owners = !subject->built_in && !ws_random_below(random, 8);
	for (u32 i = 0; i < steals; i++) {
		const u32 thief = 1 + ws_random_below(random, thieves);
		const bool batch = batches && ws_random_below(random, batches + 1);

		/* A thief's queue has tasks only if it has taken a batch, or is an owner too. */
		const bool from_thief = (subject->built_in || batches || script->two_owners) &&
					!ws_random_below(random, 4);

		add_call(script, thief,
			 !ws_random_below(random, 16) ? WS_OP_SIZE :
			 batch			      ? WS_OP_STEAL_BATCH :
							WS_OP_STEAL,
			 from_thief ? thief - 1 : 0);
	}
	for (; script->count < calls; pushing = ws_random_below(random, 4) ? !pushing : pushing) {
		const u32 burst = 1 + ws_random_below(random, longest_burst);

		add_burst(script, min_t(u32, burst, calls - script->count), pushing, random);
	}
	ws_script_reschedule(script, random);
}

/* A batch would take half of what a queue that is meant to fill has gained. */
void ws_script_favour(struct ws_script *script, enum ws_operation operation, u64 *random)
{
	for (struct ws_call *call = script->calls;
	     operation <= WS_OP_POP && call < script->calls + script->count; call++) {
		if (call->operation <= WS_OP_POP && ws_random_below(random, 8))
			call->operation = operation;
		if (call->operation == WS_OP_STEAL_BATCH && operation == WS_OP_PUSH)
			call->operation = WS_OP_STEAL;
	}
}

void ws_script_shorten(struct ws_script *script, u64 *random)
{
	for (u32 drops = ws_random_below(random, 4); drops && script->count; drops--) {
		struct ws_call *call = &script->calls[ws_random_below(random, script->count--)];

		memmove(call, call + 1, (script->calls + script->count - call) * sizeof(*call));
	}
	ws_script_reschedule(script, random);
}

void ws_script_freeze(struct ws_script *script, u32 tasks, enum ws_operation steal, u32 access,
		      enum ws_operation cycle, u32 turns)
{
	*script = (struct ws_script){
		.schedule = { .nr_threads = 2, .stalls = { { 1, access, U32_MAX } } },
		.turns = turns,
	};
	while (tasks--)
		add_call(script, 0, WS_OP_PUSH, 0);
	add_call(script, 0, cycle, 0);
	add_call(script, 1, steal, 0);
}

void ws_script_alone(struct ws_script *script, enum ws_operation operation, u32 turns)
{
	const bool fill = operation == WS_OP_FILL;

	*script = (struct ws_script){
		.schedule = { .nr_threads = 1, .lasting = fill },
		.turns = turns,
		.ending = fill ? WS_TASKS_STAY : WS_OWNERS_EMPTY,
	};
	add_call(script, 0, operation, 0);
}
