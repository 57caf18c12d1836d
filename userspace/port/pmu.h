/* SPDX-License-Identifier: GPL-2.0 */
/* The part of pmu.c that can be tested on a machine without a PMU. */
#ifndef WS_PORT_PMU_H
#define WS_PORT_PMU_H

#include "base/platform.h"

/* The event type of the core PMU under @devices that lists @cpu, or PERF_TYPE_RAW if none does. */
u32 ws_pmu_raw_type(const char *devices, int cpu);

#endif
