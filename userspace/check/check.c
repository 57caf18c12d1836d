// SPDX-License-Identifier: GPL-2.0
/*
 * The order of the hunt: for each size, scripts on new queues and then on one that is full or about
 * to grow; then a thief that sleeps for long; then the points where counters wrap.
 */
#include "check/check.h"

#include "base/random.h"
#include "check/finding.h"
#include "check/heap.h"
#include "check/hooks.h"
#include "check/leap.h"
#include "check/ledger.h"
#include "check/load.h"
#include "check/memory.h"
#include "check/reuse.h"
#include "check/scripts.h"

/* Budgets, in the units of ws_effort. A thousand million take a few seconds. */
#define EFFORT_ON_NEW_QUEUE 250000000ULL
#define EFFORT_AT_BRIM 200000000ULL
#define EFFORT_AT_WRAP 20000000ULL
#define EFFORT_TO_SHORTEN 150000000ULL
#define EFFORT_OF_FREEZES 800000000ULL

/* Scripts at a wrap, or where a queue grows, start this many tasks before it. */
#define LEAD 2

/* A thief is frozen before each of its first accesses in turn. */
#define FROZEN_ACCESSES 32

#define MOST_INDEX_BITS 32

struct hunt {
	const struct ws_subject *subject;
	struct ws_coverage *coverage;
	struct ws_finding *finding;
	struct ws_script script;
	struct ws_script shortest;
	u64 random;
	u32 slots;
	u32 excess;   /* see ws_leap_excess() */
	u32 pending;  /* tasks in the queue */
	u64 position; /* tasks that have passed through it */
};

static bool is_over(const struct hunt *hunt)
{
	return hunt->finding->trace.fault || ws_exhausted;
}

/* Call this after each execution, before it is ended. */
static void judge(struct hunt *hunt)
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

static void end_play(struct hunt *hunt, bool keep)
{
	ws_play_end(keep);
	hunt->pending = ws_ledger_pending();
}

static void try_script(struct hunt *hunt, bool keep)
{
	ws_play(&hunt->script);
	judge(hunt);
	end_play(hunt, keep);
}

static void shorten(struct hunt *hunt)
{
	ws_execution_lose_patience();
	for (const u64 end = ws_effort + EFFORT_TO_SHORTEN; ws_effort < end && !ws_exhausted;
	     ws_effort += 10000) {
		hunt->script = hunt->shortest;
		if (ws_random_below(&hunt->random, 4))
			ws_script_shorten(&hunt->script, &hunt->random);
		else
			ws_script_draw(&hunt->script, hunt->subject, hunt->slots,
				       hunt->shortest.count + 1, &hunt->random);
		try_script(hunt, false);
	}
}

/* Short scripts are the cheapest, and find most faults, so half of the scripts are short. */
static void explore(struct hunt *hunt, u64 effort)
{
	const u32 longest = min_t(u32, 4 * hunt->slots + 4, WS_MOST_CALLS);

	for (const u64 end = ws_effort + effort; ws_effort < end && !is_over(hunt);
	     ws_effort += 100) {
		ws_script_draw(&hunt->script, hunt->subject, hunt->slots,
			       ws_random_below(&hunt->random, 2) ? 10 : longest, &hunt->random);
		try_script(hunt, false);
		if (hunt->finding->trace.fault)
			shorten(hunt);
	}
}

static void start(struct hunt *hunt, u64 origin)
{
	if (is_over(hunt))
		return;
	hunt->position = origin;
	hunt->pending = 0;
	ws_play_init(hunt->subject, hunt->slots, origin);
	judge(hunt);
	end_play(hunt, true);
}

static void play_alone(struct hunt *hunt, enum ws_operation operation, u32 turns, bool keep)
{
	if (is_over(hunt))
		return;
	ws_script_alone(&hunt->script, operation, turns);
	try_script(hunt, keep);
}

/* Scripts on a new queue reach this many tasks by themselves. */
static bool is_far(const struct hunt *hunt, u32 tasks)
{
	return tasks > hunt->slots + LEAD;
}

static bool is_same(const struct ws_filling *first, const struct ws_filling *second)
{
	return first->tasks == second->tasks && first->grew_at == second->grew_at;
}

/*
 * Fill the queue as far as it goes, and play scripts at its brim and where it first grows. Return
 * false if it was just as it was with the size before, which it therefore ignores.
 */
static bool visit_brim(struct hunt *hunt, struct ws_covered_size *size)
{
	const bool built_in = hunt->subject->built_in;
	struct ws_filling filling;
	bool same;

	play_alone(hunt, WS_OP_FILL, built_in ? 4 * hunt->slots : WS_MOST_TASKS, true);
	filling = ws_filling;
	same = size > hunt->coverage->sizes && is_same(&filling, &size[-1].filling);
	if (!built_in && hunt->subject->has_batch)
		play_alone(hunt, WS_OP_REVEAL, WS_OP_STEAL_BATCH, false);
	if (!same && filling.full && is_far(hunt, filling.tasks))
		explore(hunt, EFFORT_AT_BRIM);
	play_alone(hunt, built_in ? WS_OP_POP : WS_OP_REVEAL, WS_OP_STEAL, true);
	if (!is_over(hunt)) {
		ws_play_destroy();
		judge(hunt);
		end_play(hunt, true);
	}
	if (!same && is_far(hunt, filling.grew_at)) {
		start(hunt, 0);
		play_alone(hunt, WS_OP_FILL, filling.grew_at - 1 - LEAD, true);
		explore(hunt, EFFORT_AT_BRIM);
	}
	if (!is_over(hunt))
		size->filling = filling;
	return !same;
}

/* Return whether any of these steals got as far as @access. */
static bool freeze_before(struct hunt *hunt, enum ws_operation steal, u32 access, u32 turns)
{
	bool reached = false;

	for (u32 i = 0; i < 4 && !is_over(hunt); i++) {
		ws_script_freeze(&hunt->script, 1 + i / 2, steal, access,
				 i % 2 ? WS_OP_CYCLE_POPS : WS_OP_CYCLE_STEALS, turns);
		try_script(hunt, false);
		reached |= ws_execution_stalled();
		if (ws_execution_slept() && !is_over(hunt))
			hunt->coverage->sleep = max_t(u32, hunt->coverage->sleep, turns);
	}
	return reached;
}

/* The long sleeps are costly, so they begin at the end of a steal, where its CAS usually is. */
static void freeze_thief(struct hunt *hunt, enum ws_operation steal, u64 effort)
{
	u32 accesses = 1;

	while (accesses < FROZEN_ACCESSES && freeze_before(hunt, steal, accesses + 1, 1))
		accesses++;
	for (u32 access = accesses; access > 1; access--)
		freeze_before(hunt, steal, access, 1 << 8);
	for (const u64 end = ws_effort + effort; accesses > 1 && ws_effort < end;)
		freeze_before(hunt, steal, accesses--, WS_LAP_TASKS);
}

/* Pass tasks through the queue up to @position. The caller ends the play. */
static void advance(struct hunt *hunt, u64 position)
{
	const u32 turns = position - hunt->position - hunt->excess;

	ws_script_alone(&hunt->script, WS_OP_CYCLE_STEALS, turns);
	ws_play(&hunt->script);
	judge(hunt);
	if (!hunt->position)
		hunt->excess = ws_leap_excess(turns);
	hunt->position += turns + hunt->excess;
	if (!is_over(hunt))
		hunt->coverage->passed = ws_play_accepted();
}

/* Go on from just before 2^16 tasks. */
static void leap_to_wraps(struct hunt *hunt)
{
	static struct ws_leap leap;
	bool holds;

	advance(hunt, hunt->position + WS_LAP_TASKS);
	holds = ws_leap_learn(&leap, 2);
	end_play(hunt, true);
	for (u32 bits = 17; holds && bits <= MOST_INDEX_BITS && !is_over(hunt); bits++) {
		const u64 position = BIT_ULL(bits) - LEAD;

		ws_leap_over(&leap, (position - hunt->position) / WS_LAP_TASKS);
		hunt->position = position;
		explore(hunt, EFFORT_AT_WRAP / (bits < 31 ? 16 : 1));
		if (is_over(hunt))
			break;
		advance(hunt, position + WS_LAP_TASKS);
		holds = ws_leap_holds(&leap);
		end_play(hunt, true);
		if (!is_over(hunt))
			hunt->coverage->wrap_bits = bits;
	}
}

/* A user's queue always starts at its own origin, so tasks must really pass through it. */
static void visit_wraps(struct hunt *hunt)
{
	static const u32 narrow[] = { 7, 8, 15, 16 }, wide[] = { 25, 31, 32, 63, 64 };

	for (size_t i = 0; hunt->subject->built_in && i < ARRAY_SIZE(wide); i++) {
		start(hunt, 2 * BIT_ULL(wide[i] - 1) - LEAD);
		explore(hunt, EFFORT_AT_WRAP);
		if (!is_over(hunt))
			hunt->coverage->wrap_bits = wide[i];
	}
	if (hunt->subject->built_in || is_over(hunt))
		return;
	/* A first few tasks show how far an advance moves the indices. */
	advance(hunt, 16);
	end_play(hunt, true);
	for (size_t i = 0; i < ARRAY_SIZE(narrow) && !is_over(hunt); i++) {
		advance(hunt, BIT_ULL(narrow[i]) - LEAD);
		end_play(hunt, true);
		explore(hunt, EFFORT_AT_WRAP);
	}
	if (!is_over(hunt))
		leap_to_wraps(hunt);
}

static void hunt_faults(struct hunt *hunt, const u32 *sizes, u32 nr_sizes)
{
	struct ws_coverage *coverage = hunt->coverage;
	const bool batch = hunt->subject->has_batch;
	bool size_matters = true;

	for (u32 i = 0; i < nr_sizes && size_matters && !is_over(hunt); i++) {
		hunt->slots = sizes[i];
		coverage->sizes[coverage->nr_sizes++].slots = sizes[i];
		start(hunt, 0);
		explore(hunt, EFFORT_ON_NEW_QUEUE * (i ? 1 : 2));
		size_matters = visit_brim(hunt, &coverage->sizes[i]);
	}
	hunt->slots = sizes[0];
	start(hunt, 0);
	freeze_thief(hunt, WS_OP_STEAL, EFFORT_OF_FREEZES / (1 + batch));
	if (batch)
		freeze_thief(hunt, WS_OP_STEAL_BATCH, EFFORT_OF_FREEZES / 2);
	visit_wraps(hunt);
}

int ws_check_queue(const struct ws_check_request *request, struct ws_check_report *report)
{
	static const u32 usual_sizes[WS_CHECK_SIZES] = { 4, 8, 32 };
	const u64 deadline_ns = ws_now_ns() + WS_CHECK_SECONDS * NSEC_PER_SEC;
	struct ws_coverage *coverage = &report->coverage;
	struct hunt hunt = { NULL, coverage, &report->finding, .random = ws_mix(request->seed) };
	const int status = ws_load_subject(request->design, &hunt.subject);

	if (status)
		return status;
	*coverage = (struct ws_coverage){};
	report->finding.trace.fault = WS_FAULT_NONE;
	report->subject = hunt.subject;
	report->cplusplus_20 = ws_only_updates_continue;

	if (ws_execution_open(deadline_ns))
		ws_need(NULL);
	ws_observer = &ws_check_observer;
	ws_allocator = &ws_check_allocator;
	if (request->slots)
		hunt_faults(&hunt, &request->slots, 1);
	else
		hunt_faults(&hunt, usual_sizes, WS_CHECK_SIZES);
	ws_observer = NULL;
	ws_execution_close();

	coverage->stale_loads = ws_stale_loads;
	coverage->cut_short = ws_exhausted;
	coverage->hidden_tasks = ws_play_found_hidden_tasks();
	coverage->dependent_write = ws_dependent_write;
	if (!report->finding.trace.fault && !coverage->sizes[0].filling.tasks)
		return ws_complain(WS_EXIT_UNABLE,
				   "no verdict: the queue was not even filled once in %d s; %s",
				   WS_CHECK_SECONDS,
				   "shorten any back-off, or make its arrays smaller");
	return WS_EXIT_OK;
}
