// SPDX-License-Identifier: GPL-2.0
/*
 * The event counters of base/platform.h in the hosted kernel, which has none of its own. The host
 * counts them, on the thread that is the caller's CPU.
 */
#include <linux/unistd.h>
#include <uapi/linux/perf_event.h>

#include "base/events.h"
#include "hosted.h"

struct ws_pmu {
	long fd;
	bool user_only;
};

static long open_event(const struct perf_event_attr *attr, int host_cpu)
{
	return ws_host_syscall(__NR_perf_event_open, (long)attr, 0, host_cpu, -1,
			       PERF_FLAG_FD_CLOEXEC, 0);
}

int ws_pmu_open(struct ws_pmu **pmu, const struct ws_event *event, int cpu)
{
	struct perf_event_attr attr = {
		.size = sizeof(attr),
		.type = event->type,
		.config = event->config,
		.read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING,
		.disabled = 1,
		.exclude_guest = 1,
	};
	/* Naming the CPU makes a hybrid machine choose that CPU's PMU. */
	const int host_cpu = ws_hosted_place(cpu)->cpu;
	long fd = open_event(&attr, host_cpu);

	if ((fd == -EACCES || fd == -EPERM) && !ws_event_is_kernel_only(event)) {
		attr.exclude_kernel = 1;
		attr.exclude_hv = 1;
		fd = open_event(&attr, host_cpu);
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
