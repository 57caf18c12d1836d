/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The event counters of base/platform.h, on the perf_event_open() of a Linux host. User threads
 * and the hosted kernel both count in this way. One file of each includes this, after
 * perf_event.h and the numbers of the system calls, and adds ws_pmu_open().
 */
#ifndef WS_HOST_PMU_H
#define WS_HOST_PMU_H

#include "base/events.h"
#include "host/syscall.h"

struct ws_pmu {
	long fd;
	bool user_only;
};

static long ws_host_open_event(const struct perf_event_attr *attr, int cpu)
{
	return ws_host_syscall(__NR_perf_event_open, (long)attr, 0, cpu, -1, PERF_FLAG_FD_CLOEXEC,
			       0);
}

/* Have the PMU of this @type count @event for the calling thread, on the host's @cpu. */
static int ws_host_pmu_open(struct ws_pmu **pmu, const struct ws_event *event, u32 type, int cpu)
{
	struct perf_event_attr attr = {
		.size = sizeof(attr),
		.type = type,
		.config = event->config,
		.read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING,
		.disabled = 1,
		.exclude_guest = 1, /* as perf stat does; Apple's PMU requires it */
	};
	long fd = ws_host_open_event(&attr, cpu);

	if ((fd == -EACCES || fd == -EPERM) && !ws_event_is_kernel_only(event)) {
		attr.exclude_kernel = 1;
		attr.exclude_hv = 1;
		fd = ws_host_open_event(&attr, cpu);
	}
	if (fd < 0)
		return fd;
	*pmu = ws_alloc(sizeof(**pmu), WS_ANY_NODE, NULL);
	if (!*pmu) {
		ws_host_syscall(__NR_close, fd, 0, 0, 0, 0, 0);
		return -ENOMEM;
	}
	**pmu = (struct ws_pmu){ fd, attr.exclude_kernel && !ws_event_is_clock(event) };
	return 0;
}

/* A failure here shows in the reading, as a counter that was never enabled. */
void ws_pmu_enable(struct ws_pmu *pmu)
{
	ws_host_syscall(__NR_ioctl, pmu->fd, PERF_EVENT_IOC_ENABLE, 0, 0, 0, 0);
}

void ws_pmu_disable(struct ws_pmu *pmu)
{
	ws_host_syscall(__NR_ioctl, pmu->fd, PERF_EVENT_IOC_DISABLE, 0, 0, 0, 0);
}

void ws_pmu_read(struct ws_pmu *pmu, struct ws_reading *reading)
{
	u64 words[3] = {};
	const long size = ws_host_syscall(__NR_read, pmu->fd, (long)words, sizeof(words), 0, 0, 0);

	*reading = (struct ws_reading){
		.value = words[0],
		.enabled_ns = words[1],
		.running_ns = words[2],
		.error = size == sizeof(words) ? 0 : -EIO,
		.user_only = pmu->user_only,
	};
}

void ws_pmu_close(struct ws_pmu *pmu)
{
	ws_host_syscall(__NR_close, pmu->fd, 0, 0, 0, 0, 0);
	ws_free(pmu, sizeof(*pmu));
}

#endif
