/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A run, as a backend sees it: create, start, wait, take the record, destroy.
 *
 * A control thread sets the run up, checks it and frees its memory, so workers
 * use the CPU only inside the measured window. Any thread may call these
 * functions at any time between create and destroy.
 */
#ifndef WS_RUN_H
#define WS_RUN_H

#include "report/record.h"

struct ws_design;
struct ws_run;
struct ws_workqueue_ops;

/* How often a backend calls ws_run_watch(). */
#define WS_WATCH_PERIOD_NS (500 * NSEC_PER_MSEC)

/* Where the module in the hosted kernel tells its host of each window: see hosted_window.c. */
#define WS_HOST_WINDOW_SOCKET "window"
/* And the file by which the host tells it that the kernel has been stopped. */
#define WS_HOST_PAUSE_FILE "paused"

/* @topology is copied; @graph must last until the run is done. All but @topology may be NULL. */
struct ws_host {
	const struct ws_topology *topology;
	const struct ws_graph *graph;

	/*
	 * It takes the place of the design. The tool gives a user's queue this way, once compiled,
	 * and a test gives broken slow paths.
	 */
	const struct ws_design *design;

	/* Events are counted for a whole CPU, and not for each of its threads. */
	bool counts_by_cpu;

	/* Only the module has these. */
	const struct ws_workqueue_ops *workqueues;

	/* Called for each new worker or producer, which is one of @threads on its CPU. */
	void (*started)(struct ws_thread *thread, u32 threads);

	/* Called on the control thread, around each stretch in which the workers run. */
	void (*window)(void *context, bool open);

	/* Called on the control thread when set-up has ended, and last of all when done. */
	void (*changed)(void *context);
	void *context;
};

/* Resolve a copy of @config and create the threads. The run is then armed; set-up goes on. */
int __must_check ws_run_create(struct ws_run **result, const struct ws_config *config,
			       const struct ws_host *host, struct ws_error *error);

/* Open the gate as soon as set-up ends. The time-out counts from here. */
void ws_run_start(struct ws_run *run);

/* Abort, unless the run is done. It does not wait or sleep. The first @reason is kept. */
void ws_run_stop(struct ws_run *run, const char *reason);

/*
 * The control thread ends a run even if other threads are kept from their CPUs.
 * This covers the control thread itself: if the run is stopped or overdue but not
 * done, it moves that thread to the caller's CPU. It may sleep.
 */
void ws_run_watch(struct ws_run *run);

/* Done means that the workers are gone and only the results still take memory. */
enum ws_state ws_run_state(const struct ws_run *run);

/* Whether set-up has ended well, or the run is done. */
bool ws_run_ready(const struct ws_run *run);

/* Wait up to @timeout_ns; true once the run is done. */
bool ws_run_wait(struct ws_run *run, u64 timeout_ns);

const struct ws_config *ws_run_config(const struct ws_run *run);

/* The verdict, with its reason in @reason. None until the run is done. It allocates nothing. */
enum ws_verdict ws_run_verdict(const struct ws_run *run, struct ws_error *reason);

/* The measured time so far. */
u64 ws_run_elapsed_ns(const struct ws_run *run);

/* The most sleeps and rescues that one thread has had. They are counted with counters=off too. */
u64 ws_run_sleeps_and_rescues(const struct ws_run *run);

/* The run so far, or NULL without memory. @detail adds the steal matrix and the timeline. */
struct ws_record *__must_check ws_run_record(const struct ws_run *run, bool detail);

/* One row of that record, for @index below workers + producers. It allocates nothing. */
void ws_run_row(const struct ws_run *run, u32 index, struct ws_row *row);

/* A bit for each enum ws_group that the run has. */
u32 ws_run_groups(const struct ws_run *run);

/* Visit each shared field. The addresses are complete once ready, and stay known when done. */
void ws_run_layout(const struct ws_run *run, void (*visit)(void *, const struct ws_region *),
		   void *context);

/* Stop the run, wait for its threads and free it. Accepts NULL. */
void ws_run_destroy(struct ws_run *run);

#endif
