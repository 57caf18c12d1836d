/* SPDX-License-Identifier: GPL-2.0 */
/* Noticing that this process was paused: by a stop signal, the cgroup freezer or a debugger. */
#ifndef WS_PAUSE_H
#define WS_PAUSE_H

#include "base/platform.h"

/* A zeroed watch is valid, and is not watching. */
struct ws_pause_watch {
	struct ws_thread *thread;
	int epoll_fd;
	int end_fd;
	bool paused;
};

/* The watch uses no CPU time until it ends. Returns a negative errno. */
int __must_check ws_pause_watch_start(struct ws_pause_watch *watch);

/* Stop watching, and return whether the process was paused. Later calls give the same answer. */
bool ws_pause_watch_end(struct ws_pause_watch *watch);

#endif
