/* SPDX-License-Identifier: GPL-2.0 */
/* What follows from a record. debugfs and the tool both take it from here. */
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

/*
 * caveat.c: the reasons for which a run's times must not be taken at face value. Every
 * table, export and picture walks this one list, so a new caveat is one row.
 */
enum ws_caveat {
	WS_CAVEAT_SIMULATED,
	WS_CAVEAT_UNCHECKED,
	WS_CAVEAT_EMULATED,
	WS_CAVEAT_HOSTED,
	WS_CAVEAT_INFLATED,
	WS_CAVEAT_FENCED,
	WS_CAVEAT_THROTTLED,
	WS_CAVEAT_PAUSED,
	WS_CAVEAT_MOVED,
	WS_CAVEAT_UNSUSTAINED,
	WS_CAVEAT_SYNTHETIC,
	WS_CAVEAT_UNACCOUNTED,
	WS_CAVEAT_CUT_SHORT,
	WS_NR_CAVEATS
};

/*
 * A set of caveats is a u32 with a bit for each. This set holds those which mean that the
 * host disturbed a run.
 */
#define WS_DISTURBING_CAVEATS \
	(BIT(WS_CAVEAT_THROTTLED) | BIT(WS_CAVEAT_PAUSED) | BIT(WS_CAVEAT_MOVED))

#define ws_for_each_caveat(caveat, set)                                       \
	for (enum ws_caveat caveat = 0; (caveat) < WS_NR_CAVEATS; (caveat)++) \
		if ((set)&BIT(caveat))

struct ws_caveat_row {
	const char *name;    /* one word, which is also its key in a result file */
	u32 flag;	     /* the bit of a record's flags that shows it, or 0 if none can */
	const char *meaning; /* what happened and what follows, to stand after "name: " */
};

extern const struct ws_caveat_row ws_caveats[WS_NR_CAVEATS];

/* Return the caveats that @record itself shows, for a run that is not part of a result. */
u32 ws_record_caveats(const struct ws_record *record);

#endif
