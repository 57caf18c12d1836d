/* SPDX-License-Identifier: GPL-2.0 */
/* What a check finds: a fault, the steps that led to it, and how far it looked. */
#ifndef WS_TRACE_STEPS_H
#define WS_TRACE_STEPS_H

#include "check/subject.h"
#include "base/platform.h"

/* A task is WS_TASK_TAG plus its number, and then the complement of that, so that tearing shows. */
#define WS_TASK_TAG 0x7a5c000000000000ULL

static inline bool ws_is_task(u64 word)
{
	return word >> 48 == WS_TASK_TAG >> 48;
}

enum ws_fault {
	WS_FAULT_NONE,
	WS_FAULT_LOST,
	WS_FAULT_DOUBLED,
	WS_FAULT_CORRUPT,
	WS_FAULT_UNPUBLISHED, /* the memory behind a task was not yet visible to its thief */
	WS_FAULT_OVERTAKEN,   /* see execution.h */
	WS_FAULT_STRANDED,    /* a pop failed, although the queue had a task */
	WS_FAULT_MISCOUNTED,  /* a batch did not have as many tasks as its steal said */
	WS_FAULT_REFUSES,     /* an empty queue takes no task */
	WS_FAULT_UNREACHABLE, /* no steal succeeds */
	WS_FAULT_SIZE,	      /* an empty queue has a size */
	WS_FAULT_NO_SIZE,     /* one that is over half full has none */
	WS_FAULT_OUT_OF_BOUNDS,
	WS_FAULT_FREED, /* an access to memory that has been freed */
	WS_FAULT_BAD_FREE,
	WS_FAULT_HANG,
	WS_FAULT_CRASH,
	WS_NR_FAULTS
};

enum ws_operation {
	WS_OP_PUSH,
	WS_OP_POP,
	WS_OP_STEAL,
	WS_OP_STEAL_BATCH,
	WS_OP_SIZE,
	WS_OP_INIT,
	WS_OP_DESTROY,

	/* Many pushes in a row, many pops, and a thief's tries at the queue that was so filled. */
	WS_OP_FILL,
	WS_OP_DRAIN,
	WS_OP_REVEAL,
	WS_OP_REFILL, /* a fill, and then those tries */

	/* Many turns of stealing a task and pushing one, or of popping all and pushing as many. */
	WS_OP_CYCLE_STEALS,
	WS_OP_CYCLE_POPS,
};

enum ws_step_kind {
	WS_STEP_CALL,	/* @value is the task, the victim, or the number of turns */
	WS_STEP_RETURN, /* @value is the task or the size, and @old the size of a batch */
	WS_STEP_READ,
	WS_STEP_WRITE,
	WS_STEP_UPDATE, /* from @old to @value, unless it @failed */
	WS_STEP_FENCE,
	WS_STEP_INTERRUPT,
	WS_STEP_ALLOCATE, /* @value bytes */
	WS_STEP_FREE,
	WS_STEP_INDEX, /* an array is indexed by @value, which it lacks */
	WS_STEP_ABORT,
	WS_STEP_GAP, /* steps are left out here */
};

/* What an address lies in, or beside. */
enum ws_holder {
	WS_NOWHERE,
	WS_QUEUE, /* a struct wsq */
	WS_SLOTS,
	WS_THREAD_LOCALS,
	WS_BLOCK, /* an allocation */
	WS_VARIABLE,
};

struct ws_place {
	enum ws_holder holder;
	u32 number; /* of the thread that it belongs to, or of the allocation if it has one */
	s64 offset; /* for a variable, in the queue's file */
	u64 size;   /* of the holder */
};

struct ws_step {
	u8 kind;      /* an enum ws_step_kind */
	u8 operation; /* an enum ws_operation */
	u8 thread;
	u8 size;
	bool stale; /* a read did not get the latest store */
	bool failed;
	bool invalid; /* it was not allowed, and so has no value */
	bool ordered; /* it may let another thread see more */
	const void *site;
	const void *at;
	u64 old;
	u64 value;
};

#define WS_MOST_STEPS 8192

struct ws_trace {
	enum ws_fault fault;
	u64 culprit;	/* the first word of the task concerned, the size, or the signal */
	u64 first_task; /* the number of the first task that these steps push */
	bool stalled;	/* a thread reached its stall */
	bool woken;	/* and had to go on early */
	u32 count;
	struct ws_step steps[WS_MOST_STEPS];
};

/* What a fill found. */
struct ws_filling {
	u32 tasks;   /* that the queue took */
	u32 grew_at; /* the first push that allocated more than an earlier one did, or 0 */
	bool full;
};

#define WS_CHECK_SIZES 3

/* What a hunt has really done. */
struct ws_coverage {
	u64 executions;
	u32 nr_sizes;
	struct ws_covered_size {
		u32 slots;
		struct ws_filling filling; /* of no tasks, if the time ran out before */
	} sizes[WS_CHECK_SIZES];

	u32 walked;    /* the most tasks that it held in the walk */
	u32 sleep;     /* the most turns of a cycle through which a thief has slept */
	u64 passed;    /* the most tasks that one queue has accepted */
	u32 wrap_bits; /* its counters were moved past 2 to this power, or 0 */
	bool stale_loads;
	bool cut_short;

	/* These are no faults. */
	bool hidden_tasks;	     /* thieves alone could not always empty the queue */
	const void *dependent_write; /* see execution.h */
};

#endif
