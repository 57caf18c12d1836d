/* SPDX-License-Identifier: GPL-2.0 */
/* Plays a script on the queue, and judges by outcome: each task must come out once, and whole. */
#ifndef WS_PLAY_H
#define WS_PLAY_H

#include "check/execution.h"

#define WS_MOST_CALLS 160

struct ws_script {
	struct ws_schedule schedule;

	/* The owner makes this many of its calls before any thief starts. */
	u32 head_start;
	u32 turns;	   /* of a cycle */
	bool thieves_last; /* in the end, a thief tries to empty the queue before the owner does */

	u32 count;
	struct ws_call {
		u8 thread;
		u8 operation; /* an enum ws_operation */
		u8 victim;
	} calls[WS_MOST_CALLS];
};

/* Set @subject up afresh. The outcome of this and of a play is in ws_trace. */
void ws_play_init(const struct ws_subject *subject, u32 slots, u64 origin);

/* Play @script, and then empty the queue. The caller ends the execution with ws_play_end(). */
void ws_play(const struct ws_script *script);

/* Put the queue back as it was before the play, unless its new state is to be kept. */
void ws_play_end(bool keep);

/* Whether a thief has ever failed to empty the queue while the owner stood still. */
bool ws_play_found_hidden_tasks(void);

#endif
