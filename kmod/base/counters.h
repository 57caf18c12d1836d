/* SPDX-License-Identifier: GPL-2.0 */
/* A row of counters, and the arithmetic on rows. counter_table.h lists the counters. */
#ifndef WS_COUNTERS_H
#define WS_COUNTERS_H

#include "base/platform.h"

/* A figure that was not measured: null in JSON, n/a in a table. */
#define WS_UNKNOWN U64_MAX

/* A run has a group when its design, workload or parameters can move those counters. */
enum ws_group {
	WS_GROUP_CORE,
	WS_GROUP_CHUNK,
	WS_GROUP_PUSH,
	WS_GROUP_PACKET,
	WS_GROUP_STALL,
	WS_GROUP_REFINE,
	WS_GROUP_DEDUP,
	WS_GROUP_COLLECT,
	WS_GROUP_SIMULATION,
	WS_GROUP_GLOBAL,
	WS_GROUP_SERVE,
	WS_GROUP_PAUSE,
	WS_GROUP_LOCK,
	WS_GROUP_RESTRAINT,
	WS_GROUP_HEARTBEAT,
	WS_NR_GROUPS
};

/* A peak adds up over threads, and takes the greatest over time. */
enum ws_merge {
	WS_MERGE_SUM,
	WS_MERGE_MAX,
	WS_MERGE_MIN,
	WS_MERGE_PEAK
};

struct ws_counters {
#define WS_COUNTER(name, group, merge, meaning) u64 name;
#include "base/counter_table.h"
#undef WS_COUNTER
};

#define WS_NR_COUNTERS (sizeof(struct ws_counters) / sizeof(u64))

struct ws_counter {
	const char *name;
	const char *meaning;
	enum ws_group group;
	enum ws_merge merge;
};

extern const struct ws_counter ws_counter_table[WS_NR_COUNTERS];

/* The counters by their place in the table. */
static inline u64 *ws_counter_at(struct ws_counters *counters, size_t index)
{
	return (u64 *)counters + index;
}

static inline u64 ws_counter_get(const struct ws_counters *counters, size_t index)
{
	return ((const u64 *)counters)[index];
}

/* Only a row's own thread writes it, so a plain store is enough for readers to see whole values. */
#define ws_count(row, name, n) ws_counter_add(&(*(row)).name, n)

static inline void ws_counter_add(u64 *counter, u64 n)
{
	WRITE_ONCE(*counter, *counter + n);
}

static inline void ws_counter_raise(u64 *counter, u64 n)
{
	if (n > *counter)
		WRITE_ONCE(*counter, n);
}

/* Start a row afresh. Every counter becomes 0, except that a minimum becomes unknown. */
void ws_counters_clear(struct ws_counters *counters);

/* Make every counter unknown, as in a run with counters=off. */
void ws_counters_void(struct ws_counters *counters);

/* Copy a row that its thread may be writing. */
void ws_counters_read(struct ws_counters *copy, const struct ws_counters *live);

/* Add another thread's row, or a later stretch of time. An unknown sum stays unknown. */
void ws_counters_add_thread(struct ws_counters *total, const struct ws_counters *row);
void ws_counters_add_later(struct ws_counters *total, const struct ws_counters *later);

/* Take away an earlier reading. Sums stop at zero; extremes keep their later value. */
void ws_counters_subtract(struct ws_counters *later, const struct ws_counters *earlier);

/* pop + steal, or unknown. A workqueue has only pops. */
u64 ws_counters_tasks(const struct ws_counters *counters);

/* Return @part * @scale / @whole, rounded. It is unknown if an operand is, or if @whole is 0. */
u64 ws_scaled(u64 part, u64 scale, u64 whole);

#endif
