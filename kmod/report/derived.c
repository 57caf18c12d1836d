// SPDX-License-Identifier: GPL-2.0
/* Figures that follow from a record, in integer arithmetic. */
#include "report/derived.h"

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

u64 ws_scaled_reading(const struct ws_reading *reading)
{
	if (ws_reading_problem(reading))
		return WS_UNKNOWN;
	if (!ws_reading_multiplexed(reading))
		return reading->value;
	return ws_scaled(reading->value, reading->enabled_ns, reading->running_ns);
}

/*
 * Each thread is scaled by its own share of the time, which may differ much from
 * another's. Only if a thread never got a counter is the sum scaled as a whole.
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
