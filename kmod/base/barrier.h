/* SPDX-License-Identifier: GPL-2.0 */
/* A reusable barrier whose last thread can act before the others go on. */
#ifndef WS_BARRIER_H
#define WS_BARRIER_H

#include "base/platform.h"

struct ws_barrier {
	u64 arrived __aligned(WS_ALIGN);
	struct ws_signal opened __aligned(WS_ALIGN);
	u32 threads;
};

void ws_barrier_init(struct ws_barrier *barrier, u32 threads);

/*
 * True for the last to arrive, which must call ws_barrier_open(). The others wait
 * for that. They spin for @spin_ns, so as to leave together, and then sleep.
 */
bool __must_check ws_barrier_arrive(struct ws_barrier *barrier, u64 spin_ns);
void ws_barrier_open(struct ws_barrier *barrier);

#endif
