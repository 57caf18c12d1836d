/* SPDX-License-Identifier: GPL-2.0 */
/* Figures that follow from a record. debugfs and the tool both take them from here. */
#ifndef WS_DERIVED_H
#define WS_DERIVED_H

#include "report/record.h"

/* @part * @scale / @whole, rounded. It is unknown if an operand is, or if @whole is 0. */
u64 ws_scaled(u64 part, u64 scale, u64 whole);

/* An event's count, scaled up as perf does if it was multiplexed. Unknown if it is no count. */
u64 ws_scaled_reading(const struct ws_reading *reading);

/* The same over all threads, for the run's event number @event. */
u64 ws_scaled_event(const struct ws_record *record, u32 event);

#endif
