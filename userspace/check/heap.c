// SPDX-License-Identifier: GPL-2.0
/*
 * The arena has a region for each power of two, cut into slots of that size. Each holds one block:
 *
 *   [ header | gap | the block | gap ]
 *
 * Every change goes through the journal, so ending an execution also undoes its allocations.
 */
#include "check/execution.h"

#include <sys/mman.h>

#include "check/memory.h"

#define LEAST_BITS 7
#define REGION_BITS 30
#define NR_REGIONS (REGION_BITS - LEAST_BITS + 1)
#define ARENA_BYTES ((size_t)NR_REGIONS << REGION_BITS)
#define LEAST_GAP 64
#define BITS_OF_SIZE 64

/* The freed blocks of one size wait until they are this many, or have this many bytes. */
#define QUARANTINE_BLOCKS 1024
#define QUARANTINE_BYTES (64 << 20)

/* The start of a block from malloc() is filled with this, which is no task, index or pointer. */
#define JUNK 0xa5
#define JUNK_BYTES 256

struct header {
	u64 size;
	u32 offset; /* of the block in its slot; 0 if the slot was never used */
	u32 number; /* of an allocation, or else of the thread */
	enum ws_holder holder;
	bool freed;
	struct header *next_freed;
};

static struct region {
	u64 used; /* slots */
	u64 nr_freed;
	struct header *first_freed, *last_freed;
} regions[NR_REGIONS];

static u8 *arena;
static u32 allocations;
static void *thread_locals[WS_CHECK_THREADS + 1];

struct ws_heap_use ws_heap_use;

void ws_heap_reset(void)
{
	static void *originals[WS_NR_GLOBALS];

	if (!arena)
		arena = (u8 *)ALIGN((uintptr_t)ws_reserve(ARENA_BYTES + BIT(REGION_BITS)),
				    BIT(REGION_BITS));
	for (size_t i = 0; i < NR_REGIONS; i++) {
		if (regions[i].used)
			madvise(arena + (i << REGION_BITS), regions[i].used << (LEAST_BITS + i),
				MADV_DONTNEED);
	}
	memset(regions, 0, sizeof(regions));
	ws_heap_use = (struct ws_heap_use){};
	memset(thread_locals, 0, sizeof(thread_locals));
	allocations = 0;

	for (u32 i = 0; i < WS_NR_GLOBALS; i++) {
		const struct ws_range *range = &ws_image->globals[i];

		if (!range->size)
			continue;
		if (!originals[i])
			originals[i] = memcpy(ws_need(malloc(range->size)), range->at, range->size);
		memcpy(range->at, originals[i], range->size);
		ws_heap_use.bytes += range->size;
	}
}

/* The header of the slot that holds @at, or NULL if that is not a slot in use. */
static struct header *header_of(const void *at)
{
	const size_t offset = (uintptr_t)at - (uintptr_t)arena;
	struct header *header;

	if (offset >= ARENA_BYTES)
		return NULL;
	header = (void *)((uintptr_t)at & -BIT(LEAST_BITS + (offset >> REGION_BITS)));
	return header->offset ? header : NULL;
}

enum ws_fault ws_heap_judge(const void *at, size_t size)
{
	const struct header *header = header_of(at);
	size_t offset;

	for (u32 i = 0; !header && i < WS_NR_GLOBALS; i++) {
		if (ws_range_has(&ws_image->globals[i], at) &&
		    ws_range_has(&ws_image->globals[i], at + size - 1))
			return WS_FAULT_NONE;
	}
	if (!header)
		return WS_FAULT_OUT_OF_BOUNDS;
	offset = (const u8 *)at - (const u8 *)header - header->offset;
	if (offset >= header->size || size > header->size - offset)
		return WS_FAULT_OUT_OF_BOUNDS;
	return header->freed ? WS_FAULT_FREED : WS_FAULT_NONE;
}

bool ws_heap_is_near(const void *at)
{
	bool near = (uintptr_t)at - (uintptr_t)arena < ARENA_BYTES;

	for (u32 i = 0; i < WS_NR_GLOBALS; i++) {
		const struct ws_range *range = &ws_image->globals[i];

		near |= range->size && (uintptr_t)at - (uintptr_t)range->at < 2 * range->size;
	}
	return near;
}

struct ws_place ws_heap_place(const void *at)
{
	const struct header *header = header_of(at);
	const struct ws_range *early = &ws_image->globals[WS_EARLY_BLOCKS];

	if (header)
		return (struct ws_place){ header->holder, header->number,
					  (const u8 *)at - (const u8 *)header - header->offset,
					  header->size };
	if (ws_range_has(early, at))
		return (struct ws_place){ WS_BLOCK, 0, (const u8 *)at - early->at, early->size };
	if (ws_range_has(&ws_image->globals[WS_VARIABLES], at))
		return (struct ws_place){ WS_VARIABLE, 0, (s64)((uintptr_t)at - ws_image->base) };
	return (struct ws_place){};
}

static void fill(u8 *at, int byte, size_t size)
{
	ws_effort += size / sizeof(u64);
	ws_journal_note(at, size, false);
	memset(at, byte, size);
}

/* A slot that was never used is zero. */
static struct header *take_slot(size_t bytes, bool *fresh, const void *site)
{
	const u32 bits = max_t(u32, fls64(bytes - 1), LEAST_BITS);
	struct region *region = &regions[min_t(u32, bits, REGION_BITS) - LEAST_BITS];
	struct header *header = region->first_freed;

	*fresh = region->nr_freed <= QUARANTINE_BLOCKS &&
		 (region->nr_freed < 2 || region->nr_freed << bits <= QUARANTINE_BYTES);
	if (bits > REGION_BITS || (*fresh && region->used >> (REGION_BITS - bits)))
		ws_refuse_unseen(site, "allocates several hundred MiB");
	if (*fresh) {
		header = (void *)arena + ((region - regions) << REGION_BITS) +
			 (region->used << bits);
		ws_journal_set(region->used, region->used + 1);
		return header;
	}
	ws_journal_set(region->first_freed, header->next_freed);
	ws_journal_set(region->nr_freed, region->nr_freed - 1);
	ws_cells_drop((u8 *)header + header->offset, header->size);
	return header;
}

static void *take_block(struct header wanted, size_t align, bool zeroed, const void *site)
{
	const size_t size = min_t(size_t, wanted.size, BIT(REGION_BITS));
	struct header *header;
	bool fresh;
	u8 *block;

	wanted.offset = min_t(size_t, ALIGN(LEAST_GAP, align), BIT(REGION_BITS));
	header = take_slot(wanted.offset + size + size / 2 + LEAST_GAP / 2, &fresh, site);
	ws_journal_set(*header, wanted);
	ws_journal_set(ws_heap_use.bytes, ws_heap_use.bytes + size);
	block = (u8 *)header + header->offset;
	if (!zeroed)
		fill(block, JUNK, min_t(size_t, size, JUNK_BYTES));
	else if (!fresh)
		fill(block, 0, size);
	return block;
}

void *ws_heap_give(size_t size, size_t align, enum ws_holder holder, u32 thread)
{
	return take_block((struct header){ size, .number = thread, .holder = holder }, align, true,
			  NULL);
}

void *ws_heap_thread_locals(u32 thread)
{
	const struct ws_range *initial = &ws_image->initial;
	void *block = thread_locals[thread];

	if (block)
		return block;
	block = ws_heap_give(ws_image->thread_locals.size, ws_image->thread_alignment,
			     WS_THREAD_LOCALS, thread);
	ws_journal_set(thread_locals[thread], block);
	ws_journal_note(block, initial->size, false);
	return memcpy(block, initial->at, initial->size);
}

static void *take(size_t size, size_t align, bool zeroed, const void *site)
{
	void *block;

	ws_hooks_flush();
	ws_rarity_note(fls64(size));
	ws_journal_set(allocations, allocations + 1);
	ws_journal_set(ws_heap_use.blocks, ws_heap_use.blocks + 1);
	ws_journal_set(ws_heap_use.taken, ws_heap_use.taken + size);
	block = take_block((struct header){ size, .number = allocations, .holder = WS_BLOCK },
			   align, zeroed, site);
	ws_execution_record((struct ws_step){ WS_STEP_ALLOCATE, .site = site, .at = block,
					      .value = size });
	return block;
}

/* The header of an allocation that is about to be freed. */
static struct header *header_to_free(void *block, const void *site)
{
	struct header *header = header_of(block);

	if (header && header->holder == WS_BLOCK && !header->freed &&
	    block == (u8 *)header + header->offset)
		return header;
	ws_execution_fail((struct ws_step){ WS_STEP_FREE, .site = site, .at = block },
			  WS_FAULT_BAD_FREE);
}

static void release(void *block, const void *site)
{
	struct region *region;
	struct header *header;

	/* A destructor may run as the process exits. */
	if (!ws_observer)
		return;
	ws_hooks_flush();
	ws_execution_step();
	header = header_to_free(block, site);
	region = &regions[((u8 *)header - arena) >> REGION_BITS];
	ws_rarity_note(BITS_OF_SIZE + fls64(header->size));
	ws_journal_set(header->freed, true);
	ws_journal_set(*(region->nr_freed ? &region->last_freed->next_freed : &region->first_freed),
		       header);
	ws_journal_set(region->last_freed, header);
	ws_journal_set(region->nr_freed, region->nr_freed + 1);
	ws_journal_set(ws_heap_use.blocks, ws_heap_use.blocks - 1);
	ws_journal_set(ws_heap_use.bytes, ws_heap_use.bytes - header->size);
	ws_execution_record((struct ws_step){ WS_STEP_FREE, .site = site, .at = block });
}

static size_t size_of(void *block, const void *site)
{
	return header_to_free(block, site)->size;
}

const struct ws_allocator ws_check_allocator = { take, release, size_of };
