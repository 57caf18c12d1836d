// SPDX-License-Identifier: GPL-2.0
/* The hosted kernel's host: its system calls, the places of its CPUs, and its view of our code. */
#include "wsbench.h"

#include <linux/fcntl.h>
#include <linux/mman.h>
#include <linux/module.h>
#include <linux/percpu.h>
#include <linux/resource.h>
#include <linux/smp.h>
#include <linux/unistd.h>

#include "hosted.h"

/* sysfs numbers a CPU's caches from 0, and no CPU has more than these. */
#define WS_MOST_CACHES 8

static DEFINE_PER_CPU(struct ws_cpu, host_place);

long ws_host_syscall(long number, long a, long b, long c, long d, long e, long f)
{
	register long r10 asm("r10") = d;
	register long r8 asm("r8") = e;
	register long r9 asm("r9") = f;

	asm volatile("syscall"
		     : "+a"(number)
		     : "D"(a), "S"(b), "d"(c), "r"(r10), "r"(r8), "r"(r9)
		     : "rcx", "r11", "memory");
	return number;
}

/* Return the first CPU in a list that the host's sysfs has for @cpu, or else @otherwise. */
static u32 first_cpu_in(u32 cpu, const char *name, u32 otherwise)
{
	char path[96], list[16] = "";
	u32 first;
	long fd;

	snprintf(path, sizeof(path), "/sys/devices/system/cpu/cpu%u/%s", cpu, name);
	fd = ws_host_syscall(__NR_open, (long)path, O_RDONLY | O_CLOEXEC, 0, 0, 0, 0);
	if (fd < 0)
		return otherwise;
	ws_host_syscall(__NR_read, fd, (long)list, sizeof(list) - 1, 0, 0, 0);
	ws_host_syscall(__NR_close, fd, 0, 0, 0, 0, 0);
	list[strspn(list, "0123456789")] = '\0';
	return kstrtou32(list, 10, &first) ? otherwise : first;
}

/* As in the tool, a core or a cache is known by its first CPU, and the package stands in. */
static void find_place(void *unused)
{
	struct ws_cpu *place = this_cpu_ptr(&host_place);
	char name[40];

	ws_host_syscall(__NR_getcpu, (long)&place->cpu, (long)&place->node, 0, 0, 0, 0);
	place->core = first_cpu_in(place->cpu, "topology/thread_siblings_list", place->cpu);
	place->cache = first_cpu_in(place->cpu, "topology/core_siblings_list", 0);
	for (u32 index = 0; index < WS_MOST_CACHES; index++) {
		snprintf(name, sizeof(name), "cache/index%u/shared_cpu_list", index);
		place->cache = first_cpu_in(place->cpu, name, place->cache);
	}
}

const struct ws_cpu *ws_hosted_place(unsigned int cpu)
{
	return per_cpu_ptr(&host_place, cpu);
}

u64 ws_hosted_cpu_ns(void)
{
	struct __kernel_timespec time = {};

	ws_host_syscall(__NR_clock_gettime, CLOCK_THREAD_CPUTIME_ID, (long)&time, 0, 0, 0, 0);
	return time.tv_sec * NSEC_PER_SEC + time.tv_nsec;
}

u64 ws_hosted_preemptions(void)
{
	struct rusage usage = {};

	ws_host_syscall(__NR_getrusage, RUSAGE_THREAD, (long)&usage, 0, 0, 0, 0);
	return usage.ru_nivcsw;
}

/*
 * To the host, our code is a part of the file that holds the kernel's memory, and perf finds no
 * names there. It takes the names of anonymous code from /tmp/perf-PID.map, so put an anonymous
 * copy in the code's place. The kernel unmaps that like the original.
 */
static void make_anonymous(const void *text, size_t size)
{
	const long copy = ws_host_syscall(__NR_mmap, 0, size, PROT_READ | PROT_WRITE,
					  MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	if (copy < 0)
		return;
	memcpy((void *)copy, text, size);
	if (ws_host_syscall(__NR_mprotect, copy, size, PROT_READ | PROT_EXEC, 0, 0, 0) ||
	    ws_host_syscall(__NR_mremap, copy, size, size, MREMAP_MAYMOVE | MREMAP_FIXED,
			    (long)text, 0) < 0)
		ws_host_syscall(__NR_munmap, copy, size, 0, 0, 0, 0);
}

void ws_hosted_init(void)
{
	on_each_cpu(find_place, NULL, true);
#ifdef CONFIG_UML
	make_anonymous(THIS_MODULE->mem[MOD_TEXT].base, THIS_MODULE->mem[MOD_TEXT].size);
#endif
}
