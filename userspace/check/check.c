// SPDX-License-Identifier: GPL-2.0
/*
 * The order of the hunt: for each size, scripts on new queues and then on one that is full or about
 * to grow; then a long walk; then a thief that sleeps for long; then the points where counters
 * wrap.
 */
#include "check/check.h"

#include "base/random.h"
#include "check/hunt.h"
#include "check/memory.h"

#define EFFORT_ON_NEW_QUEUE 250000000ULL
#define EFFORT_AT_BRIM 200000000ULL

/* Scripts on a new queue reach this many tasks by themselves. */
static bool is_far(const struct ws_hunt *hunt, u32 tasks)
{
	return tasks > hunt->slots + WS_LEAD;
}

static bool is_same(const struct ws_filling *first, const struct ws_filling *second)
{
	return first->tasks == second->tasks && first->grew_at == second->grew_at;
}

/*
 * Fill the queue as far as it goes, and play scripts at its brim and where it first grows. Return
 * false if it was just as it was with the size before, which it therefore ignores.
 */
static bool visit_brim(struct ws_hunt *hunt, struct ws_covered_size *size)
{
	const bool built_in = hunt->subject->built_in;
	struct ws_filling filling;
	bool same;

	ws_hunt_try_alone(hunt, WS_OP_FILL, built_in ? 4 * hunt->slots : WS_MOST_TASKS, true);
	filling = ws_filling;
	same = size > ws_coverage.sizes && is_same(&filling, &size[-1].filling);
	if (!built_in && hunt->subject->has_batch)
		ws_hunt_try_alone(hunt, WS_OP_REVEAL, WS_OP_STEAL_BATCH, false);
	if (!same && filling.full && is_far(hunt, filling.tasks))
		ws_hunt_explore(hunt, EFFORT_AT_BRIM);
	ws_hunt_try_alone(hunt, built_in ? WS_OP_POP : WS_OP_REVEAL, WS_OP_STEAL, true);
	if (!ws_hunt_is_over(hunt)) {
		ws_play_destroy();
		ws_hunt_judge(hunt);
		ws_hunt_end_play(hunt, true);
	}
	if (!same && is_far(hunt, filling.grew_at)) {
		ws_hunt_start(hunt, 0);
		ws_hunt_try_alone(hunt, WS_OP_FILL, filling.grew_at - 1 - WS_LEAD, true);
		ws_hunt_explore(hunt, EFFORT_AT_BRIM);
	}
	if (!ws_hunt_is_over(hunt))
		size->filling = filling;
	return !same;
}

static void hunt_faults(struct ws_hunt *hunt, const u32 *sizes, u32 nr_sizes)
{
	bool size_matters = true;

	for (u32 i = 0; i < nr_sizes && size_matters && !ws_hunt_is_over(hunt); i++) {
		hunt->slots = sizes[i];
		ws_coverage.sizes[ws_coverage.nr_sizes++].slots = sizes[i];
		ws_hunt_start(hunt, 0);
		ws_hunt_explore(hunt, EFFORT_ON_NEW_QUEUE * (i ? 1 : 2));
		size_matters = visit_brim(hunt, &ws_coverage.sizes[i]);
	}
	hunt->slots = sizes[0];
	if (!hunt->subject->built_in)
		ws_hunt_walk(hunt, &ws_coverage.sizes->filling);
	ws_hunt_freeze(hunt);
	ws_hunt_wraps(hunt, &ws_coverage.sizes->filling);
}

int ws_check_queue(const struct ws_check_request *request, struct ws_check_report *report)
{
	static const u32 usual_sizes[WS_CHECK_SIZES] = { 4, 8, 32 };
	/* An eighth of the time is left for the report. */
	const u64 deadline_ns = ws_now_ns() + request->timeout_ms * NSEC_PER_MSEC / 8 * 7;
	struct ws_hunt hunt = { .finding = &report->finding, .random = ws_mix(request->seed) };
	const int status = ws_load_subject(request->design, &hunt.subject);

	if (status)
		return status;
	report->finding.trace.fault = WS_FAULT_NONE;
	report->subject = hunt.subject;
	report->cplusplus_20 = ws_only_updates_continue;

	ws_execution_open(deadline_ns);
	ws_cells_open();
	ws_observer = &ws_check_observer;
	ws_allocator = &ws_check_allocator;
	if (request->slots)
		hunt_faults(&hunt, &request->slots, 1);
	else
		hunt_faults(&hunt, usual_sizes, WS_CHECK_SIZES);
	ws_observer = NULL;
	ws_execution_close();

	ws_coverage.cut_short = ws_exhausted;
	report->coverage = ws_coverage;
	if (!report->finding.trace.fault && !ws_coverage.sizes[0].filling.tasks)
		return ws_complain(WS_EXIT_UNABLE, "no verdict: %s timeout_ms=%llu; raise that",
				   "the queue was not even filled once within",
				   request->timeout_ms);
	return WS_EXIT_OK;
}
