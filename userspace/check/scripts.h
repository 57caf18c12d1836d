/* SPDX-License-Identifier: GPL-2.0 */
/* The scripts that a check plays. */
#ifndef WS_SCRIPTS_H
#define WS_SCRIPTS_H

#include "check/play.h"

/* Draw a script of up to @most_calls calls for @subject with @slots, and a schedule for it. */
void ws_script_draw(struct ws_script *script, const struct ws_subject *subject, u32 slots,
		    u32 most_calls, u64 *random);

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

#endif
