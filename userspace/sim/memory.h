/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The simulated machine's memory. It is one mapping, so an address leads straight to the
 * state of its cache line. Stacks and constants lie outside it, and always hit in the cache.
 * No address is used twice in a run, so a line can still be named after it has been freed.
 */
#ifndef WS_SIM_MEMORY_H
#define WS_SIM_MEMORY_H

#include "sim/model.h"

#define WS_NO_CPU 0xffff
#define WS_PAGE_BYTES 4096

struct ws_sharing;

struct ws_line {
	u64 busy_until;		    /* when the last request for it will have been served */
	struct ws_sharing *sharing; /* who uses which word, once it is fought over */
	u64 wait;		    /* the time that transfers of it took, with their queueing */
	u32 transfers;		    /* within the measured window */
	u16 owner;     /* one more than the only CPU that holds it, or 0 if none or several do */
	u8 node;       /* its home */
	u8 contention; /* the transfers that involved a write, up to a few */
	u64 sharers[]; /* a bit for each CPU that holds it */
};

struct ws_memory {
	char *base;
	size_t size;
	size_t used;
	char *lines;
	size_t line_stride;
	u32 set_words;	 /* in a set of CPUs */
	u64 host_budget; /* the bytes of the host's memory that may still be taken */
};

extern struct ws_memory ws_memory;

/* Make room for @bytes of allocations, for CPUs numbered below @nr_cpus. A negative errno. */
int __must_check ws_memory_init(u64 bytes, u32 nr_cpus);
void ws_memory_release(void);

/* Zeroed memory whose home is @node, or NULL if the host cannot spare it. */
void *__must_check ws_memory_take(size_t bytes, int node);

/* Move the homes of @memory, which was taken from node 0, to each of @nodes in turn. */
void ws_memory_spread(const void *memory, size_t bytes, u64 nodes);

static inline bool ws_memory_contains(const void *address)
{
	return (uintptr_t)address - (uintptr_t)ws_memory.base < ws_memory.size;
}

static inline struct ws_line *ws_line_at(size_t number)
{
	return (struct ws_line *)(ws_memory.lines + number * ws_memory.line_stride);
}

static inline bool ws_set_has(const u64 *set, u32 cpu)
{
	return set[cpu / 64] & BIT_ULL(cpu % 64);
}

static inline void ws_set_add(u64 *set, u32 cpu)
{
	set[cpu / 64] |= BIT_ULL(cpu % 64);
}

static inline void ws_set_remove(u64 *set, u32 cpu)
{
	set[cpu / 64] &= ~BIT_ULL(cpu % 64);
}

static inline void ws_set_make_only(u64 *set, u32 cpu)
{
	for (u32 i = 0; i < ws_memory.set_words; i++)
		set[i] = i == cpu / 64 ? BIT_ULL(cpu % 64) : 0;
}

#endif
