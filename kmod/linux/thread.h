/* SPDX-License-Identifier: GPL-2.0 */
/* What thread.c and scheduler.c both know of a thread. */
#ifndef WS_THREAD_H
#define WS_THREAD_H

#include "base/platform.h"

struct ws_thread {
	struct task_struct *task;
	void (*body)(void *arg);
	void *arg;
	struct ws_signal returned;
	u64 away_ns; /* see struct ws_absence */
};

/* The function of each of our kthreads. @data is its struct ws_thread. */
int ws_thread_main(void *data);

#endif
