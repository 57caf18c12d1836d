/* SPDX-License-Identifier: GPL-2.0 */
/*
 * All the memory of a queue under check, apart from its file-scope variables. Each struct wsq, each
 * ring and each allocation is a block with a gap on either side, so that any address tells at once
 * whether it may be used. A freed block is not used again until many others have been freed.
 */
#ifndef WS_CHECK_HEAP_H
#define WS_CHECK_HEAP_H

#include "check/trace.h"
#include "observe/image.h"

struct ws_heap_use {
	u64 blocks; /* that the queue has allocated, and not freed */
	u64 bytes;  /* in all blocks that are not freed */
	u64 taken;  /* the bytes that were ever allocated */
};

extern struct ws_heap_use ws_heap_use;
extern const struct ws_allocator ws_check_allocator;

/* Forget every block, and put the file-scope variables back as they were when first seen. */
void ws_heap_reset(void);

/* A zeroed block that the checker gives to the queue. It belongs to @thread. */
void *ws_heap_give(size_t size, size_t align, enum ws_holder holder, u32 thread);

/* The thread-local variables of @thread. */
void *ws_heap_thread_locals(u32 thread);

/* Whether the queue may use these bytes, or else which fault that is. */
enum ws_fault ws_heap_judge(const void *at, size_t size);

/* Whether an access to @at would be an overrun of memory that the queue has. */
bool ws_heap_is_near(const void *at);

/* Where @at lies. It may be in the gap beside a block. */
struct ws_place ws_heap_place(const void *at);

#endif
