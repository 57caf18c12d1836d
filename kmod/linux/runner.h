/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The state that runner.c shares with the files above it.
 *
 * There are three locks, listed here from the outermost. A change to @latest takes all three,
 * so holding any one of them keeps it from changing.
 *
 *   command_lock  admits one command at a time, and is never held while waiting for a run
 *   reader_lock   is held by the readers of the files, and also protects total.c
 *   stop_lock     is for whatever must work even while the other two are held
 */
#ifndef WS_RUNNER_H
#define WS_RUNNER_H

#include "wsbench.h"

#include <linux/mutex.h>
#include <linux/spinlock.h>
#include <linux/wait.h>

struct ws_runner {
	struct mutex command_lock; /* outermost */
	struct mutex reader_lock;  /* in the middle */
	spinlock_t stop_lock;	   /* innermost */
	wait_queue_head_t changed; /* woken when the run changes state */
	struct ws_latest latest;

	/*
	 * Under command_lock: the control file of the program that has claimed the module, which
	 * is only ever compared, and the number of the last run that was made through it.
	 */
	const struct file *claimant;
	u64 claimant_run;

	/* The last run during which the host stopped the hosted kernel, or 0. */
	u64 paused_run;
};

extern struct ws_runner ws_runner;

static inline bool ws_run_is_active(const struct ws_run *run)
{
	return run && ws_run_state(run) != WS_STATE_DONE;
}

static inline int ws_fail_on_signal(struct ws_error *error)
{
	return ws_fail(error, -EINTR, "interrupted by a signal");
}

/* runner.c. A run is named by its @number, because it may have been replaced by now. */
int ws_fail_as_busy(struct ws_error *error);
void ws_stop_run(u64 number, const char *reason);
bool ws_is_done(u64 number);

/* loaded_graph.c */
struct ws_graph *ws_exchange_graph(struct ws_graph *graph);
void ws_abandon_graph(struct ws_graph *graph);
void ws_free_abandoned_graph(void);
void ws_loaded_graph_exit(void);

/* watch.c */
int __must_check ws_watch_init(void);
void ws_watch_exit(void);
void ws_watch_forget_cpus(void);
void ws_watch_later(void);
void ws_stop_if_disturbed(void);

#endif
