/* SPDX-License-Identifier: GPL-2.0 */
/* For tests: make the platform fail on purpose, and see what was left behind. */
#ifndef WS_FAULTS_H
#define WS_FAULTS_H

#include "base/platform.h"

enum ws_fault {
	WS_FAULT_ALLOC,
	WS_FAULT_THREAD,
	WS_NR_FAULTS
};

/* Fail the @nth such call from now, once. 1 is the next call, and 0 is none. */
void ws_fault_plan(enum ws_fault fault, u64 nth);

/* Whether the planned failure is still to come. */
bool ws_fault_pending(enum ws_fault fault);

/* For the platform: count a call, and say whether it must fail. */
bool ws_fault_strikes(enum ws_fault fault);

/* Act as a kernel without membarrier() would. Change it only between runs. */
void ws_heavy_barrier_forbid(bool forbid);

/* Bytes from ws_alloc() that were not freed, and threads that were not joined. */
u64 ws_held_bytes(void);
u64 ws_held_threads(void);

#endif
