/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Runs a few threads on the simulator's fibers, and switches between them at random before any
 * access to shared memory. One such run is an execution.
 */
#ifndef WS_EXECUTION_H
#define WS_EXECUTION_H

#include "check/trace.h"

#define WS_MOST_STALLS 2

struct ws_schedule {
	u64 seed;
	u32 nr_threads;
	u32 switch_odds; /* a thread switches before one access in this many; 0 is never */
	bool weak;	 /* loads may be stale */
	bool lasting;	 /* the execution will not be undone */

	/* Before that @access of its own, from 1, @thread waits while the others make @calls. */
	struct ws_stall {
		u32 thread;
		u32 access;
		u32 calls;
	} stalls[WS_MOST_STALLS];
};

/* The steps of the last execution. */
extern struct ws_trace ws_trace;

/* Accesses and basic blocks so far. Budgets count this and not time, so that a check repeats. */
extern u64 ws_effort;

/* No execution can be completed any more: the time is up, or one wrote too much to be undone. */
extern bool ws_exhausted;

/* How many loads have been stale. */
extern u64 ws_stale_loads;

/* Get ready for executions until @deadline_ns, and catch crashes until ws_execution_close(). */
void ws_execution_open(u64 deadline_ns);
void ws_execution_close(void);

/* Run @body(thread) for each thread, thread 0 first, until all have ended or one finds a fault. */
void ws_execution_run(const struct ws_schedule *schedule, void (*body)(u32 thread));

/* Whether a thread reached its stall in the last execution, and whether nobody had to wake it. */
bool ws_execution_stalled(void);
bool ws_execution_slept(void);

/* A fault has been found, so from now on a call is soon taken to hang. */
void ws_execution_lose_patience(void);

/* The rest is for a running thread. */

/* End the execution. */
__attribute__((__noreturn__)) void ws_execution_fault(enum ws_fault fault, u64 culprit);

/* The same, for a @step that is not allowed. */
__attribute__((__noreturn__)) void ws_execution_fail(struct ws_step step, enum ws_fault fault);

/* End it without a verdict, and set ws_exhausted. */
__attribute__((__noreturn__)) void ws_execution_give_up(void);

/* The journal is full. This returns only if it could be emptied. */
void ws_execution_outgrow_journal(void);

/* While @hold is set, switch to no other thread unless blocked. */
void ws_execution_hold_others(bool hold);

/* Let another thread run now, if one is not stalled. */
void ws_execution_hand_over(void);

/*
 * Act as @thread until the next such call, and switch to no other thread unless blocked. Unless
 * @recorded, the steps are left out of the trace.
 */
void ws_execution_act_alone(u32 thread, bool recorded);

/* The caller writes where this execution has not yet, so it is not merely waiting. */
void ws_execution_progress(void);

/* A call on the queue begins. */
void ws_execution_begin_call(void);

/* The thread as which the caller acts. */
u32 ws_execution_identity(void);

/*
 * Add a step of the caller's to the trace, and return it with its thread set. Of a very long call
 * only the @notable steps are kept, so this may be NULL.
 */
struct ws_step *ws_execution_next_step(bool notable);

/* Add @step, even in a part of the script that is not shown. */
void ws_execution_record_always(struct ws_step step);

static __always_inline void ws_execution_record(struct ws_step step)
{
	struct ws_step *place = ws_execution_next_step(step.kind == WS_STEP_RETURN || step.stale ||
						       (step.ordered && step.old != step.value));

	ws_stale_loads += step.stale;
	if (place) {
		step.thread = place->thread;
		*place = step;
	}
}

/* For the compiler's hooks. */

bool ws_execution_on_own_stack(const void *at);

/* The caller waits for another thread, so one runs now, even if it was stalled. */
void ws_execution_give_way(void);

/* The caller is about to access shared memory. Other threads may run first. */
void ws_execution_step(void);

/*
 * The same, if the access would be neither shown nor interleaved, as in a cycle. False if it would.
 */
bool ws_execution_step_unseen(void);

/* The caller enters a basic block. */
void ws_execution_spend(void);

/* How many stores old a value the next load should try to read. */
u32 ws_execution_draw_age(void);

#endif
