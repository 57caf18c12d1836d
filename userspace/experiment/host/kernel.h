/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The hosted kernel as a child process: starting it, pinning its CPUs, and leaving nothing of it.
 */
#ifndef WS_HOST_KERNEL_H
#define WS_HOST_KERNEL_H

#include <sys/types.h>

#include "util/exchange.h"

struct ws_hosted_kernel {
	pid_t pid;
	int folder;
	int channel;   /* the line of util/exchange.h */
	int interrupt; /* a line on which the guest hears of Ctrl-C */
	u64 stopped_ns;
	u32 nr_cpus;
	struct ws_hosted_cpu cpus[WS_MAX_HOSTED_CPUS];
};

/*
 * Run @command, which is the kernel and its command line, with @nr_cpus CPUs. They take those of
 * @topology that are not reserved in turn, and start again when these run out. @folder is its
 * current one. From here on, Ctrl-Z stops it along with us.
 */
int ws_hosted_kernel_start(struct ws_hosted_kernel *kernel, char *const *command, u32 nr_cpus,
			   int folder, const struct ws_topology *topology);

/* Once it has booted: find the thread of each CPU, and pin it. */
int ws_hosted_kernel_pin(struct ws_hosted_kernel *kernel);

/* A clock that stands still while Ctrl-Z has stopped the kernel. */
u64 ws_hosted_kernel_now_ns(const struct ws_hosted_kernel *kernel);

void ws_hosted_kernel_interrupt(const struct ws_hosted_kernel *kernel);

/* Kill it if it is still there, and wait until it and every other child of ours are gone. */
void ws_hosted_kernel_end(struct ws_hosted_kernel *kernel);

#endif
