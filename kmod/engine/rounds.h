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
#include "engine/verify.h"
#include "engine/workqueue_ops.h"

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
