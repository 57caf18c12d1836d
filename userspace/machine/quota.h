/* SPDX-License-Identifier: GPL-2.0 */
/* The CPU quota of this process's control groups, as a container's CPU limit sets it. */
#ifndef WS_QUOTA_H
#define WS_QUOTA_H

#include "base/platform.h"

struct ws_quota {
	double cpus;   /* the tightest quota over its period, or 0 if there is none */
	u64 throttles; /* it rises whenever a quota has stopped the threads */
};

/* Read the quota from the cgroup files under @root, which is "" except in tests. */
struct ws_quota ws_read_quota(const char *root);

#endif
