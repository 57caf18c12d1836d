// SPDX-License-Identifier: GPL-2.0
/*
 * How much memory this process can take. The kernel grants any mapping and calls
 * the OOM killer later, so the only way to fail politely is to ask first.
 */
#include "cgroup.h"
#include "available_memory.h"

#define WS_MOST_RESERVED (1ULL << 30)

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

static u64 ws_group_available(const char *folder, const struct ws_cgroup_files *files)
{
	u64 limit = U64_MAX, used;
	size_t i;

	for (i = 0; i < ARRAY_SIZE(files->limits) && files->limits[i]; i++)
		limit = min_t(u64, limit, ws_read_figure(folder, files->limits[i], "", U64_MAX));
	/* Version 1 writes "no limit" as a number close to 2^63. */
	if (limit >= 1ULL << 62)
		return U64_MAX;

	/* The page cache counts as usage, but gives way. */
	used = ws_read_figure(folder, files->usage, "", 0);
	for (i = 0; i < ARRAY_SIZE(files->cache); i++)
		used -= min_t(u64, used, ws_read_figure(folder, "memory.stat", files->cache[i], 0));
	return ws_spare(limit - min_t(u64, limit, used), limit);
}

static void ws_lower_available(void *context, const char *folder, enum ws_cgroup_version version)
{
	u64 *available = context;

	*available = min_t(u64, *available,
			   ws_group_available(folder, &ws_cgroup_versions[version]));
}

u64 ws_available_memory(const char *root)
{
	u64 available = ws_machine_available(root);

	ws_cgroup_walk(root, "memory", ws_lower_available, &available);
	return available;
}
