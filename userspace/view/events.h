/* SPDX-License-Identifier: GPL-2.0 */
/* Figures from event readings. */
#ifndef WS_VIEW_EVENTS_H
#define WS_VIEW_EVENTS_H

#include "result/result.h"

/*
 * The count of the run's event number @event for each task, scaled up if it was
 * multiplexed. It is NAN if the event was not counted.
 */
double ws_event_per_task(const struct ws_outcome *run, u32 event);

#endif
