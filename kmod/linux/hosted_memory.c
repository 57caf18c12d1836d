// SPDX-License-Identifier: GPL-2.0
/*
 * A run's memory in the hosted kernel, which is mapped from the host as that of user threads is.
 *
 * The kernel's own pages would slow a run down. They are small pages of a shared file, they lie
 * on any node, and the host faults each one in again wherever vmap() maps it.
 */
#include <linux/mempolicy.h>
#include <linux/mman.h>
#include <linux/sizes.h>
#include <linux/unistd.h>

#include "hosted.h"

#define WS_HUGE_BYTES SZ_2M

static void unmap(long address, size_t bytes)
{
	if (bytes)
		ws_host_syscall(__NR_munmap, address, bytes, 0, 0, 0, 0);
}

/* @bytes is whole pages. A block that can hold a huge page starts on one. */
static long map(size_t bytes)
{
	const size_t slack = bytes >= WS_HUGE_BYTES ? WS_HUGE_BYTES : 0;
	const long start = ws_host_syscall(__NR_mmap, 0, bytes + slack, PROT_READ | PROT_WRITE,
					   MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	const long address = ALIGN(start, WS_HUGE_BYTES);

	if (start < 0 || !slack)
		return start;
	unmap(start, address - start);
	unmap(address + bytes, start + slack - address);
	ws_host_syscall(__NR_madvise, address, bytes, MADV_HUGEPAGE, 0, 0, 0);
	return address;
}

void *ws_hosted_alloc(size_t bytes, u64 nodes, const struct ws_cancel *cancel)
{
	const size_t size = PAGE_ALIGN(bytes ?: 1);
	const long address = map(size);

	if (address < 0)
		return NULL;
	/* This is only a preference, which a host without NUMA, or a sandbox, may refuse. */
	if (nodes)
		ws_host_syscall(__NR_mbind, address, size,
				hweight64(nodes) > 1 ? MPOL_INTERLEAVE : MPOL_PREFERRED,
				(long)&nodes, BITS_PER_TYPE(nodes) + 1, 0);

	/* Fault the pages in now, or the measured window would pay for them. */
	for (size_t at = 0; at < size; at += PAGE_SIZE) {
		WRITE_ONCE(*(char *)(address + at), 0);
		if ((at + PAGE_SIZE) % WS_HUGE_BYTES)
			continue;
		ws_offer_cpu();
		if (ws_cancelled(cancel)) {
			unmap(address, size);
			return NULL;
		}
	}
	return (void *)address;
}

void ws_hosted_free(void *memory, size_t bytes)
{
	unmap((long)memory, PAGE_ALIGN(bytes ?: 1));
}
