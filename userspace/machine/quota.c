// SPDX-License-Identifier: GPL-2.0
/* The CPU quota of this process's control groups, as a container's CPU limit sets it. */
#include "machine/machine.h"
#include "port/cgroup.h"
#include "util/file.h"
#include "util/message.h"

/* A group without a quota has "max" in version 2, and -1 in version 1. Either gives 0 here. */
static double group_cpus(const char *folder, enum ws_cgroup_version version)
{
	double quota, period;

	if (version == WS_CGROUP_V1) {
		quota = (double)(s64)ws_read_figure(folder, "cpu.cfs_quota_us", "", 0);
		period = (double)ws_read_figure(folder, "cpu.cfs_period_us", "", 0);
	} else {
		char *path __free(free) = ws_sprintf("%s/cpu.max", folder);
		char *line __free(free) = ws_read_line(path), *rest;

		quota = strtod(line ?: "", &rest);
		period = strtod(rest, NULL);
	}
	return quota > 0 && period > 0 ? quota / period : 0;
}

static void add_group(void *context, const char *folder, enum ws_cgroup_version version)
{
	const double cpus = group_cpus(folder, version);
	struct ws_quota *quota = context;

	if (!cpus)
		return;
	if (!quota->cpus || cpus < quota->cpus)
		quota->cpus = cpus;
	quota->throttles += ws_read_figure(folder, "cpu.stat", "nr_throttled ", 0);
}

struct ws_quota ws_read_quota(const char *root)
{
	struct ws_quota quota = {};

	ws_cgroup_walk(root, "cpu", add_group, &quota);
	return quota;
}
