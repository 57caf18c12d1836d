// SPDX-License-Identifier: GPL-2.0
/* The threads of a script, and the ledger of the tasks that they have yet to run. */
#include "check/play.h"

#include "check/hooks.h"
#include "check/memory.h"

#define LEDGER_SIZE 256

/* A thief may have to ask, and then to rescue, before it gets a task. */
#define STEAL_TRIES 4

/* This thief steals in cycles, whose scripts leave it free, and at the end. */
#define SPARE_THIEF (WS_CHECK_THREADS - 1)

static struct {
	const struct ws_subject *subject;
	const struct ws_script *script;
	u32 slots;
	u64 origin;
	bool hidden;

	u64 kept; /* tasks made before this execution */
	u64 made;
	u32 pending;
	u32 running;  /* threads that are still at their part of the script */
	bool ran_dry; /* the owner's pop has failed, and it has pushed nothing since */
	struct {
		u64 task;   /* 0 unless it has yet to run */
		u32 stores; /* to @payload, as of its push */
	} ledger[LEDGER_SIZE];

	/* It stands for the memory behind the tasks, which the owner writes before each push. */
	u64 payload;
} play;

static void begin(enum ws_operation operation, u64 value)
{
	ws_execution_begin_call();
	ws_execution_record((struct ws_step){ WS_STEP_CALL, operation, .value = value });
}

static bool end(enum ws_operation operation, bool succeeded, u64 value)
{
	ws_hooks_flush();
	ws_execution_record((struct ws_step){ WS_STEP_RETURN, operation, .failed = !succeeded,
					      .value = value });
	return succeeded;
}

static void run_task(const u64 task[WS_CHECK_WORDS])
{
	const u32 index = task[0] % LEDGER_SIZE;

	if (!ws_is_task(task[0]) || task[1] != ~task[0] || task[0] > WS_TASK_TAG + play.made)
		ws_execution_fault(WS_FAULT_CORRUPT, task[0]);
	if (play.ledger[index].task != task[0])
		ws_execution_fault(WS_FAULT_DOUBLED, task[0]);
	if (ws_cell_stores_seen(ws_execution_identity(), &play.payload) < play.ledger[index].stores)
		ws_execution_fault(WS_FAULT_UNPUBLISHED, task[0]);
	play.ledger[index].task = 0;
	play.pending--;
}

/* A task that does not fit runs at once, as it would run from the overflow list. */
static bool push(void)
{
	u64 task[WS_CHECK_WORDS];
	u32 index;

	do {
		task[0] = WS_TASK_TAG + ++play.made;
		index = task[0] % LEDGER_SIZE;
	} while (play.ledger[index].task);
	task[1] = ~task[0];
	ws_cell_store(0, &play.payload, sizeof(play.payload), __ATOMIC_RELAXED, task[0]);
	play.ledger[index].task = task[0];
	play.ledger[index].stores = ws_cell_stores_seen(0, &play.payload);
	play.pending++;
	play.ran_dry = false;

	begin(WS_OP_PUSH, task[0]);
	if (end(WS_OP_PUSH, play.subject->push(task), 0))
		return true;
	run_task(task);
	return false;
}

static bool pop(void)
{
	const u32 thread = ws_execution_identity();
	u64 task[WS_CHECK_WORDS] = {};
	bool found;

	begin(WS_OP_POP, 0);
	found = play.subject->pop(thread, task);
	if (!end(WS_OP_POP, found, task[0])) {
		play.ran_dry |= !thread && !play.subject->pop_may_miss;
		return false;
	}
	run_task(task);
	if (!thread && play.ran_dry)
		ws_execution_fault(WS_FAULT_STRANDED, task[0]);
	return true;
}

/* The thief then runs whatever came along, because it may steal only while its queue is empty. */
static bool steal(u32 victim)
{
	u64 task[WS_CHECK_WORDS] = {};
	bool found;

	begin(WS_OP_STEAL, 0);
	found = play.subject->steal(ws_execution_identity(), victim, task);
	if (!end(WS_OP_STEAL, found, task[0]))
		return false;
	run_task(task);
	while (play.subject->built_in && pop())
		;
	return true;
}

static u64 size(void)
{
	u64 estimate;

	begin(WS_OP_SIZE, 0);
	estimate = play.subject->size();
	end(WS_OP_SIZE, true, estimate);
	return estimate;
}

static bool steal_patiently(u32 thief, bool recorded)
{
	bool found = false;

	ws_execution_act_alone(thief, recorded);
	for (u32 tries = 0; !found && tries < STEAL_TRIES; tries++)
		found = steal(0);
	ws_execution_act_alone(0, recorded);
	return found;
}

/*
 * A queue may keep its newest tasks private, so the owner pushes until a steal succeeds. If none
 * does even on a full ring, or the design has no ring, it pops instead.
 */
static void pass_task_to_thief(void)
{
	for (;;) {
		const bool pushed = push();

		if (steal_patiently(SPARE_THIEF, false))
			return;
		if (!pushed || play.subject->pop_may_miss || play.pending > 2 * play.slots)
			break;
	}
	pop();
}

static void turn(enum ws_operation cycle)
{
	u32 pushes = 0;

	if (cycle == WS_OP_CYCLE_STEALS) {
		pass_task_to_thief();
		return;
	}
	while (pop())
		pushes++;
	while (pushes--)
		push();
}

static void make_call(const struct ws_call *call)
{
	switch (call->operation) {
	case WS_OP_PUSH:
		push();
		break;
	case WS_OP_POP:
		pop();
		break;
	case WS_OP_STEAL:
		steal(call->victim);
		break;
	case WS_OP_SIZE:
		size();
		break;
	default:
		ws_execution_hand_over();
		begin(call->operation, play.script->turns);
		ws_execution_act_alone(0, false);
		for (u32 i = 0; i < play.script->turns; i++)
			turn(call->operation);
		ws_execution_act_alone(0, true);
	}
}

/* In a design whose pushes land anywhere, a task may be found only by a search, and by luck. */
static void search_everywhere(void)
{
	for (u32 tries = 0; play.pending && tries < LEDGER_SIZE; tries++) {
		ws_execution_act_alone(tries % WS_CHECK_THREADS, true);
		while (pop())
			;
		steal(0);
	}
	ws_execution_act_alone(0, true);
}

/* With every thread at rest, all that is left must come out, and nothing more. */
static void finish(void)
{
	ws_execution_synchronize();
	if (play.script->thieves_last) {
		while (play.pending && steal_patiently(SPARE_THIEF, true))
			;
		play.hidden |= play.pending;
		ws_execution_synchronize();
	}
	ws_execution_act_alone(0, true);
	while (pop())
		;
	if (play.subject->pop_may_miss)
		search_everywhere();

	for (u32 i = 0; play.pending && i < LEDGER_SIZE; i++) {
		if (play.ledger[i].task)
			ws_execution_fault(WS_FAULT_LOST, play.ledger[i].task);
	}
	if (size())
		ws_execution_fault(WS_FAULT_SIZE, 0);
}

static void play_part(u32 thread)
{
	const struct ws_script *script = play.script;
	u32 made = 0;

	for (const struct ws_call *call = script->calls; call < script->calls + script->count;
	     call++) {
		if (call->thread != thread)
			continue;
		if (!thread)
			ws_execution_hold_others(made++ < script->head_start);
		make_call(call);
	}
	if (!--play.running)
		finish();
}

static void play_init(u32 thread)
{
	begin(WS_OP_INIT, 0);
	play.subject->init(play.slots, play.origin);
}

void ws_play_init(const struct ws_subject *subject, u32 slots, u64 origin)
{
	static const struct ws_schedule unobserved = { .nr_threads = 1, .unobserved = true };

	play.subject = subject;
	play.slots = slots;
	play.origin = origin;
	play.kept = 0;
	ws_execution_run(&unobserved, play_init);
}

void ws_play(const struct ws_script *script)
{
	if (play.pending)
		memset(play.ledger, 0, sizeof(play.ledger));
	play.script = script;
	play.made = play.kept;
	play.pending = 0;
	play.ran_dry = false;
	play.running = script->schedule.nr_threads;
	ws_trace.first_task = play.made + 1;
	ws_execution_run(&script->schedule, play_part);
	ws_hooks_reset();
}

void ws_play_end(bool keep)
{
	ws_cells_end(keep);
	if (keep)
		play.kept = play.made;
}

bool ws_play_found_hidden_tasks(void)
{
	return play.hidden;
}
