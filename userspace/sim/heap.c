// SPDX-License-Identifier: GPL-2.0
/*
 * The heap of a user's queue, in simulated memory. It has the shape of glibc's: each thread keeps a
 * few freed blocks of each small size, and the rest go to a list that all threads share.
 */
#include "sim/hooks.h"

/* Small blocks have sizes in steps of this, and larger ones have four for each doubling. */
#define STEP 16
#define NR_SIZES (WS_SIM_SMALL_SIZES + 4 * 64)
#define MOST_CACHED 7

/* The instructions of a call to malloc() or free() that finds what it wants at once. */
#define INSTRUCTIONS 20

/* This lies before the memory that the queue gets. */
struct ws_sim_block {
	struct ws_sim_block *next; /* while it is free */
	u64 size;
};

struct ws_budget ws_heap_budget;
static struct ws_sim_block **shared; /* a list for each size */

void *ws_heap_take_fresh(size_t bytes, const char *name)
{
	const int cpu = ws_current->cpu;
	const int node = cpu == WS_ANY_CPU ? WS_ANY_NODE :
					     (int)ws_model_node(ws_platform.model, cpu);
	void *memory = ws_alloc(bytes, node, NULL);

	ws_name_block(memory, bytes, name, -1);
	if (memory)
		return memory;
	ws_limits_stop(ws_heap_budget.limits,
		       "memory: the queue's heap has outgrown the simulation's");
	return memset(ws_need(aligned_alloc(WS_ALIGN, ALIGN(bytes, WS_ALIGN))), 0, bytes);
}

/* Round *@size up, and return the number of its list. */
static u32 classify(u64 *size)
{
	u32 shift;

	*size = ALIGN(*size ?: 1, STEP);
	if (*size < WS_SIM_SMALL_SIZES * STEP)
		return *size / STEP;
	shift = fls64(*size - 1) - 3;
	*size = ALIGN(*size, BIT_ULL(shift));
	return WS_SIM_SMALL_SIZES + 4 * shift + (*size >> shift) - 5;
}

static struct ws_sim_block *take_new(u64 size, size_t align)
{
	struct ws_range *fresh = &ws_current->caller.fresh;
	const size_t most = size + align + sizeof(struct ws_sim_block);
	u8 *memory;

	if (fresh->size < most) {
		fresh->size = ALIGN(most, WS_PAGE_BYTES);
		fresh->at = ws_heap_take_fresh(fresh->size, "queues' heap");
	}
	memory = (u8 *)ALIGN((uintptr_t)fresh->at + sizeof(struct ws_sim_block), align);
	fresh->size -= memory + size - fresh->at;
	fresh->at = memory + size;
	return (struct ws_sim_block *)memory - 1;
}

static struct ws_sim_block *take_freed(u32 list, size_t align)
{
	struct ws_queue_caller *caller = &ws_current->caller;
	const bool cached = list < WS_SIM_SMALL_SIZES && caller->cached[list];
	struct ws_sim_block **head = cached ? &caller->cached[list] : &shared[list];
	struct ws_sim_block *block;

	if (!cached && *head)
		ws_observe(head, WS_ATOMIC, NULL);
	block = *head;
	if (!block || (uintptr_t)(block + 1) % align)
		return NULL;
	*head = block->next;
	if (cached)
		caller->nr_cached[list]--;
	ws_observe(block, WS_LOAD, NULL);
	return block;
}

static void *take(size_t wanted, size_t align, bool zeroed, const void *site)
{
	const u64 size = ALIGN(ws_budget_bytes(wanted), STEP);
	u64 room = size;
	struct ws_sim_block *block = take_freed(classify(&room), align);

	ws_budget_spend(&ws_heap_budget, &ws_current->caller.credit, (s64)size);
	ws_spend(INSTRUCTIONS * ws_costs.instruction);
	if (!block)
		block = take_new(room, align);
	else if (zeroed)
		__tsan_memset(block + 1, 0, size);
	block->size = size;
	return block + 1;
}

static void release(void *memory, const void *site)
{
	struct ws_sim_block *block = (struct ws_sim_block *)memory - 1, **head;
	struct ws_queue_caller *caller = &ws_current->caller;
	const u32 list = classify(&(u64){ block->size });

	ws_budget_spend(&ws_heap_budget, &caller->credit, -(s64)block->size);
	ws_spend(INSTRUCTIONS * ws_costs.instruction);
	ws_observe(block, WS_STORE, NULL);
	if (list < WS_SIM_SMALL_SIZES && caller->nr_cached[list] < MOST_CACHED) {
		head = &caller->cached[list];
		caller->nr_cached[list]++;
	} else {
		head = &shared[list];
		ws_observe(head, WS_ATOMIC, NULL);
	}
	block->next = *head;
	*head = block;
}

static size_t size_of(void *memory, const void *site)
{
	return ((struct ws_sim_block *)memory)[-1].size;
}

void ws_heap_open(struct ws_limits *limits)
{
	static const struct ws_allocator allocator = { take, release, size_of };

	ws_budget_open(&ws_heap_budget, limits, ws_image);
	shared = ws_heap_take_fresh(NR_SIZES * sizeof(*shared), "malloc: free lists");
	ws_allocator = &allocator;
}
