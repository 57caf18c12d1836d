/* SPDX-License-Identifier: GPL-2.0 */
/* What the module asks of its allocator, beyond ws_alloc() and ws_free(). */
#ifndef WS_MEMORY_H
#define WS_MEMORY_H

#include <linux/types.h>

/* The bytes that ws_alloc() has given out and ws_free() has not had back. */
u64 ws_memory_held(void);

/* Count one allocation or thread creation. True if the fail_nth parameter wants it to fail. */
bool ws_should_fail(void);

#endif
