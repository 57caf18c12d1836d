/* SPDX-License-Identifier: GPL-2.0 */
/* The state of a hunt for a fault, and the steps that all of its parts take. */
#ifndef WS_HUNT_H
#define WS_HUNT_H

#include "check/check.h"

/* Scripts at a wrap, or where a queue grows, start this many tasks before it. */
#define WS_LEAD 2

struct ws_hunt {
	const struct ws_subject *subject;
	struct ws_finding *finding;
	struct ws_script script;
	struct ws_script shortest;
	u64 random;
	u32 slots;
	u32 pending;  /* tasks in the queues */
	u64 position; /* tasks that have passed through */
};

/* Once it is, the functions below that play something do nothing. */
static inline bool ws_hunt_is_over(const struct ws_hunt *hunt)
{
	return hunt->finding->trace.fault || ws_exhausted;
}

/* Make new queues. A built-in design starts its indices at @origin. */
void ws_hunt_start(struct ws_hunt *hunt, u64 origin);

/* Judge an execution that has been played, and then end it as ws_journal_end() does. */
void ws_hunt_judge(struct ws_hunt *hunt);
void ws_hunt_end_play(struct ws_hunt *hunt, bool keep);

/* All three for @hunt->script, or for one of ws_script_alone(). A fault is never kept. */
void ws_hunt_try(struct ws_hunt *hunt, bool keep);
void ws_hunt_try_alone(struct ws_hunt *hunt, enum ws_operation operation, u32 turns, bool keep);

/* If that script had a fault, look for a shorter one. */
void ws_hunt_shorten(struct ws_hunt *hunt);

/* Try random scripts on the queues as they are, for that much of ws_effort. */
void ws_hunt_explore(struct ws_hunt *hunt, u64 effort);

/* The later parts of a hunt, in walk.c and wraps.c. @filling is of a queue with @hunt->slots. */
void ws_hunt_walk(struct ws_hunt *hunt, const struct ws_filling *filling);
void ws_hunt_freeze(struct ws_hunt *hunt);
void ws_hunt_wraps(struct ws_hunt *hunt, const struct ws_filling *filling);

/* scripts.c: the scripts that a check plays. */

/* Draw @hunt's next script, of up to @most_calls calls, and a schedule for it. */
void ws_script_draw(struct ws_hunt *hunt, u32 most_calls);

/* Turn most of the owner's calls into pushes or pops. Any other @operation changes nothing. */
void ws_script_favour(struct ws_script *script, enum ws_operation operation, u64 *random);

void ws_script_reschedule(struct ws_script *script, u64 *random);

/* Leave out a few calls or none, and draw a new schedule. */
void ws_script_shorten(struct ws_script *script, u64 *random);

/*
 * The owner pushes @tasks, a thief stops before that @access of a @steal, and the others go
 * through a @cycle for so many @turns. This finds a field that wraps while a thief sleeps.
 */
void ws_script_freeze(struct ws_script *script, u32 tasks, enum ws_operation steal, u32 access,
		      enum ws_operation cycle, u32 turns);

/* The owner alone makes one long @operation, such as a cycle that moves the indices on. */
void ws_script_alone(struct ws_script *script, enum ws_operation operation, u32 turns);

/* load.c: getting a design ready for a check. */

/* Compile and load @design, which may be a user's own queue. It becomes ws_image. */
int ws_load_subject(u64 design, const struct ws_subject **subject);

#endif
