// SPDX-License-Identifier: GPL-2.0
/* Arithmetic on rows of counters. Every loop walks the table, so none can skip a member. */
#include "base/counters.h"

const struct ws_counter ws_counter_table[WS_NR_COUNTERS] = {
#define WS_COUNTER(name, group, merge, meaning) \
	{ #name, meaning, WS_GROUP_##group, WS_MERGE_##merge },
#include "base/counter_table.h"
#undef WS_COUNTER
};

void ws_counters_clear(struct ws_counters *counters)
{
	for (size_t i = 0; i < WS_NR_COUNTERS; i++) {
		bool least = ws_counter_table[i].merge == WS_MERGE_MIN;

		WRITE_ONCE(*ws_counter_at(counters, i), least ? WS_UNKNOWN : 0);
	}
}

void ws_counters_void(struct ws_counters *counters)
{
	for (size_t i = 0; i < WS_NR_COUNTERS; i++)
		WRITE_ONCE(*ws_counter_at(counters, i), WS_UNKNOWN);
}

void ws_counters_read(struct ws_counters *copy, const struct ws_counters *live)
{
	const u64 *words = (const u64 *)live;

	for (size_t i = 0; i < WS_NR_COUNTERS; i++)
		*ws_counter_at(copy, i) = READ_ONCE(words[i]);
}

/* Unknown is the greatest value: it spoils a sum or a maximum, and drops out of a minimum. */
static u64 ws_merged(enum ws_merge merge, u64 a, u64 b)
{
	switch (merge) {
	case WS_MERGE_MAX:
		return max_t(u64, a, b);
	case WS_MERGE_MIN:
		return min_t(u64, a, b);
	default:
		return a > WS_UNKNOWN - b ? WS_UNKNOWN : a + b;
	}
}

static void ws_counters_merge(struct ws_counters *total, const struct ws_counters *other,
			      enum ws_merge peaks)
{
	for (size_t i = 0; i < WS_NR_COUNTERS; i++) {
		enum ws_merge merge = ws_counter_table[i].merge;
		u64 *counter = ws_counter_at(total, i);

		if (merge == WS_MERGE_PEAK)
			merge = peaks;
		WRITE_ONCE(*counter, ws_merged(merge, *counter, ws_counter_get(other, i)));
	}
}

void ws_counters_add_thread(struct ws_counters *total, const struct ws_counters *row)
{
	ws_counters_merge(total, row, WS_MERGE_SUM);
}

void ws_counters_add_later(struct ws_counters *total, const struct ws_counters *later)
{
	ws_counters_merge(total, later, WS_MERGE_MAX);
}

void ws_counters_subtract(struct ws_counters *later, const struct ws_counters *earlier)
{
	for (size_t i = 0; i < WS_NR_COUNTERS; i++) {
		u64 *counter = ws_counter_at(later, i), before = ws_counter_get(earlier, i);

		if (ws_counter_table[i].merge != WS_MERGE_SUM)
			continue;
		if (*counter == WS_UNKNOWN || before == WS_UNKNOWN)
			*counter = WS_UNKNOWN;
		else
			*counter -= min_t(u64, *counter, before);
	}
}

u64 ws_counters_tasks(const struct ws_counters *counters)
{
	return ws_merged(WS_MERGE_SUM, counters->pop,
			 counters->steal == WS_UNKNOWN ? 0 : counters->steal);
}

u64 ws_scaled(u64 part, u64 scale, u64 whole)
{
	if (part == WS_UNKNOWN || scale == WS_UNKNOWN || whole == WS_UNKNOWN)
		return WS_UNKNOWN;
	/* Give up the low bits of the larger factor rather than overflow. */
	while (scale && part > U64_MAX / 2 / scale) {
		if (part > scale)
			part >>= 1;
		else
			scale >>= 1;
		whole >>= 1;
	}
	return whole ? (part * scale + whole / 2) / whole : WS_UNKNOWN;
}
