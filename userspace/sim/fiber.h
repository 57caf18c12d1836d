/* SPDX-License-Identifier: GPL-2.0 */
/* Fibers: stacks between which one host thread switches without a system call. */
#ifndef WS_FIBER_H
#define WS_FIBER_H

#include "base/platform.h"

/* A user's queue gets as much as it has on real threads. */
#define WS_STACK_BYTES (1UL << 20)

/* A zeroed fiber stands for the host's own stack. */
struct ws_fiber {
	void *saved; /* its stack pointer while another fiber runs */
	void *stack;
};

/* The first switch to @fiber will call @entry, which must never return. A negative errno. */
int __must_check ws_fiber_create(struct ws_fiber *fiber, void (*entry)(void));
void ws_fiber_destroy(struct ws_fiber *fiber);

/* Suspend the caller, which is @from, and resume @to. */
void ws_fiber_switch(struct ws_fiber *from, const struct ws_fiber *to);

#endif
