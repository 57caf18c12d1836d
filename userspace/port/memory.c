// SPDX-License-Identifier: GPL-2.0
/* Memory on user threads: small blocks from the heap, large ones mapped and made resident. */
#include <linux/mempolicy.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "faults.h"
#include "resources.h"

#define WS_MAPPED_BYTES (64UL << 10)
#define WS_HUGE_BYTES (2UL << 20)

/* Asking the kernel what is left takes a dozen files, so it is done once in this many bytes. */
#define WS_UNASKED_BYTES (8UL << 20)

#define WS_MAX_NODES 1024

static u64 ws_held;
static u64 ws_taken;

/* Whether to take @step more bytes, of @rest that the caller still needs. */
static bool ws_may_take(size_t step, size_t rest, const struct ws_cancel *cancel)
{
	u64 before;

	if (ws_cancelled(cancel))
		return false;
	before = __atomic_fetch_add(&ws_taken, step, __ATOMIC_RELAXED);
	if (before / WS_UNASKED_BYTES == (before + step) / WS_UNASKED_BYTES)
		return true;
	if (ws_available_memory("") >= rest + WS_UNASKED_BYTES)
		return true;
	/* Have the next caller ask as well. */
	__atomic_store_n(&ws_taken, WS_UNASKED_BYTES - 1, __ATOMIC_RELAXED);
	return false;
}

/* Where pages should lie. MPOL_DEFAULT leaves that to the kernel. */
struct ws_placement {
	int policy;
	unsigned long nodes[WS_MAX_NODES / 64];
};

/*
 * Only a preference: a kernel without NUMA, or a sandbox, may refuse it. It applies to pages that
 * have yet to be touched. Moving others (MPOL_MF_MOVE) would wait for every CPU in the machine,
 * and for ever if a real-time task hogs one.
 */
static void ws_place(void *memory, size_t bytes, const struct ws_placement *placement)
{
	if (placement->policy != MPOL_DEFAULT)
		syscall(SYS_mbind, memory, bytes, placement->policy, placement->nodes,
			WS_MAX_NODES + 1, 0);
}

/* @bytes is whole pages. A block that can hold a huge page starts on one. */
static char *ws_map(size_t bytes)
{
	size_t slack = bytes >= WS_HUGE_BYTES ? WS_HUGE_BYTES : 0, head;
	char *memory;

	memory = mmap(NULL, bytes + slack, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1,
		      0);
	if (memory == MAP_FAILED)
		return NULL;
	if (!slack)
		return memory;
	head = -(uintptr_t)memory % slack;
	if (head)
		munmap(memory, head);
	munmap(memory + head + bytes, slack - head);
	madvise(memory + head, bytes, MADV_HUGEPAGE);
	return memory + head;
}

static void *ws_alloc_mapped(size_t bytes, const struct ws_placement *placement,
			     const struct ws_cancel *cancel)
{
	size_t page = getpagesize(), at;
	char *memory;

	if (bytes > SIZE_MAX / 2 || (bytes >= WS_UNASKED_BYTES && bytes > ws_available_memory("")))
		return NULL;
	bytes = ALIGN(bytes, page);
	memory = ws_map(bytes);
	if (!memory)
		return NULL;
	ws_place(memory, bytes, placement);

	/* Fault the pages in now, or the measured window would pay for them. */
	for (at = 0; at < bytes; at += page) {
		size_t rest = bytes - at;

		if (!(at % WS_HUGE_BYTES) &&
		    !ws_may_take(min_t(size_t, rest, WS_HUGE_BYTES), rest, cancel)) {
			munmap(memory, bytes);
			return NULL;
		}
		WRITE_ONCE(memory[at], 0);
	}
	return memory;
}

/* A block that has a place takes whole pages, and gives up those that the heap has touched. */
static void *ws_alloc_small(size_t bytes, const struct ws_placement *placement,
			    const struct ws_cancel *cancel)
{
	const bool placed = placement->policy != MPOL_DEFAULT;
	const size_t alignment = placed ? getpagesize() : WS_ALIGN;
	const size_t size = placed ? ALIGN(bytes, alignment) : bytes;
	void *memory;

	if (!ws_may_take(bytes, bytes, cancel) || posix_memalign(&memory, alignment, size ?: 1))
		return NULL;
	ws_place(memory, size, placement);
	if (placed)
		madvise(memory, size, MADV_DONTNEED);
	return memset(memory, 0, bytes);
}

static void *ws_alloc_placed(size_t bytes, const struct ws_placement *placement,
			     const struct ws_cancel *cancel)
{
	void *memory;

	if (ws_fault_strikes(WS_FAULT_ALLOC))
		return NULL;
	if (bytes < WS_MAPPED_BYTES)
		memory = ws_alloc_small(bytes, placement, cancel);
	else
		memory = ws_alloc_mapped(bytes, placement, cancel);
	if (memory)
		__atomic_fetch_add(&ws_held, bytes, __ATOMIC_RELAXED);
	return memory;
}

void *ws_alloc(size_t bytes, int node, const struct ws_cancel *cancel)
{
	struct ws_placement placement = { MPOL_DEFAULT };

	if (node >= 0 && node < WS_MAX_NODES) {
		placement.policy = MPOL_PREFERRED;
		placement.nodes[node / 64] = BIT(node % 64);
	}
	return ws_alloc_placed(bytes, &placement, cancel);
}

void *ws_alloc_spread(size_t bytes, u64 nodes, const struct ws_cancel *cancel)
{
	const struct ws_placement placement = { nodes ? MPOL_INTERLEAVE : MPOL_DEFAULT, { nodes } };

	return ws_alloc_placed(bytes, &placement, cancel);
}

void ws_free(void *memory, size_t bytes)
{
	if (!memory)
		return;
	__atomic_fetch_sub(&ws_held, bytes, __ATOMIC_RELAXED);
	if (bytes < WS_MAPPED_BYTES)
		free(memory);
	else
		munmap(memory, bytes);
}

u64 ws_held_bytes(void)
{
	return READ_ONCE(ws_held);
}
