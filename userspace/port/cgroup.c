// SPDX-License-Identifier: GPL-2.0
/* Finding the control groups whose limits bind this process, and reading figures from them. */
#include <stdlib.h>

#include "cgroup.h"
#include "base/text.h"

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

/* Each line of /proc/self/cgroup is ID:CONTROLLERS:PATH. Version 2 names no controller. */
void ws_cgroup_walk(const char *root, const char *controller,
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
