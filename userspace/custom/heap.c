// SPDX-License-Identifier: GPL-2.0
/* A user's queue on real threads allocates from the C library, within the run's memory limit. */
#include <malloc.h>

#include "observe/budget.h"
#include "queues/custom.h"

static struct ws_budget budget;
static __thread s64 credit;

/* Blocks are counted at their usable size, which is all that is known of one that is freed. */
static void spend(s64 bytes)
{
	if (budget.limits)
		ws_budget_spend(&budget, &credit, bytes);
}

static void *take(size_t size, size_t align, bool zeroed, const void *site)
{
	void *memory;

	spend(ws_budget_bytes(size));
	if (align > _Alignof(max_align_t))
		memory = ws_need(memalign(align, size));
	else
		memory = ws_need(zeroed ? calloc(1, size) : malloc(size));
	spend((s64)(malloc_usable_size(memory) - size));
	return memory;
}

static void release(void *memory, const void *site)
{
	spend(-(s64)malloc_usable_size(memory));
	free(memory);
}

static void *resize(void *memory, size_t size)
{
	spend(ws_budget_bytes(size) - (s64)malloc_usable_size(memory));
	memory = ws_need(realloc(memory, size ?: 1));
	spend((s64)(malloc_usable_size(memory) - size));
	return memory;
}

void ws_custom_open(struct ws_limits *limits, u32 workers)
{
	static const struct ws_allocator allocator = { take, release, .resize = resize };

	ws_budget_open(&budget, limits, ws_image);
	ws_budget_draw(&budget, workers * ws_budget_bytes(ws_image->thread_locals.size));
	ws_allocator = &allocator;
}

u64 ws_custom_close(void)
{
	budget.limits = NULL;
	return budget.peak;
}
