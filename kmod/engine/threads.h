/* SPDX-License-Identifier: GPL-2.0 */
/* The workers and producers of a run: their CPUs, their memory, and starting and joining them. */
#ifndef WS_THREADS_H
#define WS_THREADS_H

#include "config/config.h"
#include "engine/pauser.h"
#include "search/search.h"

#define WS_MAX_THREADS (WS_MAX_WORKERS + WS_MAX_PRODUCERS)

struct ws_rounds;

/* A worker or a producer, in memory of its own on its node. Only its own thread writes it. */
struct ws_run_thread {
	struct ws_worker worker;
	struct ws_searcher searcher; /* unused in a producer */
	struct ws_pauser pauser;     /* likewise */
	struct ws_rounds *rounds;
	struct ws_thread *handle;
	int tid;

	/* Its counters as this round and this phase began, and what it counted in each phase. */
	struct ws_counters round_start;
	struct ws_counters phase_start;
	struct ws_counters phases[WS_MAX_PHASES];
	struct ws_counters scratch; /* a row is too large for the kernel's stack */

	u64 taken_from[] __aligned(WS_ALIGN);
};

/* The workers come first, and the producers follow them. */
struct ws_threads {
	u32 count;
	u32 nr_workers;
	u32 nr_cpus; /* in use */
	struct ws_cpu places[WS_MAX_THREADS];
	struct ws_run_thread *at[WS_MAX_THREADS];
};

/* Choose a CPU for each thread of a resolved @config. */
void ws_threads_place(struct ws_threads *threads, const struct ws_config *config,
		      const struct ws_topology *topology);

/* Allocate and prepare each thread's state. After a failure, @job's limits have the reason. */
int __must_check ws_threads_build(struct ws_threads *threads, const struct ws_config *config,
				  struct ws_job *job, struct ws_search *search);

/* Start thread @index, which calls @body with its struct ws_run_thread. */
int __must_check ws_threads_start(struct ws_threads *threads, u32 index, void (*body)(void *));

/* Say why thread @index could not be started, and return @err. The control thread is the last. */
int ws_threads_explain(const struct ws_threads *threads, u32 index, int err,
		       struct ws_error *error);

/* Move every thread that was started to the caller's CPU. */
void ws_threads_pull(struct ws_threads *threads);

/* Wait for every thread that was started. They must have been told to exit. */
void ws_threads_join(struct ws_threads *threads);

void ws_threads_free(struct ws_threads *threads);

#endif
