// SPDX-License-Identifier: GPL-2.0
/*
 * The event counters of base/platform.h in the hosted kernel, which has none of its own. The host
 * counts them, on the thread that is the caller's CPU.
 */
#include <linux/unistd.h>
#include <uapi/linux/perf_event.h>

#include "host/pmu.h"
#include "hosted.h"

/* Naming the CPU makes a hybrid machine choose that CPU's PMU. */
int ws_pmu_open(struct ws_pmu **pmu, const struct ws_event *event, int cpu)
{
	return ws_host_pmu_open(pmu, event, event->type, ws_hosted_place(cpu)->cpu);
}
