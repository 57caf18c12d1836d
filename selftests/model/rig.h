/* SPDX-License-Identifier: GPL-2.0 */
/* Three tiny queues with their overflow lists, and a ledger of which tasks have run. */
#ifndef WS_RIG_H
#define WS_RIG_H

#include "search/cluster.h"
#include "search/policy.h"
#include "task/worker.h"

/* A task is its number and that number's complement, so that a torn read shows. */
#define WS_RIG_WORDS 2
#define WS_RIG_MOST_SLOTS 8
#define WS_RIG_SEGMENT_TASKS 2

struct ws_rig_plan {
	enum ws_design_id design;
	u32 slots;
	u64 origin;
	bool steal_half;
	bool multi_copy_atomic;
	bool fenced;
	bool never_rescues;
};

/* Which tasks have yet to run. Entries are reused, so a script may run any number of tasks. */
struct ws_ledger {
	u64 made;
	u32 pending;
	u32 rescues;
	u32 spills;
	u64 waiting[WS_MODEL_TASKS]; /* the number of a task that has not run, or 0 */
};

void ws_rig_init(const struct ws_rig_plan *plan);

/* Whether a thread holds a lock. This reads memory directly, so it is for a single thread. */
bool ws_rig_is_locked(void);

/* For the engine's search, which leaves what it steals in the worker. */
struct ws_queue_set *ws_rig_set(void);
struct ws_worker *ws_rig_worker(u32 who);
void ws_rig_run_stolen(u32 who);

/* These act as worker @who. A push makes a new task. A pop or a steal runs the task it gets. */
void ws_rig_push(u32 who);
bool ws_rig_pop(u32 who);
bool ws_rig_steal(u32 who, u32 victim);
void ws_rig_drain(u32 who);

/* Count the tasks that a thief could take from @victim. If there are none, ask its owner. */
u64 ws_rig_look(u32 victim);

/* Push to the inbox, or run what it holds. They return false if they could not. */
bool ws_rig_submit(void);
bool ws_rig_collect(void);
u64 ws_rig_inbox_length(void);

const struct ws_ledger *ws_rig_ledger(void);

/* workers.c: the engine's own search, idle and termination code drives the rig's queues. */

/* After ws_rig_init(): make all threads but the last @producers workers, in clusters at random. */
void ws_workers_init(enum ws_terminate_policy terminate, u32 producers);

/*
 * Run tasks and search until the phase ends. A task may push another. If @greedy, a stolen task
 * keeps its worker until no task is left, so the next one has to find another worker.
 */
void ws_workers_work(u32 who, bool greedy);

/* Leave the tasks to others, and wait until they have all run. */
void ws_workers_wait_for_others(void);

/* As a producer: wait until the inbox is empty, and leave the phase. */
void ws_workers_retire(u32 who);

#endif
