/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Takes a queue to where billions of tasks would have taken it, without running them. If each of
 * its words grows by the same step in every lap of WS_LAP_TASKS tasks, many laps are one addition.
 *
 * A leap must never cross a point where a field wraps, or it would reach a state that the queue
 * cannot. So the caller leaps only up to the next power of two, and runs a real lap across that.
 */
#ifndef WS_LEAP_H
#define WS_LEAP_H

#include "base/platform.h"

#define WS_LAP_TASKS (1U << 16)

/*
 * Learn from the lap just played, which has not been ended. In all, @laps have been played.
 * Return false unless some words changed, and are plain counters that started near 0.
 */
bool ws_leap_learn(u64 laps);

/*
 * By how much more than its @turns the play just ended has moved the queue's indices. The owner's
 * last pops may move them too. It is 0 if no word looks like an index.
 */
u32 ws_leap_excess(u32 turns);

/* Whether the lap just played changed the queue as that one did. */
bool ws_leap_holds(void);

void ws_leap_over(u64 laps);

#endif
