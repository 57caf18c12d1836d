// SPDX-License-Identifier: GPL-2.0
/* Performance counters for a user thread, through perf_event_open(). */
#include <glob.h>
#include <hwloc.h>
#include <linux/perf_event.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "host/pmu.h"
#include "pmu.h"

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

long ws_host_syscall(long number, long a, long b, long c, long d, long e, long f)
{
	const long result = syscall(number, a, b, c, d, e, f);

	return result == -1 ? -errno : result;
}

/*
 * A hybrid CPU has a PMU for each kind of core. Given a CPU, the kernel offers a generic event to
 * each until one that serves it accepts; a raw code must name its PMU. Software events follow the
 * thread.
 */
int ws_pmu_open(struct ws_pmu **pmu, const struct ws_event *event, int cpu)
{
	u32 type = event->type;

	if (type == PERF_TYPE_RAW)
		type = ws_pmu_raw_type("/sys/bus/event_source/devices", cpu);
	return ws_host_pmu_open(pmu, event, type, type == PERF_TYPE_SOFTWARE ? WS_ANY_CPU : cpu);
}
