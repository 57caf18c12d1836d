// SPDX-License-Identifier: GPL-2.0
/* Tidies a trace, and notes what its addresses meant while the blocks are still there. */
#include "check/finding.h"

#include <stdlib.h>

#include "check/heap.h"

/* A stale read counts for more, so that a fault which needs none is shown without any. */
#define STALE_WEIGHT 4

const struct ws_part *ws_part_at(const struct ws_subject *subject, const void *at)
{
	for (const struct ws_part *part = subject->parts; part && part->name; part++) {
		if ((uintptr_t)at - (uintptr_t)part->at < part->size)
			return part;
	}
	return NULL;
}

static int by_value(const void *a, const void *b)
{
	const uintptr_t first = *(const uintptr_t *)a, second = *(const uintptr_t *)b;

	return (first > second) - (first < second);
}

/* Reads of words that never change would only clutter a trace, unless a thread spins on one. */
static void drop_idle_steps(const struct ws_subject *subject)
{
	static uintptr_t written[WS_MOST_STEPS];
	const struct ws_step *end = ws_trace.steps + ws_trace.count;
	u32 nr_written = 0, kept = 0;

	for (const struct ws_step *step = ws_trace.steps; step < end; step++) {
		if (step->kind == WS_STEP_WRITE || step->kind == WS_STEP_UPDATE)
			written[nr_written++] = (uintptr_t)step->at / sizeof(u64);
	}
	qsort(written, nr_written, sizeof(*written), by_value);
	for (const struct ws_step *step = ws_trace.steps; step < end; step++) {
		const uintptr_t word = (uintptr_t)step->at / sizeof(u64);
		const bool engines = step->at && subject->built_in &&
				     !ws_part_at(subject, step->at);
		const bool idle = step->kind == WS_STEP_READ && ws_trace.fault != WS_FAULT_HANG &&
				  !ws_is_task(step->value) &&
				  !bsearch(&word, written, nr_written, sizeof(word), by_value);

		if (step->stale || step == end - 1 || !(engines || idle))
			ws_trace.steps[kept++] = *step;
	}
	ws_trace.count = kept;
}

/* A wrong outcome is shown, if there is one, in place of the mere chance of it. */
static u32 length_of(const struct ws_trace *trace)
{
	u32 length = trace->count + (trace->fault == WS_FAULT_OVERTAKEN ? WS_MOST_STEPS : 0);

	for (u32 i = 0; i < trace->count; i++)
		length += STALE_WEIGHT * trace->steps[i].stale;
	return length;
}

bool ws_finding_offer(struct ws_finding *finding, const struct ws_subject *subject)
{
	struct ws_trace *trace = &finding->trace;

	/*
	 * By now a slow call is taken to hang, so a hang is believed only if there was one before.
	 */
	if (trace->fault && ws_trace.fault == WS_FAULT_HANG && trace->fault != WS_FAULT_HANG)
		return false;
	drop_idle_steps(subject);
	if (trace->fault && length_of(trace) <= length_of(&ws_trace))
		return false;
	*trace = ws_trace;
	for (u32 i = 0; i < trace->count; i++) {
		const struct ws_step *step = &trace->steps[i];

		finding->places[i] = (struct ws_step_places){
			ws_heap_place(step->at),
			ws_heap_place((void *)(uintptr_t)step->value),
			ws_heap_place((void *)(uintptr_t)step->old),
		};
	}
	return true;
}
