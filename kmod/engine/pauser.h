/* SPDX-License-Identifier: GPL-2.0 */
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
#ifndef WS_PAUSER_H
#define WS_PAUSER_H

#include "config/config.h"
#include "search/search.h"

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

#endif
