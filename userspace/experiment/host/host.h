/* SPDX-License-Identifier: GPL-2.0 */
/* The tool on the host of the hosted kernel. */
#ifndef WS_EXPERIMENT_HOST_H
#define WS_EXPERIMENT_HOST_H

#include "experiment/perf/watch.h"
#include "util/exchange.h"

/*
 * kernel.c:
 * The hosted kernel as a child process: starting it, pinning its CPUs, and leaving nothing of it.
 */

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

/* Kill it if it is still there, and wait until it and every other child of ours are gone. */
void ws_hosted_kernel_end(struct ws_hosted_kernel *kernel);

/*
 * perf.c:
 * The host's perf, which the module in the hosted kernel enables for each measured window.
 */

struct ws_host_perf {
	int folder; /* the kernel's current one */
	int socket; /* what to wait on: the listener, a connection from the module, or -1 */
	int listener;
	bool missed; /* perf failed to enable its events for a window */
	struct ws_perf child;
};

/* Start perf as @request asks. */
int ws_host_perf_start(struct ws_host_perf *perf, const struct ws_letter *request);

/* Call this when @perf->socket is readable. */
void ws_host_perf_follow(struct ws_host_perf *perf);

/* Have perf write its results and end, if it is running. */
int ws_host_perf_finish(struct ws_host_perf *perf);

/* serve.c: running the hosted kernel, and doing for it what only its host can. */

struct ws_host_request {
	char *const *command; /* the kernel and its command line */
	const char *folder;   /* the one that util/exchange.h describes */
	u64 nr_cpus;
	u64 timeout_s; /* 0 is no limit */
};

/* Return once the kernel and all its processes are gone: with WS_EXIT_SLOWER if time ran out. */
int ws_host_kernel(const struct ws_host_request *request);

#endif
