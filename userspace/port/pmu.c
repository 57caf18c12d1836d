// SPDX-License-Identifier: GPL-2.0
/* Performance counters for a user thread, through perf_event_open(). */
#include <glob.h>
#include <hwloc.h>
#include <libgen.h>
#include <linux/perf_event.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "resources.h"
#include "host/pmu.h"

/* Whether the file at @path is a list of CPUs that has @cpu. */
static bool lists(const char *path, int cpu)
{
	hwloc_bitmap_t cpus = hwloc_bitmap_alloc();
	FILE *file = fopen(path, "re");
	char *list = NULL;
	const bool found = file && cpus && fscanf(file, "%m[^\n]", &list) == 1 &&
			   !hwloc_bitmap_list_sscanf(cpus, list) && hwloc_bitmap_isset(cpus, cpu);

	if (file)
		fclose(file);
	hwloc_bitmap_free(cpus);
	free(list);
	return found;
}

/* Only core PMUs have a file "cpus"; the others have "cpumask". */
u32 ws_pmu_raw_type(const char *devices, int cpu)
{
	char pattern[PATH_MAX];
	u32 type = PERF_TYPE_RAW;
	glob_t found;

	snprintf(pattern, sizeof(pattern), "%s/*/cpus", devices);
	if (cpu == WS_ANY_CPU || glob(pattern, 0, NULL, &found))
		return type;
	for (char **path = found.gl_pathv; *path; path++) {
		if (lists(*path, cpu)) {
			type = ws_read_figure(dirname(*path), "type", "", type);
			break;
		}
	}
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
