/* SPDX-License-Identifier: GPL-2.0 */
/*
 * How wsbench calls a user's queue. In the tool the two are separate translation units, and this is
 * all that they share. So it includes nothing, is also C++, and has only names with our full
 * prefix.
 */
#ifndef WS_CUSTOM_CALLS_H
#define WS_CUSTOM_CALLS_H

/* The module has both in one unit. */
#ifndef WS_ENTRY
#define WS_ENTRY extern
#endif

/* These go by value, so that no task need be in memory. */
struct wsbench_task {
	unsigned long long word[4];
};

struct wsbench_taken {
	struct wsbench_task task;
	unsigned long long count; /* 0 if there was no task; more than 1 after a batch */
};

/* The size and alignment of struct wsq, and the value of __cplusplus, or 0. */
struct wsbench_shape {
	unsigned long long size;
	unsigned long long alignment;
	long cplusplus;
	long inlined; /* the calls are certain to be */
};

#pragma GCC visibility push(default)
#ifdef __cplusplus
extern "C" {
#endif

WS_ENTRY void wsbench_init(void *queue, void *slots, unsigned long long size);
WS_ENTRY void wsbench_destroy(void *queue);
WS_ENTRY int wsbench_push(void *queue, struct wsbench_task task);
WS_ENTRY struct wsbench_taken wsbench_pop(void *queue);
WS_ENTRY struct wsbench_taken wsbench_steal(void *queue);
WS_ENTRY struct wsbench_taken wsbench_steal_batch(void *queue, void *own);
WS_ENTRY unsigned long long wsbench_size(void *queue);

extern const struct wsbench_shape wsbench_shape;

#ifdef __cplusplus
}
#endif
#pragma GCC visibility pop

#endif
