/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What the workers and producers do. A run consists of rounds, a round of phases, and a
 * phase of increments. Each ends at a barrier, whose last thread decides what follows.
 *
 * The control thread gives the threads a turn, and they hand it back after the last
 * round, or after each round if the workload's data must be verified or reset.
 */
#ifndef WS_ROUNDS_H
#define WS_ROUNDS_H

#include "base/barrier.h"
#include "engine/threads.h"
#include "report/record.h"

/* verify.c checks that every task ran once, the counters balance, and the answer is right. */

/* One thread at a time uses it, while the workers and producers are at rest. */
struct ws_verifier {
	const struct ws_threads *threads;
	const struct ws_queue_set *set;
	struct ws_job *job;

	u64 answers[WS_MAX_ANSWERS]; /* of the last round; any thread may read them */
	u64 tasks;		     /* run in the rounds that have been verified */
	enum ws_verdict verdict;
	struct ws_error reason;
};

void ws_verifier_init(struct ws_verifier *verifier, const struct ws_threads *threads,
		      const struct ws_queue_set *set, struct ws_job *job);

/* Merge the threads' tallies into the answers. */
void ws_verifier_collect(struct ws_verifier *verifier);

/* True if the round that just ended is whole and right. If not, the run has failed or stopped. */
bool __must_check ws_verify_round(struct ws_verifier *verifier);

/*
 * A design with a pop() only estimates its length. So the owner, which alone may pop, counts the
 * tasks that are left in such a queue by dropping them, just before it exits.
 */
void ws_drop_uncounted(struct ws_worker *worker);

/* Once the threads are gone, count the tasks that are left and give the verdict. */
void ws_verify_run(struct ws_verifier *verifier, bool finished);

/*
 * How the engine drives a workqueue. The run still has its threads, which open and close each
 * round. In between they sleep, and work items use their state in their stead.
 */
struct ws_workqueue_ops {
	/* The operations that producers and verification call, as for any other design. */
	const struct ws_design *design;

	/* As the run is created: make the workqueue, or refuse. */
	int (*open)(struct ws_workqueue **queue, const struct ws_config *config,
		    const struct ws_threads *threads, struct ws_error *error);

	/*
	 * On the control thread: give it its CPUs and its scope. A failure stops the run. Return
	 * the value of affinity_scope that is in effect, or 0 if it has none.
	 */
	u32 (*configure)(struct ws_workqueue *queue);

	/*
	 * On each worker, after seed(): lend @worker to the items, and sleep until none is left
	 * and *@producing is 0. Return the time at which the last item ended.
	 */
	u64 (*serve)(struct ws_workqueue *queue, struct ws_worker *worker, const u64 *producing);

	/* Once the threads are gone, and before the segments are freed. */
	void (*close)(struct ws_workqueue *queue);
};

/* rounds.c */

/* One thread writes this while the others wait at a barrier. */
struct ws_progress {
	u32 phase;
	bool concurrent; /* producers were running when this increment began */
	bool phase_over;
	bool round_over;
	bool again;    /* another round follows in the same turn */
	bool finished; /* as many rounds as were asked for have been verified */
	u64 rounds;
	u64 first_gate_ns;
	u64 start_ns; /* of this round's window */
	u64 end_ns;
	u64 origin_ns; /* the clock's reading when the measured time was 0; 0 outside a window */
	u64 phase_start_ns;
	u64 slice_end_ns;
	u64 quiet_ns; /* when the last worker left the increment */
	u64 elapsed_ns;
	u64 phase_ns[WS_MAX_PHASES];
	struct ws_histogram overshoots;
};

struct ws_rounds {
	const struct ws_config *config;
	struct ws_threads *threads;
	struct ws_job *job;
	struct ws_search *search;
	struct ws_verifier *verifier;
	struct ws_signal *turn_ended; /* wakes the control thread */

	u64 producing __aligned(WS_ALIGN); /* the producers that are still at work */

	struct ws_barrier gate;	 /* for all threads, at both ends of a round */
	struct ws_barrier pause; /* for the workers, after each increment */
	struct ws_progress progress __aligned(WS_ALIGN);

	struct ws_signal turn; /* tells the threads to run rounds, or to exit if @dismissed */
	bool dismissed;
	bool in_turn;
};

/* The caller has set the first six members. */
void ws_rounds_init(struct ws_rounds *rounds);

/* The body of each worker and producer. It takes the struct ws_run_thread. */
void ws_rounds_thread_main(void *argument);

/* The rest is for the control thread. */

void ws_rounds_begin_turn(struct ws_rounds *rounds);
bool ws_rounds_turn_is_over(const struct ws_rounds *rounds);

/* After a turn: verify its round if the threads could not. True if another turn should follow. */
bool __must_check ws_rounds_want_turn(struct ws_rounds *rounds);

/* Between turns: tell the threads to exit, and join them. */
void ws_rounds_dismiss(struct ws_rounds *rounds);

#endif
