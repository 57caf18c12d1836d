/* SPDX-License-Identifier: GPL-2.0 */
/* What a check finds: a fault, and the steps that led to it. */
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
	WS_FAULT_STRANDED,    /* a pop failed, although the queue had a task */
	WS_FAULT_SIZE,	      /* an empty queue has a size */
	WS_FAULT_HANG,
	WS_FAULT_CRASH,
	WS_NR_FAULTS
};

enum ws_operation {
	WS_OP_PUSH,
	WS_OP_POP,
	WS_OP_STEAL,
	WS_OP_SIZE,
	WS_OP_INIT,

	/* Many turns of stealing a task and pushing one, or of popping all and pushing as many. */
	WS_OP_CYCLE_STEALS,
	WS_OP_CYCLE_POPS,
};

enum ws_step_kind {
	WS_STEP_CALL,	/* @value is the task, or the number of turns */
	WS_STEP_RETURN, /* @value is the task or the size */
	WS_STEP_READ,
	WS_STEP_WRITE,
	WS_STEP_UPDATE, /* from @old to @value, unless it @failed */
	WS_STEP_FENCE,
	WS_STEP_INTERRUPT,
};

struct ws_step {
	enum ws_step_kind kind;
	enum ws_operation operation;
	u32 thread;
	u32 size;
	bool stale; /* a read did not get the latest store */
	bool failed;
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
	u32 count;
	struct ws_step steps[WS_MOST_STEPS];
};

#endif
