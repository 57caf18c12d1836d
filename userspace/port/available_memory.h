/* SPDX-License-Identifier: GPL-2.0 */
/* How much memory this process can take without pressing its host. */
#ifndef WS_AVAILABLE_MEMORY_H
#define WS_AVAILABLE_MEMORY_H

#include "base/platform.h"

/*
 * The least that the machine and each enclosing cgroup can spare, in bytes, or
 * U64_MAX if none of them says. @root is where proc and sys are: "" but in tests.
 */
u64 ws_available_memory(const char *root);

#endif
