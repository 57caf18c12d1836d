/* SPDX-License-Identifier: GPL-2.0 */
/* Compiling a queue with part of wsbench's source, and loading it into this process. */
#ifndef WS_COMPILE_H
#define WS_COMPILE_H

#include "custom/queue.h"

/* What the code will run on. The last two report every access to the tool. */
enum ws_target {
	WS_FOR_THREADS,
	WS_FOR_SIMULATOR,
	WS_FOR_CHECK
};

struct ws_compile_request {
	enum ws_target target;

	/*
	 * The C text to compile, which must define ws_plugin. With a @queue, it may include
	 * "custom/source.h" once it has defined WS_TASK_WORDS.
	 */
	const char *text;
	const struct ws_custom_queue *queue; /* may be NULL */
};

/*
 * Compile, unless the cache has the result, and set *@plugin to the address of ws_plugin. The code
 * stays loaded. The compiler's messages go to standard error.
 */
int ws_compile(const struct ws_compile_request *request, const void **plugin);

/* The user's queue @design in the hot loops of @workload. Only the first such call is slow. */
int ws_compile_queue(u64 design, u32 workload, enum ws_target target,
		     const struct ws_design **compiled);

#endif
