// SPDX-License-Identifier: GPL-2.0
/* The event counters of base/platform.h, on perf events. A struct ws_pmu is a perf_event. */
#include <linux/perf_event.h>

#include "base/events.h"

static struct perf_event *event_of(struct ws_pmu *pmu)
{
	return (struct perf_event *)pmu;
}

/* Naming the CPU as well as the task makes a hybrid machine choose that CPU's PMU. */
static struct perf_event *create_counter(u32 type, u64 config, int cpu)
{
	struct perf_event_attr attr = {
		.size = sizeof(attr),
		.type = type,
		.config = config,
		.disabled = 1,
		.exclude_guest = 1, /* as perf stat does; Apple's PMU requires it */
	};

	return perf_event_create_kernel_counter(&attr, cpu, current, NULL, NULL);
}

/* PERF_TYPE_RAW reaches only one of a hybrid machine's PMUs. A generic event finds the others. */
static u32 raw_type_of(int cpu)
{
	struct perf_event *probe;
	u32 type;

	probe = create_counter(PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES, cpu);
	if (IS_ERR(probe))
		return PERF_TYPE_RAW;
	type = probe->pmu->type;
	perf_event_release_kernel(probe);
	return type;
}

int ws_pmu_open(struct ws_pmu **pmu, const struct ws_event *event, int cpu)
{
	u32 type = event->type == PERF_TYPE_RAW ? raw_type_of(cpu) : event->type;
	struct perf_event *counter = create_counter(type, event->config, cpu);

	if (IS_ERR(counter))
		return PTR_ERR(counter);
	*pmu = (struct ws_pmu *)counter;
	return 0;
}

void ws_pmu_enable(struct ws_pmu *pmu)
{
	perf_event_enable(event_of(pmu));
}

void ws_pmu_disable(struct ws_pmu *pmu)
{
	perf_event_disable(event_of(pmu));
}

void ws_pmu_read(struct ws_pmu *pmu, struct ws_reading *reading)
{
	u64 enabled_ns, running_ns;
	u64 value = perf_event_read_value(event_of(pmu), &enabled_ns, &running_ns);

	*reading = (struct ws_reading){
		.value = value,
		.enabled_ns = enabled_ns,
		.running_ns = running_ns,
	};
}

void ws_pmu_close(struct ws_pmu *pmu)
{
	perf_event_release_kernel(event_of(pmu));
}
