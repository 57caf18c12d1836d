// SPDX-License-Identifier: GPL-2.0
/*
 * The event counters of base/platform.h in the hosted kernel, which has none of its own. The host
 * counts them, on the thread that is the caller's CPU.
 */
#include <linux/percpu.h>
#include <linux/sched.h>
#include <linux/unistd.h>
#include <uapi/linux/perf_event.h>

#include "base/events.h"
#include "hosted.h"

struct ws_pmu {
	long fd;
	int cpu;
	bool user_only;
};

/* The host cannot tell the kthreads of one CPU apart, so only one of them may count there. */
static DEFINE_PER_CPU(struct task_struct *, counting_task);

static long open_event(const struct perf_event_attr *attr, int host_cpu)
{
	return ws_host_syscall(__NR_perf_event_open, (long)attr, 0, host_cpu, -1,
			       PERF_FLAG_FD_CLOEXEC, 0);
}

int ws_pmu_open(struct ws_pmu **pmu, const struct ws_event *event, int cpu)
{
	const struct task_struct *other = cmpxchg(per_cpu_ptr(&counting_task, cpu), NULL, current);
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
	long fd;

	if (other && other != current)
		return -EBUSY;
	fd = open_event(&attr, host_cpu);
	if ((fd == -EACCES || fd == -EPERM) && !ws_event_is_kernel_only(event)) {
		attr.exclude_kernel = 1;
		attr.exclude_hv = 1;
		fd = open_event(&attr, host_cpu);
	}
	*pmu = fd < 0 ? NULL : ws_alloc(sizeof(**pmu), WS_ANY_NODE, NULL);
	if (*pmu) {
		**pmu = (struct ws_pmu){ fd, cpu,
					 attr.exclude_kernel && !ws_event_is_clock(event) };
		return 0;
	}
	if (fd >= 0)
		ws_host_syscall(__NR_close, fd, 0, 0, 0, 0, 0);
	if (!other)
		WRITE_ONCE(per_cpu(counting_task, cpu), NULL);
	return fd < 0 ? fd : -ENOMEM;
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

/* A thread closes all of its counters together, as it ends. */
void ws_pmu_close(struct ws_pmu *pmu)
{
	WRITE_ONCE(per_cpu(counting_task, pmu->cpu), NULL);
	ws_host_syscall(__NR_close, pmu->fd, 0, 0, 0, 0, 0);
	ws_free(pmu, sizeof(*pmu));
}
