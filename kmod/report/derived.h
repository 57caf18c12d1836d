/* SPDX-License-Identifier: GPL-2.0 */
/* Figures that follow from a record. debugfs and the tool both take them from here. */
#ifndef WS_DERIVED_H
#define WS_DERIVED_H

#include "report/record.h"

/* A counter's index in ws_counter_table[]. */
#define WS_COUNTER_INDEX(name) (offsetof(struct ws_counters, name) / sizeof(u64))

/*
 * Whether a run with these @groups reports the counter at @index. Every run reports the
 * core and chunk groups, because HotSpot's tables always have those columns.
 */
bool ws_counter_reported(u32 groups, size_t index);

/*
 * The figure @part / @whole * @scale, before the division. It is unknown if a member is
 * unknown or @whole is 0. The module has no floating point, and divides with ws_rounded().
 * The tool divides with ws_quotient().
 */
struct ws_fraction {
	u64 part;
	u64 whole;
	u64 scale;
};

/* Return @fraction as a whole number of steps of 1 / @steps, or WS_UNKNOWN. */
u64 ws_rounded(struct ws_fraction fraction, u32 steps);

/* The rate of something that happened @count times in @ns nanoseconds. */
struct ws_fraction ws_per_second(u64 count, u64 ns);

/* The number of rounds to divide a total by. It is 1 if no round is known to have ended. */
u64 ws_rounds_or_one(const struct ws_record *record);
struct ws_fraction ws_per_round(const struct ws_record *record, u64 total);

/* The tasks that thieves took, over the tasks run. It can pass 1: a task can move twice. */
struct ws_fraction ws_stolen_share(const struct ws_counters *counters);

/* The busiest worker's share of the run's @tasks, over an even share. */
struct ws_fraction ws_imbalance(const struct ws_record *record, u64 tasks);

/* All the time in @counters: running tasks, searching, idle and blocked. It may be unknown. */
u64 ws_accounted_ns(const struct ws_counters *counters);

/* @ns as a share of that time. */
struct ws_fraction ws_time_share(const struct ws_counters *counters, u64 ns);

/* An event's count, scaled up as perf does if it was multiplexed. It is unknown if it failed. */
u64 ws_scaled_reading(const struct ws_reading *reading);

/* The scaled count of the run's event number @event, summed over all threads. */
u64 ws_scaled_event(const struct ws_record *record, u32 event);

/* That count, divided among the run's @tasks. */
struct ws_fraction ws_event_over_tasks(const struct ws_record *record, u32 event, u64 tasks);

#endif
