// SPDX-License-Identifier: GPL-2.0
/* Figures that follow from a record, in integer arithmetic. */
#include "report/derived.h"

bool ws_counter_reported(u32 groups, size_t index)
{
	groups |= BIT(WS_GROUP_CORE) | BIT(WS_GROUP_CHUNK);
	return groups & BIT(ws_counter_table[index].group);
}

/* WS_UNKNOWN is the greatest u64, so a sum that saturates stays unknown. */
static u64 ws_sum(u64 a, u64 b)
{
	return a > WS_UNKNOWN - b ? WS_UNKNOWN : a + b;
}

u64 ws_rounded(struct ws_fraction fraction, u32 steps)
{
	return ws_scaled(fraction.part, fraction.scale * steps, fraction.whole);
}

struct ws_fraction ws_per_second(u64 count, u64 ns)
{
	return (struct ws_fraction){ count, ns, NSEC_PER_SEC };
}

u64 ws_rounds_or_one(const struct ws_record *record)
{
	return record->rounds && record->rounds != WS_UNKNOWN ? record->rounds : 1;
}

struct ws_fraction ws_per_round(const struct ws_record *record, u64 total)
{
	return (struct ws_fraction){ total, ws_rounds_or_one(record), 1 };
}

struct ws_fraction ws_stolen_share(const struct ws_counters *counters)
{
	u64 stolen = ws_sum(counters->steal, counters->steal_moved);

	return (struct ws_fraction){ stolen, ws_counters_tasks(counters), 1 };
}

struct ws_fraction ws_imbalance(const struct ws_record *record, u64 tasks)
{
	u64 most = 0;

	for (u32 i = 0; i < record->nr_workers; i++)
		most = max_t(u64, most, ws_counters_tasks(&record->rows[i].counters));
	return (struct ws_fraction){ most, tasks, record->nr_workers };
}

u64 ws_accounted_ns(const struct ws_counters *counters)
{
	return ws_sum(ws_sum(counters->exec_ns, counters->search_ns),
		      ws_sum(counters->idle_ns, counters->block_ns));
}

struct ws_fraction ws_time_share(const struct ws_counters *counters, u64 ns)
{
	return (struct ws_fraction){ ns, ws_accounted_ns(counters), 1 };
}

u64 ws_scaled_reading(const struct ws_reading *reading)
{
	if (ws_reading_problem(reading))
		return WS_UNKNOWN;
	if (!ws_reading_multiplexed(reading))
		return reading->value;
	return ws_scaled(reading->value, reading->enabled_ns, reading->running_ns);
}

/*
 * Each thread's count is scaled by the share of the time for which that thread had a
 * hardware counter, because the shares can differ widely. If some thread never had a
 * counter, the sum is scaled as a whole instead.
 */
u64 ws_scaled_event(const struct ws_record *record, u32 event)
{
	const u64 as_a_whole = ws_scaled_reading(&record->events[event]);
	u64 total = 0;

	if (!ws_reading_multiplexed(&record->events[event]))
		return as_a_whole;
	for (u32 row = 0; row < record->nr_rows; row++) {
		const struct ws_reading *reading = &record->rows[row].events[event];
		const u64 count = reading->enabled_ns ? ws_scaled_reading(reading) : 0;

		if (count >= WS_UNKNOWN - total)
			return as_a_whole;
		total += count;
	}
	return total ?: as_a_whole;
}

struct ws_fraction ws_event_over_tasks(const struct ws_record *record, u32 event, u64 tasks)
{
	return (struct ws_fraction){ ws_scaled_event(record, event), tasks, 1 };
}
