// SPDX-License-Identifier: GPL-2.0
/* The threads of a script: the calls that they make, and how the queues are emptied afterwards. */
#include "check/play.h"

#include "check/memory.h"

/* A thief may have to ask, and then to rescue, before it gets a task. */
#define STEAL_TRIES 4

/* An empty queue at rest may refuse a task, if it takes one after fewer failed pops than this. */
#define MOST_REFUSALS 8

/* This thief steals in cycles, whose scripts leave it free, and at the end. */
#define SPARE_THIEF (WS_CHECK_THREADS - 1)

/* When a queue is emptied, this many calls at each end are shown. */
#define SHOWN_CALLS 16

/* The tries at a task that may lie anywhere. */
#define SEARCHES 256

/*
 * A fill stops once the queue has grown and has this many tasks, or has allocated so many blocks.
 */
#define GROWN_TASKS (1 << 15)
#define MOST_BLOCKS (1 << 18)
#define EFFORT_OF_FILL 300000000

/* After a script, this many tasks are usually enough for a thief to get one. */
#define REFILL_TASKS 64

/* What lasts from one play to the next, unless the journal undoes it. */
static struct {
	u64 accepted;
	s64 held[WS_CHECK_THREADS];	 /* by what the calls have returned */
	bool may_hold[WS_CHECK_THREADS]; /* no pop has failed since it got a task */
} queues;

static struct {
	const struct ws_subject *subject;
	const struct ws_script *script;
	u32 slots;
	u64 origin;
	u32 capacities[WS_CHECK_MOST_SLOTS + 1]; /* for each number of slots, once it is known */

	u32 running;  /* threads that are still at their part of the script */
	bool at_rest; /* no other thread is in mid-call */
	u32 refusals;
	bool ran_dry; /* the owner's pop has failed, and it has pushed nothing since */
} play;

struct ws_filling ws_filling;

static void begin(enum ws_operation operation, u64 value)
{
	ws_execution_begin_call();
	ws_execution_record((struct ws_step){ WS_STEP_CALL, operation, .value = value });
}

static bool end(enum ws_operation operation, u64 count, u64 value)
{
	ws_hooks_flush();
	ws_execution_record((struct ws_step){ WS_STEP_RETURN, operation, .failed = !count,
					      .old = count, .value = value });
	ws_reuse_keep(count ? value : 0);
	return count;
}

/* A task that does not fit runs at once, as it would run from the overflow list. */
static bool push(void)
{
	const u32 thread = ws_execution_identity();
	u64 task[WS_CHECK_WORDS];

	ws_ledger_make(task);
	play.ran_dry = false;
	begin(WS_OP_PUSH, task[0]);
	if (!end(WS_OP_PUSH, play.subject->push(thread, task), 0)) {
		ws_ledger_run(task, WS_CHECK_WORDS);
		if (!ws_ledger.pending && play.at_rest && ++play.refusals == MOST_REFUSALS)
			ws_execution_fault(WS_FAULT_REFUSES, 0);
		return false;
	}
	play.refusals = 0;
	queues.accepted++;
	queues.held[thread]++;
	queues.may_hold[thread] = true;
	return true;
}

static bool pop(void)
{
	const u32 thread = ws_execution_identity();
	u64 task[WS_CHECK_WORDS] = {};
	bool found;

	begin(WS_OP_POP, 0);
	found = play.subject->pop(thread, task);
	if (!end(WS_OP_POP, found, task[0])) {
		play.ran_dry |= !thread && !play.subject->pop_may_miss && !play.script->two_owners;
		queues.may_hold[thread] = false;
		return false;
	}
	ws_ledger_run(task, play.subject->words);
	if (!thread && play.ran_dry)
		ws_execution_fault(WS_FAULT_STRANDED, task[0]);
	queues.held[thread]--;
	return true;
}

static void empty_own_queue(void)
{
	while (queues.may_hold[ws_execution_identity()] && pop())
		;
}

/* A thread may steal only while its own queue is empty. So it soon runs whatever came along. */
static bool steal(enum ws_operation operation, u32 victim)
{
	const u32 thread = ws_execution_identity();
	u64 task[WS_CHECK_WORDS] = {}, count;

	empty_own_queue();
	begin(operation, victim);
	count = play.subject->steal(thread, victim, operation == WS_OP_STEAL_BATCH, task);
	if (!end(operation, count, task[0]))
		return false;
	ws_ledger_run(task, play.subject->words);
	queues.held[victim] -= (s64)count;
	queues.held[thread] += (s64)count - 1;
	queues.may_hold[thread] = play.subject->built_in || operation == WS_OP_STEAL_BATCH;
	if (!play.script->two_owners)
		empty_own_queue();
	return true;
}

static u64 size(u32 thread)
{
	u64 estimate;

	begin(WS_OP_SIZE, thread);
	estimate = play.subject->size(thread);
	end(WS_OP_SIZE, true, estimate);
	return estimate;
}

static bool steal_patiently(enum ws_operation operation, bool recorded)
{
	bool found = false;

	ws_execution_act_alone(SPARE_THIEF, recorded);
	for (u32 tries = 0; !found && tries < STEAL_TRIES; tries++)
		found = steal(operation, 0);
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

		if (steal_patiently(WS_OP_STEAL, false))
			return;
		if (!pushed || play.subject->pop_may_miss || ws_ledger.pending > 2 * play.slots)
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

/* Of a long row of calls that began at step @first, show only how many there were, and the last. */
static void summarise(u32 first, enum ws_operation operation, u32 calls)
{
	ws_trace.count = first;
	if (calls)
		begin(operation, calls);
}

static void fill(u32 most)
{
	const u64 end = ws_effort + EFFORT_OF_FILL;
	const u32 first = ws_trace.count;
	u64 least_taken = U64_MAX;

	ws_filling = (struct ws_filling){};
	while (ws_filling.tasks < most && ws_heap_use.blocks < MOST_BLOCKS && ws_effort < end &&
	       !(ws_filling.grew_at && ws_filling.tasks >= GROWN_TASKS)) {
		const u64 before = ws_heap_use.taken;

		summarise(first, WS_OP_FILL, ws_filling.tasks);
		if (!push()) {
			ws_filling.full = ws_ledger.pending;
			if (ws_filling.full)
				return;
			pop();
			continue;
		}
		ws_filling.tasks++;
		if (!ws_filling.grew_at && ws_heap_use.taken - before > least_taken)
			ws_filling.grew_at = ws_filling.tasks;
		least_taken = min_t(u64, least_taken, ws_heap_use.taken - before);
	}
}

/*
 * A full queue must give a thief a task, and must have a size then, or no thief would come. Its
 * owner may wait to be asked, and answer in its next call.
 */
static enum ws_fault try_to_reveal(enum ws_operation operation)
{
	for (u32 round = 0; round < STEAL_TRIES; round++) {
		bool has_size;

		ws_execution_act_alone(SPARE_THIEF, true);
		has_size = (s32)size(0) > 0;
		if (steal_patiently(operation, true))
			return has_size ? WS_FAULT_NONE : WS_FAULT_NO_SIZE;
		if (pop())
			push();
	}
	return WS_FAULT_UNREACHABLE;
}

static void reveal(enum ws_operation operation)
{
	const enum ws_fault fault = try_to_reveal(operation);

	if (fault)
		ws_execution_fault(fault, 0);
}

/* Give an empty queue that has a history @most tasks, or more if it keeps those to itself. */
static void refill(u32 most)
{
	fill(most);
	if (!ws_filling.full && !try_to_reveal(WS_OP_STEAL))
		return;
	if (!ws_filling.full)
		fill(GROWN_TASKS);
	reveal(WS_OP_STEAL);
}

/* These run with no other thread, unless they are blocked, so they need no weak memory. */
static void make_long_call(enum ws_operation operation)
{
	ws_execution_hand_over();
	ws_cells_bypass(true);
	ws_execution_act_alone(0, true);
	if (operation == WS_OP_FILL) {
		fill(play.script->turns);
		if (ws_filling.full && play.at_rest)
			play.capacities[play.slots] = ws_filling.tasks;
	} else if (operation == WS_OP_REFILL) {
		refill(play.script->turns);
	} else if (operation == WS_OP_REVEAL) {
		reveal(play.script->turns);
	} else {
		begin(operation, play.script->turns);
		ws_execution_act_alone(0, false);
		for (u32 i = 0; i < play.script->turns; i++)
			turn(operation);
		ws_execution_act_alone(0, true);
	}
	ws_cells_bypass(false);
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
	case WS_OP_STEAL_BATCH:
		steal(call->operation, call->victim);
		break;
	case WS_OP_SIZE:
		size(call->victim);
		break;
	default:
		make_long_call(call->operation);
	}
}

/* In a design whose pushes land anywhere, a task may be found only by a search, and by luck. */
static void search_everywhere(void)
{
	for (u32 tries = 0; ws_ledger.pending && tries < SEARCHES; tries++) {
		ws_execution_act_alone(tries % WS_CHECK_THREADS, true);
		while (pop())
			;
		steal(WS_OP_STEAL, 0);
	}
}

/* An estimate may overlook a few tasks, but not most of a queue. */
static bool is_most(u32 tasks)
{
	const u32 capacity = play.capacities[play.slots];

	return capacity && tasks > 2 && tasks > capacity / 2;
}

static void let_thief_empty(void)
{
	const u32 most = play.script->ending == WS_BOTH_SAMPLE ? SHOWN_CALLS : WS_MOST_CALLS;
	bool has_size;

	ws_execution_act_alone(SPARE_THIEF, true);
	has_size = play.subject->built_in || (s32)size(0) > 0;
	for (u32 taken = 1; taken <= most && ws_ledger.pending; taken++) {
		if (!steal_patiently(WS_OP_STEAL, true)) {
			ws_coverage.hidden_tasks |= play.subject->built_in || queues.held[0] > 0;
			return;
		}
		ws_coverage.hidden_tasks |= !has_size;
		if (!has_size && is_most(taken))
			ws_execution_fault(WS_FAULT_NO_SIZE, 0);
	}
}

/* Return false if this was only a sample. */
static bool let_owner_empty(void)
{
	u32 first = 0;

	ws_execution_act_alone(0, true);
	for (u32 pops = 0;; pops++) {
		if (pops == SHOWN_CALLS && play.script->ending == WS_BOTH_SAMPLE)
			return false;
		if (pops == SHOWN_CALLS)
			first = ws_trace.count;
		if (pops > SHOWN_CALLS)
			summarise(first, WS_OP_DRAIN, pops - SHOWN_CALLS);
		if (!pop())
			return true;
	}
}

/* With every thread at rest, all that is left must come out, and nothing more. */
static void finish(void)
{
	ws_cells_bypass(true);
	play.at_rest = true;
	if (play.script->ending == WS_THIEF_EMPTIES || play.script->ending == WS_BOTH_SAMPLE)
		let_thief_empty();
	if (!let_owner_empty())
		return;
	for (u32 thread = 1; thread < WS_CHECK_THREADS; thread++) {
		ws_execution_act_alone(thread, true);
		empty_own_queue();
	}
	if (play.subject->pop_may_miss)
		search_everywhere();
	ws_execution_act_alone(0, true);
	ws_ledger_close();

	for (u32 thread = 0; thread < WS_CHECK_THREADS; thread++) {
		if (play.subject->has_batch && queues.held[thread])
			ws_execution_fault(WS_FAULT_MISCOUNTED, 0);
	}
	for (u32 thread = 0; thread < (play.script->two_owners || play.subject->has_batch ? 2 : 1);
	     thread++) {
		if (size(thread))
			ws_execution_fault(WS_FAULT_SIZE, 0);
	}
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
	if (--play.running || script->ending == WS_TASKS_STAY)
		return;
	finish();
	if (script->ending == WS_OWNER_REFILLS && !play.subject->built_in) {
		refill(REFILL_TASKS);
		finish();
	}
	ws_reuse_judge();
}

static void set_up(u32 thread)
{
	ws_execution_act_alone(WS_SET_UP_THREAD, true);
	begin(WS_OP_INIT, 0);
	play.subject->init(play.slots, play.origin);
	ws_hooks_flush();
}

static void tear_down(u32 thread)
{
	ws_execution_act_alone(WS_SET_UP_THREAD, true);
	begin(WS_OP_DESTROY, 0);
	if (play.subject->destroy)
		play.subject->destroy();
	ws_hooks_flush();
}

static void run(const struct ws_schedule *schedule, void (*body)(u32 thread), bool direct)
{
	ws_cells_bypass(direct);
	ws_reuse_reset();
	ws_rarity.execution++;
	ws_rarity.fewest = U32_MAX;
	ws_execution_run(schedule, body);
	ws_hooks_reset();
}

static const struct ws_schedule lone_thread = { .nr_threads = 1, .lasting = true };

void ws_play_init(const struct ws_subject *subject, u32 slots, u64 origin)
{
	play.subject = subject;
	play.slots = slots;
	play.origin = origin;
	memset(&queues, 0, sizeof(queues));
	ws_heap_reset();
	ws_ledger_reset();
	run(&lone_thread, set_up, true);
}

void ws_play_destroy(void)
{
	run(&lone_thread, tear_down, true);
}

void ws_play(const struct ws_script *script)
{
	ws_journal_note(&queues, sizeof(queues), false);
	play.script = script;
	play.at_rest = script->schedule.nr_threads == 1;
	play.refusals = 0;
	play.ran_dry = false;
	play.running = script->schedule.nr_threads;
	ws_trace.first_task = ws_ledger.oldest;
	run(&script->schedule, play_part, false);
}

u64 ws_play_accepted(void)
{
	return queues.accepted;
}
