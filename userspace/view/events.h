/* SPDX-License-Identifier: GPL-2.0 */
/* Figures from event readings. */
#ifndef WS_VIEW_EVENTS_H
#define WS_VIEW_EVENTS_H

#include "result/result.h"

/* The count, scaled up as perf does if the event was multiplexed. NAN if it is no count. */
double ws_reading_estimate(const struct ws_reading *reading);

/* The same over all threads, for the run's event number @event. */
double ws_event_estimate(const struct ws_record *record, u32 event);

/* That over the run's tasks. */
double ws_event_per_task(const struct ws_outcome *run, u32 event);

#endif
