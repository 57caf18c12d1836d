// SPDX-License-Identifier: GPL-2.0
/*
 * Reads what the machine and the control groups leave to this process. The kernel grants any
 * mapping and calls the OOM killer later, so the only way to fail politely is to ask first.
 */
#include <stdlib.h>

#include "resources.h"
#include "base/text.h"

#define WS_MOST_RESERVED (1ULL << 30)

enum ws_cgroup_version {
	WS_CGROUP_V1,
	WS_CGROUP_V2,
	WS_NR_CGROUP_VERSIONS
};

struct ws_cgroup_files {
	const char *limits[2];
	const char *usage;
	const char *cache[2]; /* keys in memory.stat */
};

static const struct ws_cgroup_files ws_cgroup_versions[WS_NR_CGROUP_VERSIONS] = {
	[WS_CGROUP_V1] = {
		.limits = { "memory.limit_in_bytes" },
		.usage = "memory.usage_in_bytes",
		.cache = { "total_active_file ", "total_inactive_file " },
	},
	[WS_CGROUP_V2] = {
		.limits = { "memory.max", "memory.high" },
		.usage = "memory.current",
		.cache = { "active_file ", "inactive_file " },
	},
};

static FILE *ws_open_in(const char *folder, const char *name)
{
	char path[PATH_MAX];

	if (snprintf(path, sizeof(path), "%s/%s", folder, name) >= sizeof(path))
		return NULL;
	return fopen(path, "re");
}

u64 ws_read_figure(const char *folder, const char *name, const char *key, u64 otherwise)
{
	FILE *file = ws_open_in(folder, name);
	size_t skip = strlen(key);
	char line[128], *end;
	u64 figure;

	if (!file)
		return otherwise;
	while (fgets(line, sizeof(line), file)) {
		if (strncmp(line, key, skip))
			continue;
		figure = strtoull(line + skip, &end, 10);
		if (end != line + skip)
			otherwise = figure;
		break;
	}
	fclose(file);
	return otherwise;
}

static bool ws_lists(struct ws_span controllers, const char *controller)
{
	struct ws_span name;

	while (ws_span_next(&controllers, ',', &name)) {
		if (ws_span_is(name, controller))
			return true;
	}
	return false;
}

/*
 * Visit the folder of this process's group for @controller, and then those of its ancestors, since
 * their limits bind too. A folder need not exist: a container may show only the top of the path.
 * Each line of /proc/self/cgroup is ID:CONTROLLERS:PATH. Version 2 names no controller.
 */
static void ws_cgroup_walk(const char *root, const char *controller,
			   void (*visit)(void *context, const char *folder,
					 enum ws_cgroup_version version),
			   void *context)
{
	FILE *groups = ws_open_in(root, "proc/self/cgroup");
	char line[PATH_MAX], folder[PATH_MAX];

	if (!groups)
		return;
	while (fgets(line, sizeof(line), groups)) {
		struct ws_span path = { line, strcspn(line, "\n") }, id, controllers;
		enum ws_cgroup_version version;
		char *end;
		int length;

		if (!ws_span_next(&path, ':', &id) || !ws_span_next(&path, ':', &controllers) ||
		    !path.at)
			continue;
		version = controllers.length ? WS_CGROUP_V1 : WS_CGROUP_V2;
		if (version == WS_CGROUP_V1 && !ws_lists(controllers, controller))
			continue;
		length = snprintf(folder, sizeof(folder), "%s/sys/fs/cgroup%s%s%.*s", root,
				  version == WS_CGROUP_V1 ? "/" : "",
				  version == WS_CGROUP_V1 ? controller : "", (int)path.length,
				  path.at);
		if (length >= sizeof(folder))
			continue;
		for (end = folder + length; end;
		     end = strrchr(folder + length - path.length, '/')) {
			*end = '\0';
			visit(context, folder, version);
		}
	}
	fclose(groups);
}

/* Leave a sixteenth of @total to the others, but no more than they could need in a moment. */
static u64 ws_spare(u64 available, u64 total)
{
	return available - min_t(u64, available, min_t(u64, total / 16, WS_MOST_RESERVED));
}

static u64 ws_machine_available(const char *root)
{
	u64 available = ws_read_figure(root, "proc/meminfo", "MemAvailable:", U64_MAX);

	if (available == U64_MAX)
		return U64_MAX;
	return ws_spare(available << 10, ws_read_figure(root, "proc/meminfo", "MemTotal:", 0)
						 << 10);
}

static void ws_lower_available(void *context, const char *folder, enum ws_cgroup_version version)
{
	const struct ws_cgroup_files *files = &ws_cgroup_versions[version];
	u64 *available = context, limit = U64_MAX, used;

	for (size_t i = 0; i < ARRAY_SIZE(files->limits) && files->limits[i]; i++)
		limit = min_t(u64, limit, ws_read_figure(folder, files->limits[i], "", U64_MAX));
	/* Version 1 writes "no limit" as a number close to 2^63. */
	if (limit >= 1ULL << 62)
		return;

	/* The page cache counts as usage, but gives way. */
	used = ws_read_figure(folder, files->usage, "", 0);
	for (size_t i = 0; i < ARRAY_SIZE(files->cache); i++)
		used -= min_t(u64, used, ws_read_figure(folder, "memory.stat", files->cache[i], 0));
	*available = min_t(u64, *available, ws_spare(limit - min_t(u64, limit, used), limit));
}

u64 ws_available_memory(const char *root)
{
	u64 available = ws_machine_available(root);

	ws_cgroup_walk(root, "memory", ws_lower_available, &available);
	return available;
}

/* A group without a quota has "max" in version 2, and -1 in version 1. Either gives 0 here. */
static double ws_group_cpus(const char *folder, enum ws_cgroup_version version)
{
	double quota = 0, period = 0;
	char line[64], *rest;
	FILE *file;

	if (version == WS_CGROUP_V1) {
		quota = (double)(s64)ws_read_figure(folder, "cpu.cfs_quota_us", "", 0);
		period = (double)ws_read_figure(folder, "cpu.cfs_period_us", "", 0);
	}
	file = version == WS_CGROUP_V2 ? ws_open_in(folder, "cpu.max") : NULL;
	if (file) {
		quota = strtod(fgets(line, sizeof(line), file) ?: "", &rest);
		period = strtod(rest, NULL);
		fclose(file);
	}
	return quota > 0 && period > 0 ? quota / period : 0;
}

static void ws_add_quota(void *context, const char *folder, enum ws_cgroup_version version)
{
	const double cpus = ws_group_cpus(folder, version);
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

	ws_cgroup_walk(root, "cpu", ws_add_quota, &quota);
	return quota;
}
