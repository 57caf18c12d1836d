/* SPDX-License-Identifier: GPL-2.0 */
/* Setting up the simulator's implementation of base/platform.h. */
#ifndef WS_SIM_PLATFORM_H
#define WS_SIM_PLATFORM_H

#include "sim/model.h"

void ws_platform_init(const struct ws_model *model);

int ws_node_of_cpu(int cpu);

/* While this is on, ws_alloc() takes from the host's heap. That is for a run's record. */
void ws_platform_use_heap(bool use);

/* A number that keeps changing for as long as some thread gets on with tasks. */
u64 ws_platform_progress(void);

#endif
