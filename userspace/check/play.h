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
	u32 turns;	 /* of a cycle; the most pushes of a fill; the kind of steal that reveals */
	bool two_owners; /* thief 1 pushes and pops too */

	/* What is done with the tasks that are left. */
	enum ws_ending {
		WS_OWNERS_EMPTY,
		WS_THIEF_EMPTIES, /* as far as it can, before the owners do */
		WS_BOTH_SAMPLE,	  /* of a long queue, only a few from each end are taken */
		WS_OWNER_REFILLS, /* once it is empty, to show that it still works */
		WS_TASKS_STAY,
	} ending;

	u32 count;
	struct ws_call {
		u8 thread;
		u8 operation; /* an enum ws_operation */
		u8 victim;
	} calls[WS_MOST_CALLS];
};

/* What the last fill found. */
extern struct ws_filling ws_filling;

/* Set @subject up afresh, or destroy it. The outcome of these and of a play is in ws_trace. */
void ws_play_init(const struct ws_subject *subject, u32 slots, u64 origin);
void ws_play_destroy(void);

/* Play @script, and then empty the queues. The caller ends the play with ws_journal_end(). */
void ws_play(const struct ws_script *script);

/* How many pushes have succeeded since the queues were made. */
u64 ws_play_accepted(void);

#endif
