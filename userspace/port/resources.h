/* SPDX-License-Identifier: GPL-2.0 */
/* What memory, CPU time and counters this process may use. A @root is "" except in tests. */
#ifndef WS_RESOURCES_H
#define WS_RESOURCES_H

#include "base/platform.h"

/* The least that the machine and each enclosing cgroup can spare, or U64_MAX if none says. */
u64 ws_available_memory(const char *root);

struct ws_quota {
	double cpus;   /* the tightest quota over its period, or 0 if there is none */
	u64 throttles; /* it rises whenever a quota has stopped the threads */
};

/* The CPU quota of this process's control groups, as a container's CPU limit sets it. */
struct ws_quota ws_read_quota(const char *root);

/* The event type of the core PMU under @devices that lists @cpu, or PERF_TYPE_RAW if none does. */
u32 ws_pmu_raw_type(const char *devices, int cpu);

/* The number that follows @key on the first line that starts with it, or @otherwise. */
u64 ws_read_figure(const char *folder, const char *name, const char *key, u64 otherwise);

#endif
