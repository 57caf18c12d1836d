/* SPDX-License-Identifier: GPL-2.0 */
/*
 * In memory.h no load reads from a later store, but in C11 one may. That matters where a slot is
 * used again: unless a thief's read of its task happens before the next write to that slot, the
 * thief may get the newer task in its place. This watches for such a pair.
 */
#ifndef WS_REUSE_H
#define WS_REUSE_H

#include "base/platform.h"

/*
 * Some such write was ordered only by depending on a relaxed load. CPUs honour that; C11 does not.
 */
extern const void *ws_dependent_write;

/* An execution begins. */
void ws_reuse_reset(void);

/* The running thread has read or written @value at @at. */
void ws_reuse_read(const void *at, u64 value);
void ws_reuse_write(const void *at, u64 value, const void *site);

/* Its call has returned the task whose first word is @task, or 0 for none. */
void ws_reuse_keep(u64 task);

/* The execution has ended with no other fault, which would have been easier to follow. */
void ws_reuse_judge(void);

#endif
