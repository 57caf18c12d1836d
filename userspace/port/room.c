// SPDX-License-Identifier: GPL-2.0
/*
 * How much memory this process can take. The kernel grants any mapping and calls
 * the OOM killer later, so the only way to fail politely is to ask first.
 */
#include <stdlib.h>

#include "room.h"

#define WS_MOST_RESERVED (1ULL << 30)

struct ws_cgroup_files {
	const char *marker; /* in its line of /proc/self/cgroup, just before the path */
	const char *mount;
	const char *limits[2];
	const char *usage;
	const char *cache[2]; /* keys in memory.stat */
};

static const struct ws_cgroup_files ws_cgroup_versions[] = {
	{
		.marker = "0::",
		.mount = "/sys/fs/cgroup",
		.limits = { "memory.max", "memory.high" },
		.usage = "memory.current",
		.cache = { "active_file ", "inactive_file " },
	},
	{
		.marker = ":memory:",
		.mount = "/sys/fs/cgroup/memory",
		.limits = { "memory.limit_in_bytes" },
		.usage = "memory.usage_in_bytes",
		.cache = { "total_active_file ", "total_inactive_file " },
	},
};

static FILE *ws_open_in(const char *folder, const char *name)
{
	char path[PATH_MAX];

	if (snprintf(path, sizeof(path), "%s/%s", folder, name) >= sizeof(path))
		return NULL;
	return fopen(path, "re");
}

/* The number on the first line that starts with @key, or @otherwise. */
static u64 ws_read_figure(const char *folder, const char *name, const char *key, u64 otherwise)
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

/* Leave a sixteenth of @total to the others, but no more than they could need in a moment. */
static u64 ws_spare(u64 available, u64 total)
{
	return available - min_t(u64, available, min_t(u64, total / 16, WS_MOST_RESERVED));
}

static u64 ws_machine_room(const char *root)
{
	u64 available = ws_read_figure(root, "proc/meminfo", "MemAvailable:", U64_MAX);

	if (available == U64_MAX)
		return U64_MAX;
	return ws_spare(available << 10, ws_read_figure(root, "proc/meminfo", "MemTotal:", 0)
						 << 10);
}

static u64 ws_group_room(const char *folder, const struct ws_cgroup_files *files)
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

/* Any ancestor's limit binds. In a container, only the top of @path may be there to read. */
static u64 ws_hierarchy_room(const char *root, const char *path,
			     const struct ws_cgroup_files *files)
{
	size_t top = strlen(root) + strlen(files->mount);
	char folder[PATH_MAX], *slash;
	u64 room = U64_MAX;

	if (snprintf(folder, sizeof(folder), "%s%s%s", root, files->mount, path) >= sizeof(folder))
		return room;
	for (;;) {
		room = min_t(u64, room, ws_group_room(folder, files));
		slash = strrchr(folder + top, '/');
		if (!slash)
			return room;
		*slash = '\0';
	}
}

u64 ws_memory_room(const char *root)
{
	FILE *groups = ws_open_in(root, "proc/self/cgroup");
	u64 room = ws_machine_room(root);
	char line[PATH_MAX];
	size_t i;

	if (!groups)
		return room;
	while (fgets(line, sizeof(line), groups)) {
		line[strcspn(line, "\n")] = '\0';
		for (i = 0; i < ARRAY_SIZE(ws_cgroup_versions); i++) {
			const struct ws_cgroup_files *files = &ws_cgroup_versions[i];
			const char *path = strstr(line, files->marker);

			if (!path)
				continue;
			path += strlen(files->marker);
			room = min_t(u64, room, ws_hierarchy_room(root, path, files));
		}
	}
	fclose(groups);
	return room;
}
