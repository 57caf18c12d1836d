/* SPDX-License-Identifier: GPL-2.0 */
/* The workers and producers of a run: their CPUs, their memory, and starting and joining them. */
#ifndef WS_THREADS_H
#define WS_THREADS_H

#include "config/config.h"
#include "search/search.h"

/*
 * Injected pauses. A timer takes the CPU from a worker for pause_us of every pause_period_us,
 * wherever the worker happens to be, so the hot loop knows nothing of it.
 *
 *   measured time  0                 period            2 x period
 *   CPU 0          |..####...........|..####...........|..####
 *   CPU 1          |...........####..|...........####..|......
 *
 * The pauses lie at fixed places in measured time, which runs on from one round to the next. A
 * timer that is late shortens its pause and does not move it. Workers on the same CPU have the
 * same places, so however many they are, their pauses take the same share of that CPU.
 *
 * Apart from ws_pauser_init(), only the worker itself calls these functions. They do nothing to
 * a zeroed pauser, or if pause_us is 0.
 */
struct ws_pauser {
	const struct ws_searcher *searcher;
	struct ws_timer *timer;
	u64 length_ns;
	u64 period_ns;
	u64 offset_ns; /* a pause ends at this measured time, and whole periods later */
	bool sampling; /* for stranded work */
	bool started;
	bool last_phase;

	/* The next pause, by the clock. While the timer is started, only its handler uses these. */
	u64 begin_ns;
	u64 end_ns;
};

/* The worker of @searcher runs on the run's CPU number @cpu_index, counted from 0. */
void ws_pauser_init(struct ws_pauser *pauser, const struct ws_searcher *searcher,
		    const struct ws_config *config, u32 cpu_index);

/* Call these as the thread starts and ends. If there is no timer to be had, the run stops. */
void ws_pauser_open(struct ws_pauser *pauser);
void ws_pauser_close(struct ws_pauser *pauser);

/* Start after the worker's accounting, and stop before it. A second stop does nothing. */
void ws_pauser_start(struct ws_pauser *pauser);
void ws_pauser_stop(struct ws_pauser *pauser);

void ws_pauser_begin_phase(struct ws_pauser *pauser, u32 phase);

/* threads.c */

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
