/* SPDX-License-Identifier: GPL-2.0 */
/* Performance events: perf's names for them, and what counting one gives. */
#ifndef WS_EVENTS_H
#define WS_EVENTS_H

#include "base/text.h"

#define WS_MAX_EVENTS 8

enum ws_event_type {
	WS_EVENT_HARDWARE = 0,
	WS_EVENT_SOFTWARE = 1,
	WS_EVENT_CACHE = 3,
	WS_EVENT_RAW = 4,
};

/* @type and @config are those of struct perf_event_attr. */
struct ws_event {
	char name[32];
	u64 config;
	u32 type;
};

struct ws_events {
	struct ws_event event[WS_MAX_EVENTS];
	u32 count;
};

/* Unless @error is 0, it is the negative errno that says why nothing was counted. */
struct ws_reading {
	u64 value;
	u64 enabled_ns;
	u64 running_ns;
	s32 error;
	u32 user_only; /* 1 if counting in the kernel was not permitted */
};

/* cpu-clock and task-clock count nanoseconds, in whichever mode the thread runs. */
static inline bool ws_event_is_clock(const struct ws_event *event)
{
	return event->type == WS_EVENT_SOFTWARE && event->config <= 1;
}

/*
 * context-switches, cpu-migrations and cgroup-switches happen only in the kernel, so a count of
 * user mode would be 0 whatever went on.
 */
static inline bool ws_event_is_kernel_only(const struct ws_event *event)
{
	return event->type == WS_EVENT_SOFTWARE &&
	       (event->config == 3 || event->config == 4 || event->config == 11);
}

/* A list with commas, or "none". The message is the part after "events=VALUE: ". */
int __must_check ws_events_parse(struct ws_events *events, struct ws_span list,
				 struct ws_error *error);
void ws_events_print(const struct ws_events *events, struct ws_text *text);

/* Why @reading is not a count, in a few words, or NULL if it is one. */
const char *ws_reading_problem(const struct ws_reading *reading);

/* Whether it is a count for only part of the time, as the PMU took turns. */
static inline bool ws_reading_multiplexed(const struct ws_reading *reading)
{
	return !ws_reading_problem(reading) && reading->running_ns < reading->enabled_ns;
}

#endif
