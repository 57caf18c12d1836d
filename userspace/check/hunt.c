// SPDX-License-Identifier: GPL-2.0
/* Plays scripts, and keeps the shortest that shows a fault. */
#include "check/hunt.h"

#include "base/random.h"
#include "check/journal.h"

/* In the units of ws_effort, of which a thousand million take a few seconds. */
#define EFFORT_TO_SHORTEN 150000000ULL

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

/* Reads of words that never change would only clutter a trace, unless a thread spins on one. */
static void drop_idle_steps(const struct ws_subject *subject)
{
	static u64 written[WS_MOST_STEPS];
	const struct ws_step *end = ws_trace.steps + ws_trace.count;
	u32 nr_written = 0, kept = 0;

	for (const struct ws_step *step = ws_trace.steps; step < end; step++) {
		if (step->kind == WS_STEP_WRITE || step->kind == WS_STEP_UPDATE)
			written[nr_written++] = (uintptr_t)step->at / sizeof(u64);
	}
	qsort(written, nr_written, sizeof(*written), ws_by_first_word);
	for (const struct ws_step *step = ws_trace.steps; step < end; step++) {
		const u64 word = (uintptr_t)step->at / sizeof(u64);
		const bool engines = step->at && subject->built_in &&
				     !ws_part_at(subject, step->at);
		const bool idle = step->kind == WS_STEP_READ && ws_trace.fault != WS_FAULT_HANG &&
				  !ws_is_task(step->value) &&
				  !bsearch(&word, written, nr_written, sizeof(word),
					   ws_by_first_word);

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

/* Keep the first trace or the shortest, and what its addresses mean while the blocks are there. */
void ws_hunt_judge(struct ws_hunt *hunt)
{
	struct ws_finding *finding = hunt->finding;
	struct ws_trace *trace = &finding->trace;

	ws_coverage.executions += !ws_exhausted;
	if (!ws_trace.fault)
		return;
	/* By now a slow call is taken to hang, so a hang is believed only after another. */
	if (trace->fault && ws_trace.fault == WS_FAULT_HANG && trace->fault != WS_FAULT_HANG)
		return;
	drop_idle_steps(hunt->subject);
	if (trace->fault && length_of(trace) <= length_of(&ws_trace))
		return;

	*trace = ws_trace;
	for (u32 i = 0; i < trace->count; i++) {
		const struct ws_step *step = &trace->steps[i];

		finding->places[i] = (struct ws_step_places){
			ws_heap_place(step->at),
			ws_heap_place((void *)(uintptr_t)step->value),
			ws_heap_place((void *)(uintptr_t)step->old),
		};
	}
	finding->slots = hunt->slots;
	finding->pending = hunt->pending;
	finding->position = hunt->position;
	hunt->shortest = hunt->script;
}

void ws_hunt_end_play(struct ws_hunt *hunt, bool keep)
{
	ws_journal_end(keep && !ws_trace.fault);
	hunt->pending = ws_ledger.pending;
}

void ws_hunt_try(struct ws_hunt *hunt, bool keep)
{
	ws_play(&hunt->script);
	ws_hunt_judge(hunt);
	ws_hunt_end_play(hunt, keep);
}

void ws_hunt_shorten(struct ws_hunt *hunt)
{
	if (!hunt->finding->trace.fault)
		return;
	ws_execution_lose_patience();
	for (const u64 end = ws_effort + EFFORT_TO_SHORTEN; ws_effort < end && !ws_exhausted;
	     ws_effort += 10000) {
		hunt->script = hunt->shortest;
		if (ws_random_below(&hunt->random, 4))
			ws_script_shorten(&hunt->script, &hunt->random);
		else
			ws_script_draw(hunt, hunt->shortest.count + 1);
		ws_hunt_try(hunt, false);
	}
}

/* Short scripts are the cheapest, and find most faults, so half of the scripts are short. */
void ws_hunt_explore(struct ws_hunt *hunt, u64 effort)
{
	const u32 longest = min_t(u32, 4 * hunt->slots + 4, WS_MOST_CALLS);

	for (const u64 end = ws_effort + effort; ws_effort < end && !ws_hunt_is_over(hunt);
	     ws_effort += 100) {
		ws_script_draw(hunt, ws_random_below(&hunt->random, 2) ? 10 : longest);
		ws_hunt_try(hunt, false);
		ws_hunt_shorten(hunt);
	}
}

void ws_hunt_start(struct ws_hunt *hunt, u64 origin)
{
	if (ws_hunt_is_over(hunt))
		return;
	hunt->position = origin;
	hunt->pending = 0;
	ws_play_init(hunt->subject, hunt->slots, origin);
	ws_hunt_judge(hunt);
	ws_hunt_end_play(hunt, true);
}

void ws_hunt_try_alone(struct ws_hunt *hunt, enum ws_operation operation, u32 turns, bool keep)
{
	if (ws_hunt_is_over(hunt))
		return;
	ws_script_alone(&hunt->script, operation, turns);
	ws_hunt_try(hunt, keep);
}
