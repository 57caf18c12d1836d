// SPDX-License-Identifier: GPL-2.0
/*
 * Looking ahead through a loop that spawns tasks. The log does not show where an iteration ends, so
 * that is taken to be where the loop has waited for all its tasks or, if it never does, where it
 * has spawned one.
 */
#include "record/record.h"

struct scan {
	u64 tasks; /* these three count what has begun within the loop, and has not ended */
	u64 loops;
	u64 groups;
	u64 unjoined;
	struct ws_loop_breaks breaks;
};

/* Return false if an event of this @kind, outside the loop's tasks, ends the loop. */
static bool take_own_event(struct scan *scan, enum ws_log_kind kind, bool guessed)
{
	switch (kind) {
	case WS_LOG_LOOP:
		scan->loops++;
		return !guessed;
	case WS_LOG_LOOP_END:
		scan->breaks.waits += scan->loops == 1 && !scan->unjoined;
		return scan->loops--;
	case WS_LOG_JOIN:
		scan->breaks.waits += !--scan->unjoined && !scan->loops;
		return true;
	case WS_LOG_GROUP:
		scan->groups++;
		return true;
	case WS_LOG_GROUP_END:
		if (!scan->groups--)
			return false;
		fallthrough;
	case WS_LOG_TASKWAIT:
		scan->breaks.waits += scan->unjoined && !scan->groups;
		scan->unjoined *= !!scan->groups;
		return true;
	case WS_LOG_ITERATIONS:
		return true;
	default:
		return false;
	}
}

struct ws_loop_breaks ws_scan_loop(const struct ws_recording *recording, u64 first, bool guessed)
{
	struct scan scan = {};

	for (u64 i = first; i < ws_recording_length(recording); i++) {
		const enum ws_log_kind kind = ws_recording_event(recording, i)->kind;

		if (kind == WS_LOG_SPAWN || kind == WS_LOG_SPAWN_CHUNK) {
			scan.unjoined += !scan.tasks;
			scan.breaks.spawns += !scan.tasks++;
		} else if (kind == WS_LOG_SPAWN_INLINE) {
			scan.tasks++;
		} else if (scan.tasks) {
			scan.tasks -= kind == WS_LOG_TASK_END;
		} else if (!take_own_event(&scan, kind, guessed)) {
			break;
		}
	}
	return scan.breaks;
}
