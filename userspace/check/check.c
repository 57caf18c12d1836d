// SPDX-License-Identifier: GPL-2.0
/* The order of the hunt: scripts on a new queue first, and then the points where fields wrap. */
#include "check/check.h"

#include <stdlib.h>

#include "base/random.h"
#include "check/leap.h"
#include "check/scripts.h"
#include "custom/compile.h"

/* Budgets, in the units of ws_effort. A thousand million take a few seconds. */
#define EFFORT_ON_NEW_QUEUE 250000000ULL
#define EFFORT_AT_WRAP 20000000ULL
#define EFFORT_TO_SHORTEN 150000000ULL
#define EFFORT_OF_FREEZES 800000000ULL

/* Scripts at a wrap start this many tasks before it. */
#define LEAD 2

/* A thief is frozen before each of its first accesses in turn. */
#define FROZEN_ACCESSES 32

#define MOST_INDEX_BITS 32

struct hunt {
	const struct ws_subject *subject;
	struct ws_check_report *report;
	struct ws_script script;
	struct ws_script shortest;
	u64 random;
	u32 slots;
	u32 excess;   /* see ws_leap_excess() */
	u64 position; /* tasks that have passed through the queue */
};

const struct ws_part *ws_part_at(const struct ws_subject *subject, const void *at)
{
	for (const struct ws_part *part = subject->parts; part->name; part++) {
		if ((uintptr_t)at - (uintptr_t)part->at < part->size)
			return part;
	}
	return NULL;
}

static bool is_over(const struct hunt *hunt)
{
	return hunt->report->trace.fault || ws_cells_exhausted();
}

/* Reads of words that never change would only clutter a trace. */
static void drop_idle_steps(const struct ws_subject *subject)
{
	u32 kept = 0;

	for (const struct ws_step *step = ws_trace.steps; step < ws_trace.steps + ws_trace.count;
	     step++) {
		if (!step->at || ((ws_cells_cover(step->at) || step->kind != WS_STEP_READ ||
				   ws_trace.fault == WS_FAULT_HANG) &&
				  (!subject->built_in || ws_part_at(subject, step->at))))
			ws_trace.steps[kept++] = *step;
	}
	ws_trace.count = kept;
}

/* A stale read counts for more, so that a fault which needs none is shown without any. */
static u32 length_of(const struct ws_trace *trace)
{
	u32 length = trace->count;

	for (u32 i = 0; i < trace->count; i++)
		length += 4 * trace->steps[i].stale;
	return length;
}

/* Keep the last execution's trace if it is the shortest so far that ends in a fault. */
static void judge(struct hunt *hunt)
{
	struct ws_check_report *report = hunt->report;

	report->executions++;
	if (!ws_trace.fault || ws_cells_exhausted())
		return;
	drop_idle_steps(hunt->subject);
	if (report->trace.fault && length_of(&report->trace) <= length_of(&ws_trace))
		return;
	report->trace = ws_trace;
	report->slots = hunt->slots;
	report->position = hunt->position;
	hunt->shortest = hunt->script;
}

static void try_script(struct hunt *hunt)
{
	ws_play(&hunt->script);
	judge(hunt);
	ws_play_end(false);
}

static void shorten(struct hunt *hunt)
{
	for (const u64 end = ws_effort + EFFORT_TO_SHORTEN; ws_effort < end; ws_effort += 10000) {
		hunt->script = hunt->shortest;
		if (ws_random_below(&hunt->random, 4))
			ws_script_shorten(&hunt->script, &hunt->random);
		else
			ws_script_draw(&hunt->script, hunt->slots, hunt->shortest.count + 1,
				       &hunt->random);
		try_script(hunt);
	}
}

/* Short scripts are the cheapest, and find most faults, so half of the scripts are short. */
static void explore(struct hunt *hunt, u64 effort)
{
	const u32 longest = min_t(u32, 4 * hunt->slots + 4, WS_MOST_CALLS);

	for (const u64 end = ws_effort + effort; ws_effort < end && !is_over(hunt);
	     ws_effort += 100) {
		ws_script_draw(&hunt->script, hunt->slots,
			       ws_random_below(&hunt->random, 2) ? 10 : longest, &hunt->random);
		try_script(hunt);
		if (hunt->report->trace.fault)
			shorten(hunt);
	}
}

/* Return whether any of these steals got as far as @access. */
static bool freeze_before(struct hunt *hunt, u32 access, u32 turns)
{
	bool reached = false;

	for (u32 i = 0; i < 4 && !is_over(hunt); i++) {
		ws_script_freeze(&hunt->script, 1 + i / 2, access,
				 i % 2 ? WS_OP_CYCLE_POPS : WS_OP_CYCLE_STEALS, turns);
		try_script(hunt);
		reached |= ws_execution_stalled();
	}
	return reached;
}

/* The long sleeps are costly, so they begin at the end of a steal, where its CAS usually is. */
static void freeze_thief(struct hunt *hunt)
{
	u32 accesses = 1;

	while (accesses < FROZEN_ACCESSES && freeze_before(hunt, accesses + 1, 1))
		accesses++;
	for (u32 access = accesses; access > 1; access--)
		freeze_before(hunt, access, 1 << 8);
	for (const u64 end = ws_effort + EFFORT_OF_FREEZES; accesses > 1 && ws_effort < end;)
		freeze_before(hunt, accesses--, WS_LAP_TASKS);
}

static void start(struct hunt *hunt, u64 origin)
{
	hunt->position = origin;
	ws_play_init(hunt->subject, hunt->slots, origin);
	judge(hunt);
}

/* Pass tasks through the queue up to @position. The caller ends the play. */
static void advance(struct hunt *hunt, u64 position)
{
	const u32 turns = position - hunt->position - hunt->excess;

	ws_script_advance(&hunt->script, turns);
	ws_play(&hunt->script);
	judge(hunt);
	if (!hunt->position)
		hunt->excess = ws_leap_excess(turns);
	hunt->position += turns + hunt->excess;
}

/* Go on from just before 2^16 tasks. Return the highest power of two that was passed. */
static u32 leap_to_wraps(struct hunt *hunt)
{
	static struct ws_leap leap;
	u32 bits = 16;
	bool holds;

	advance(hunt, hunt->position + WS_LAP_TASKS);
	holds = ws_leap_learn(&leap, 2);
	ws_play_end(true);
	while (holds && bits < MOST_INDEX_BITS && !is_over(hunt)) {
		const u64 position = BIT_ULL(++bits) - LEAD;

		ws_leap_over(&leap, (position - hunt->position) / WS_LAP_TASKS);
		hunt->position = position;
		explore(hunt, EFFORT_AT_WRAP / (bits < 31 ? 16 : 1));
		if (is_over(hunt))
			break;
		advance(hunt, position + WS_LAP_TASKS);
		holds = ws_leap_holds(&leap);
		ws_play_end(true);
	}
	return bits;
}

/* A user's queue always starts at its own origin, so tasks must really pass through it. */
static u32 visit_wraps(struct hunt *hunt)
{
	static const u32 narrow[] = { 7, 8, 15, 16 }, wide[] = { 25, 31, 32, 63, 64 };

	if (hunt->subject->built_in) {
		for (size_t i = 0; i < ARRAY_SIZE(wide) && !is_over(hunt); i++) {
			start(hunt, 2 * BIT_ULL(wide[i] - 1) - LEAD);
			explore(hunt, EFFORT_AT_WRAP);
		}
		return 64;
	}
	/* A first few tasks show how far an advance moves the indices. */
	advance(hunt, 16);
	ws_play_end(true);
	for (size_t i = 0; i < ARRAY_SIZE(narrow) && !is_over(hunt); i++) {
		advance(hunt, BIT_ULL(narrow[i]) - LEAD);
		ws_play_end(true);
		explore(hunt, EFFORT_AT_WRAP);
	}
	return is_over(hunt) ? 0 : leap_to_wraps(hunt);
}

static void hunt_faults(struct hunt *hunt)
{
	struct ws_check_report *report = hunt->report;

	for (u32 i = 0; i < WS_CHECK_SIZES && report->sizes[i] && !is_over(hunt); i++) {
		hunt->slots = report->sizes[i];
		start(hunt, 0);
		explore(hunt, EFFORT_ON_NEW_QUEUE * (i ? 1 : 2));
	}
	if (is_over(hunt))
		return;
	hunt->slots = report->sizes[0];
	start(hunt, 0);
	freeze_thief(hunt);
	report->index_bits = visit_wraps(hunt);
}

static int compile_subject(u64 design, const struct ws_subject **subject)
{
#define WS_FILE_NAME(name, ...) #name,
	static const char *const files[] = { WS_DESIGNS(WS_FILE_NAME) };
	struct ws_compile_request request = { WS_FOR_CHECK, .queue = ws_custom_queue(design) };
	char *text;
	int status;

	if (request.queue)
		text = ws_sprintf("#include \"check/subjects/custom.h\"\n");
	else
		text = ws_sprintf(
			"#include \"queues/%s.c\"\n#define WS_SUBJECT(name) ws_%s_##name\n"
			"#define WS_SUBJECT_MISSES %d\n"
			"#include \"check/subjects/design.h\"\n",
			files[design], files[design], !!ws_designs[design]->search);
	request.text = text;
	status = ws_compile(&request, (const void **)subject);
	free(text);
	return status;
}

int ws_check_queue(const struct ws_check_request *request, struct ws_check_report *report)
{
	static const u32 usual_sizes[WS_CHECK_SIZES] = { 4, 8, 32 };
	struct hunt hunt = { .report = report, .random = ws_mix(request->seed) };
	const int status = compile_subject(request->design, &hunt.subject);

	if (status)
		return status;
	memset(report, 0, sizeof(*report));
	report->subject = hunt.subject;
	report->sizes[0] = request->slots;
	if (!request->slots)
		memcpy(report->sizes, usual_sizes, sizeof(usual_sizes));

	if (ws_execution_open())
		ws_need(NULL);
	hunt_faults(&hunt);
	ws_execution_close();
	report->hidden_tasks = ws_play_found_hidden_tasks();
	if (!report->trace.fault && ws_cells_exhausted())
		return ws_complain(
			WS_EXIT_UNABLE,
			"the queue writes more than %d words, which is too many to check",
			WS_MOST_CELLS);
	return WS_EXIT_OK;
}
