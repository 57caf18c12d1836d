/* SPDX-License-Identifier: GPL-2.0 */
/* Huge pages for large tables. With small pages, every look-up would miss the TLB as well. */
#ifndef WS_HUGE_PAGES_H
#define WS_HUGE_PAGES_H

#include <sys/mman.h>
#include <unistd.h>

#include "base/platform.h"
#include "util/message.h"

/*
 * Return @memory, which is @bytes from malloc(), or NULL. The advice covers whole pages, since
 * realloc() has to copy a mapping that advice has split.
 */
static inline void *ws_prefer_huge_pages(void *memory, size_t bytes)
{
	const size_t offset = (uintptr_t)memory % getpagesize();

	if (memory && bytes >= 2 << 20)
		madvise((char *)memory - offset, bytes + offset, MADV_HUGEPAGE);
	return memory;
}

/* Return a zeroed table for free(), with one item to spare. */
static inline void *ws_huge_table(size_t count, size_t size)
{
	return ws_need(ws_prefer_huge_pages(calloc(count + 1, size), count * size));
}

#endif
