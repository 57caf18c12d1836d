// SPDX-License-Identifier: GPL-2.0
/* Performance counters for a user thread, through perf_event_open(). */
#include <glob.h>
#include <hwloc.h>
#include <linux/perf_event.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/events.h"
#include "pmu.h"

struct ws_pmu {
	int fd;
	bool user_only;
};

/* The first line of a device's file, to be freed, or NULL. */
static char *read_attribute(const char *device, const char *name)
{
	char path[PATH_MAX], *line = NULL;
	FILE *file;

	snprintf(path, sizeof(path), "%s/%s", device, name);
	file = fopen(path, "re");
	if (!file)
		return NULL;
	if (fscanf(file, "%m[^\n]", &line) != 1)
		line = NULL;
	fclose(file);
	return line;
}

/* Only core PMUs have a file "cpus"; the others have "cpumask". */
static bool serves(const char *device, int cpu)
{
	char *list = read_attribute(device, "cpus");
	hwloc_bitmap_t cpus = hwloc_bitmap_alloc();
	bool found;

	found = list && cpus && !hwloc_bitmap_list_sscanf(cpus, list) &&
		hwloc_bitmap_isset(cpus, cpu);
	hwloc_bitmap_free(cpus);
	free(list);
	return found;
}

u32 ws_pmu_raw_type(const char *devices, int cpu)
{
	char pattern[PATH_MAX], *number = NULL;
	u32 type;
	glob_t found;
	size_t i;

	snprintf(pattern, sizeof(pattern), "%s/*", devices);
	if (cpu == WS_ANY_CPU || glob(pattern, 0, NULL, &found))
		return PERF_TYPE_RAW;
	for (i = 0; i < found.gl_pathc && !number; i++)
		if (serves(found.gl_pathv[i], cpu))
			number = read_attribute(found.gl_pathv[i], "type");
	type = number ? strtoul(number, NULL, 10) : PERF_TYPE_RAW;
	free(number);
	globfree(&found);
	return type;
}

static int open_event(struct perf_event_attr *attr, int cpu)
{
	int fd = (int)syscall(SYS_perf_event_open, attr, 0, cpu, -1, PERF_FLAG_FD_CLOEXEC);

	return fd < 0 ? -errno : fd;
}

int ws_pmu_open(struct ws_pmu **pmu, const struct ws_event *event, int cpu)
{
	struct perf_event_attr attr = {
		.size = sizeof(attr),
		.type = event->type,
		.config = event->config,
		.read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING,
		.disabled = 1,
		.exclude_guest = 1, /* as perf stat does; Apple's PMU requires it */
	};
	int fd;

	/*
	 * A hybrid CPU has a PMU for each kind of core. Given a CPU, the kernel
	 * offers a generic event to each until one that serves it accepts; a
	 * raw code must name its PMU. Software events follow the thread.
	 */
	if (event->type == PERF_TYPE_RAW)
		attr.type = ws_pmu_raw_type("/sys/bus/event_source/devices", cpu);
	if (event->type == PERF_TYPE_SOFTWARE)
		cpu = WS_ANY_CPU;

	fd = open_event(&attr, cpu);
	if ((fd == -EACCES || fd == -EPERM) && !ws_event_is_kernel_only(event)) {
		attr.exclude_kernel = 1;
		attr.exclude_hv = 1;
		fd = open_event(&attr, cpu);
	}
	if (fd < 0)
		return fd;

	*pmu = malloc(sizeof(**pmu));
	if (!*pmu) {
		close(fd);
		return -ENOMEM;
	}
	(*pmu)->fd = fd;
	(*pmu)->user_only = attr.exclude_kernel && !ws_event_is_clock(event);
	return 0;
}

/* A failure here shows in the reading, as a counter that was never enabled. */
void ws_pmu_enable(struct ws_pmu *pmu)
{
	ioctl(pmu->fd, PERF_EVENT_IOC_ENABLE, 0);
}

void ws_pmu_disable(struct ws_pmu *pmu)
{
	ioctl(pmu->fd, PERF_EVENT_IOC_DISABLE, 0);
}

void ws_pmu_read(struct ws_pmu *pmu, struct ws_reading *reading)
{
	u64 words[3];

	if (read(pmu->fd, words, sizeof(words)) != sizeof(words)) {
		*reading = (struct ws_reading){ .error = -EIO };
		return;
	}
	*reading = (struct ws_reading){
		.value = words[0],
		.enabled_ns = words[1],
		.running_ns = words[2],
		.user_only = pmu->user_only,
	};
}

void ws_pmu_close(struct ws_pmu *pmu)
{
	close(pmu->fd);
	free(pmu);
}
