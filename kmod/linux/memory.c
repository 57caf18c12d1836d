// SPDX-License-Identifier: GPL-2.0
/*
 * ws_alloc() and ws_free(), which take only memory that the host can spare.
 *
 * Up to a page comes from the slab. Up to WS_CONTIGUOUS_MAX comes from the direct map if a
 * block of that size is free, which costs no extra TLB entries. More is mapped with huge pages
 * where the kernel can, as it is for user threads. Anything else is gathered block by block and
 * then mapped. Unlike vmalloc(), that can give up half way. The hosted kernel has its own way.
 */
#include "wsbench.h"

#include <linux/gfp.h>
#include <linux/kmemleak.h>
#include <linux/mm.h>
#include <linux/moduleparam.h>
#include <linux/sched/signal.h>
#include <linux/sizes.h>
#include <linux/slab.h>
#include <linux/vmalloc.h>

#include "compat.h"
#include "hosted.h"

#define WS_CONTIGUOUS_MAX SZ_4M
#define WS_SPREAD_BLOCK SZ_64K

/* vmalloc_huge() cannot be cancelled, so it gets no more than it can clear in about 0.1 s. */
#define WS_HUGE_MAX SZ_512M

/* May reclaim, but fails rather than call the OOM killer. */
#define WS_GFP (GFP_KERNEL | __GFP_RETRY_MAYFAIL | __GFP_NOWARN | __GFP_ZERO)

/* Take a large block only if one is free already. It is not worth compacting the host's memory. */
#define WS_GFP_HUGE ((GFP_KERNEL & ~__GFP_RECLAIM) | __GFP_NOWARN | __GFP_ZERO)
#define WS_GFP_BLOCK (WS_GFP_HUGE | __GFP_NOMEMALLOC)

static atomic64_t held_bytes;
static atomic_t fail_nth;

static int set_fail_nth(const char *value, const struct kernel_param *param)
{
	int nth;

	if (kstrtoint(value, 10, &nth) || nth < 0)
		return -EINVAL;
	atomic_set(&fail_nth, nth);
	return 0;
}

static int get_fail_nth(char *buffer, const struct kernel_param *param)
{
	return sysfs_emit(buffer, "%d\n", atomic_read(&fail_nth));
}

module_param_call(fail_nth, set_fail_nth, get_fail_nth, NULL, 0600);
MODULE_PARM_DESC(fail_nth, "for tests: fail the Nth allocation or thread creation from now");

bool ws_should_fail(void)
{
	return atomic_dec_if_positive(&fail_nth) == 0;
}

u64 ws_memory_held(void)
{
	return atomic64_read(&held_bytes);
}

/* Leave the host a sixteenth of its memory, or 1 GiB if that is less. */
static bool may_take(unsigned long nr_pages, const struct ws_cancel *cancel)
{
	unsigned long reserve = min_t(unsigned long, totalram_pages() / 16, SZ_1G >> PAGE_SHIFT);

	if (ws_cancelled(cancel) || fatal_signal_pending(current))
		return false;
	/* The hosted kernel has not counted what we took from its host. */
	if (WS_HOSTED)
		reserve += PFN_UP(ws_memory_held());
	return nr_pages + reserve <= si_mem_available();
}

/*
 * Single pages on @node are better than a block on another. If @node has no memory
 * that the kernel can use, the allocator picks the nearest node that has.
 */
static struct page *alloc_block(int node, unsigned int order, gfp_t extra)
{
	if (!order)
		return alloc_pages_node(node, WS_GFP, 0);
	if (node != NUMA_NO_NODE && node_state(node, N_NORMAL_MEMORY))
		extra |= __GFP_THISNODE;
	return alloc_pages_node(node, WS_GFP_BLOCK | extra, order);
}

static void *alloc_contiguous(unsigned long nr_pages, int node)
{
	unsigned int order = order_base_2(nr_pages);
	struct page *first = alloc_block(node, order, 0);

	if (!first)
		return NULL;
	split_page(first, order);
	while (nr_pages < BIT(order))
		__free_page(first + nr_pages++);
	return page_address(first);
}

static void free_blocks(struct list_head *blocks)
{
	struct page *block, *next;

	list_for_each_entry_safe(block, next, blocks, lru) {
		list_del(&block->lru);
		__free_pages(block, compound_order(block));
		cond_resched();
	}
}

/* If @spread is not empty, small blocks come from each of those nodes in turn. */
static void *alloc_mapped(unsigned long nr_pages, int node, u64 spread,
			  const struct ws_cancel *cancel)
{
	unsigned int order = get_order(spread ? WS_SPREAD_BLOCK : WS_CONTIGUOUS_MAX);
	unsigned long filled = 0, i;
	struct page **pages, *block;
	void *memory = NULL;
	LIST_HEAD(blocks);

	/* This cannot exhaust the host: may_take() has just allowed the far larger data. */
	pages = kvmalloc_array(nr_pages, sizeof(*pages), GFP_KERNEL | __GFP_NOWARN);
	if (!pages)
		return NULL;
	while (filled < nr_pages) {
		cond_resched();
		if (!may_take(nr_pages - filled, cancel))
			goto out;
		order = min_t(unsigned int, order, ilog2(nr_pages - filled));
		block = alloc_block(node, order, __GFP_COMP);
		if (!block) {
			if (!order--)
				goto out;
			continue;
		}
		list_add(&block->lru, &blocks);
		for (i = 0; i < BIT(order); i++)
			pages[filled++] = block + i;
		if (spread)
			node = ws_next_node(spread, node);
	}
	memory = vmap(pages, nr_pages, VM_MAP, PAGE_KERNEL);

	/* This is how ws_free() tells the mapping from one of vmalloc_huge(). */
	if (memory)
		set_page_private(pages[0], (unsigned long)memory);
out:
	if (!memory)
		free_blocks(&blocks);
	kvfree(pages);
	return memory;
}

/* vmalloc_huge() takes no node, so it serves only a machine that has one. */
static void *alloc_huge(size_t bytes)
{
	if (bytes <= WS_CONTIGUOUS_MAX || bytes > WS_HUGE_MAX || num_node_state(N_MEMORY) > 1)
		return NULL;
	return vmalloc_huge(bytes, WS_GFP_HUGE);
}

static void free_mapped(void *memory, size_t bytes)
{
	struct page *block;
	LIST_HEAD(blocks);
	size_t offset;

	set_page_private(vmalloc_to_page(memory), 0);
	for (offset = 0; offset < bytes; offset += page_size(block)) {
		block = vmalloc_to_page(memory + offset);
		list_add(&block->lru, &blocks);
		cond_resched();
	}
	vunmap(memory);
	free_blocks(&blocks);
}

static void *alloc_pages_of(size_t bytes, int node, u64 spread, const struct ws_cancel *cancel)
{
	unsigned long nr_pages = PFN_UP(bytes);
	void *memory = alloc_huge(bytes);

	if (memory)
		return memory;
	if (bytes <= (spread ? WS_SPREAD_BLOCK : WS_CONTIGUOUS_MAX))
		memory = alloc_contiguous(nr_pages, node);
	if (!memory)
		memory = alloc_mapped(nr_pages, node, spread, cancel);

	/* kmemleak would take a slab object that only these pages point to for a leak. */
	if (memory)
		kmemleak_alloc(memory, bytes, 1, GFP_KERNEL);
	return memory;
}

static void *alloc_from_kernel(size_t bytes, int node, u64 spread, const struct ws_cancel *cancel)
{
	spread &= nodes_addr(node_online_map)[0];
	if (spread)
		node = __ffs(spread);
	if (node == WS_ANY_NODE || !node_online(node))
		node = NUMA_NO_NODE;
	if (bytes > PAGE_SIZE)
		return alloc_pages_of(bytes, node, hweight64(spread) > 1 ? spread : 0, cancel);

	/* Only a power of two keeps its alignment when the slab adds red zones. */
	return kmalloc_node(roundup_pow_of_two(max_t(size_t, bytes, WS_ALIGN)), WS_GFP, node);
}

static void *alloc_any_size(size_t bytes, int node, u64 spread, const struct ws_cancel *cancel)
{
	void *memory;

	if (ws_should_fail() || !may_take(bytes >> PAGE_SHIFT, cancel))
		return NULL;
	if (WS_HOSTED)
		memory = ws_hosted_alloc(bytes, spread ?: ws_node_bit(node), cancel);
	else
		memory = alloc_from_kernel(bytes, node, spread, cancel);
	if (!memory)
		return NULL;
	WARN_ON_ONCE(!IS_ALIGNED((unsigned long)memory, WS_ALIGN));
	atomic64_add(bytes, &held_bytes);
	return memory;
}

void *ws_alloc(size_t bytes, int node, const struct ws_cancel *cancel)
{
	return alloc_any_size(bytes, node, 0, cancel);
}

void *ws_alloc_spread(size_t bytes, u64 nodes, const struct ws_cancel *cancel)
{
	return alloc_any_size(bytes, WS_ANY_NODE, nodes, cancel);
}

static void free_pages_of(void *memory, size_t bytes)
{
	if (!is_vmalloc_addr(memory)) {
		kmemleak_free(memory);
		free_pages_exact(memory, bytes);
	} else if (page_private(vmalloc_to_page(memory)) == (unsigned long)memory) {
		kmemleak_free(memory);
		free_mapped(memory, bytes);
	} else {
		vfree(memory);
	}
	cond_resched();
}

void ws_free(void *memory, size_t bytes)
{
	if (!memory)
		return;
	atomic64_sub(bytes, &held_bytes);
	if (WS_HOSTED)
		ws_hosted_free(memory, bytes);
	else if (bytes <= PAGE_SIZE)
		kfree(memory);
	else
		free_pages_of(memory, bytes);
}
