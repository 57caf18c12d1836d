/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Runs a few threads on the simulator's fibers, and switches between them at random before any
 * access to shared memory. One such run is an execution.
 */
#ifndef WS_EXECUTION_H
#define WS_EXECUTION_H

#include "check/trace.h"
#include "observe/image.h"
#include "observe/observer.h"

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

/* Each part of the checker adds what it has done, or has noticed. */
extern struct ws_coverage ws_coverage;

/* Get ready for executions until @deadline_ns, and catch crashes until ws_execution_close(). */
void ws_execution_open(u64 deadline_ns);
void ws_execution_close(void);

/* Run @body(thread) for each thread, thread 0 first, until all have ended or one finds a fault. */
void ws_execution_run(const struct ws_schedule *schedule, void (*body)(u32 thread));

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

	ws_coverage.stale_loads |= step.stale;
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

/* hooks.c: the checker, as the observer of a queue. */

extern const struct ws_observer ws_check_observer;

/* Finish the caller's last plain access. Call this when a call on the queue returns. */
void ws_hooks_flush(void);

/* Undo any such access, after an execution that a fault cut short. */
void ws_hooks_reset(void);

/*
 * leap.c:
 * Takes a queue to where billions of tasks would have taken it, without running them. If each of
 * its words grows by the same step in every lap of WS_LAP_TASKS tasks, many laps are one addition.
 *
 * A leap must never cross a point where a field wraps, or it would reach a state that the queue
 * cannot. So the caller leaps only up to the next power of two, and runs a real lap across that.
 */

#define WS_LAP_TASKS (1U << 16)

/*
 * Learn from the lap just played, which has not been ended. In all, @laps have been played.
 * Return false unless some words changed, and are plain counters that started near 0.
 */
bool ws_leap_learn(u64 laps);

/*
 * By how much more than its @turns the play just ended has moved the queue's indices. The owner's
 * last pops may move them too. It is 0 if no word looks like an index.
 */
u32 ws_leap_excess(u32 turns);

/* Whether the lap just played changed the queue as that one did. */
bool ws_leap_holds(void);

void ws_leap_over(u64 laps);

/*
 * ledger.c:
 * The tasks that have been made and have yet to run. Changes to it go through the journal.
 */

/* No queue is given more tasks than this, and then a script's worth. */
#define WS_MOST_TASKS ((1U << 20) + 2)

extern struct ws_ledger {
	u64 made;
	u64 oldest; /* the number of the first task that was made since none was pending */
	u64 pending;
} ws_ledger;

void ws_ledger_reset(void);

/* The running thread makes a new @task, and with it writes the memory that the task refers to. */
void ws_ledger_make(u64 task[WS_CHECK_WORDS]);

/*
 * It runs a @task of so many @words. That is a fault unless the task is whole, pending and visible.
 */
void ws_ledger_run(const u64 task[WS_CHECK_WORDS], u32 words);

/* Any task that is still pending has been lost. */
void ws_ledger_close(void);

/*
 * Notices when an execution does something that few have done, such as shrinking an array. A deed
 * is a basic block, or an allocation or a free of some size.
 */

#define WS_DEEDS (1U << 14)

/* For each deed, how many executions have done it, and the number of the last of those. */
extern struct ws_rarity {
	u32 execution;
	u32 fewest; /* the least count of any deed that this execution has done */
	struct {
		u32 count;
		u32 last;
	} deeds[WS_DEEDS];
} ws_rarity;

static inline void ws_rarity_note(u64 deed)
{
	__typeof__(*ws_rarity.deeds) *entry = &ws_rarity.deeds[deed % WS_DEEDS];

	if (entry->last == ws_rarity.execution)
		return;
	entry->last = ws_rarity.execution;
	ws_rarity.fewest = min_t(u32, ws_rarity.fewest, entry->count++);
}

/*
 * reuse.c:
 * In memory.h no load reads from a later store, but in C11 one may. That matters where a slot is
 * used again: unless a thief's read of its task happens before the next write to that slot, the
 * thief may get the newer task in its place. This watches for such a pair.
 *
 * A write that is ordered only by depending on a relaxed load becomes the coverage's
 * @dependent_write. CPUs honour that order; C11 does not.
 */

/* An execution begins. */
void ws_reuse_reset(void);

/* The running thread has read or written @value at @at. */
void ws_reuse_read(const void *at, u64 value);
void ws_reuse_write(const void *at, u64 value, const void *site);

/* Its call has returned the task whose first word is @task, or 0 for none. */
void ws_reuse_keep(u64 task);

/* The execution has ended with no other fault, which would have been easier to follow. */
void ws_reuse_judge(void);

/*
 * heap.c:
 * All the memory of a queue under check, apart from its file-scope variables. Each struct wsq, each
 * ring and each allocation is a block with a gap on either side, so that any address tells at once
 * whether it may be used. A freed block is not used again until many others have been freed.
 */

struct ws_heap_use {
	u64 blocks; /* that the queue has allocated, and not freed */
	u64 bytes;  /* in all blocks that are not freed */
	u64 taken;  /* the bytes that were ever allocated */
};

extern struct ws_heap_use ws_heap_use;
extern const struct ws_allocator ws_check_allocator;

/* Forget every block, and put the file-scope variables back as they were when first seen. */
void ws_heap_reset(void);

/* A zeroed block that the checker gives to the queue. It belongs to @thread. */
void *ws_heap_give(size_t size, size_t align, enum ws_holder holder, u32 thread);

/* The thread-local variables of @thread. */
void *ws_heap_thread_locals(u32 thread);

/* Whether the queue may use these bytes, or else which fault that is. */
enum ws_fault ws_heap_judge(const void *at, size_t size);

/* Whether an access to @at would be an overrun of memory that the queue has. */
bool ws_heap_is_near(const void *at);

/* Where @at lies. It may be in the gap beside a block. */
struct ws_place ws_heap_place(const void *at);

#endif
