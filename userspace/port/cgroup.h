/* SPDX-License-Identifier: GPL-2.0 */
/* Finding the control groups whose limits bind this process, and reading figures from them. */
#ifndef WS_CGROUP_H
#define WS_CGROUP_H

#include "base/platform.h"

enum ws_cgroup_version {
	WS_CGROUP_V1,
	WS_CGROUP_V2,
	WS_NR_CGROUP_VERSIONS
};

/*
 * Visit the folder of this process's group for @controller, and then those of its
 * ancestors, since their limits bind too. A folder need not exist: a container may
 * show only the top of the path. @root is "" but in tests.
 */
void ws_cgroup_walk(const char *root, const char *controller,
		    void (*visit)(void *context, const char *folder,
				  enum ws_cgroup_version version),
		    void *context);

/* The number that follows @key on the first line that starts with it, or @otherwise. */
u64 ws_read_figure(const char *folder, const char *name, const char *key, u64 otherwise);

#endif
