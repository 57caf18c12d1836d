/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * Copyright 2026 The wsbench developers
 *
 * How <wsbench/fork_join.h> tells `wsbench record` what a program does. Under that command a team
 * has one worker, and each spawn and join takes its slow path, which reports it. So the fast paths
 * know nothing of recording, and a program needs no special build.
 */
#ifndef WSBENCH_RECORD_H
#define WSBENCH_RECORD_H

#include <stdlib.h>

/* Programs have these numbers built in. Each event but the first stops the recorder's clock. */
enum ws_team_event {
	WS_TEAM_RESUME,
	WS_TEAM_CALL,
	WS_TEAM_RETURN,
	WS_TEAM_SPAWN,
	WS_TEAM_END,
	WS_TEAM_JOIN,
	WS_TEAM_STRETCH,
	WS_TEAM_STRETCH_END
};

/* @site lies just past an instruction that stands for the event. A stretch has @iterations. */
typedef void ws_team_recorder(enum ws_team_event event, size_t site, size_t iterations);

#define WS_RECORDING_VARIABLE "WSBENCH_RECORDING"

#ifdef __linux__
#ifdef __cplusplus
extern "C" {
#endif

/* Being weak, it needs no -ldl. */
void *ws_find_symbol(void *library, const char *name) __asm__("dlsym") __attribute__((__weak__));

#ifdef __cplusplus
}
#endif
#endif

/* Return NULL unless this program is being recorded. */
static inline ws_team_recorder *ws_find_recorder(void)
{
#ifdef __linux__
	if (ws_find_symbol && getenv(WS_RECORDING_VARIABLE))
		return (ws_team_recorder *)(size_t)ws_find_symbol(NULL, "wsbench_record");
#endif
	return NULL;
}

#endif
