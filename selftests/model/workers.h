/* SPDX-License-Identifier: GPL-2.0 */
/* Scenes in which the engine's own search, idle and termination code drives the rig's queues. */
#ifndef WS_WORKERS_H
#define WS_WORKERS_H

#include "rig.h"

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
