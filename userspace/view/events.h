/* SPDX-License-Identifier: GPL-2.0 */
/* Figures from event readings. */
#ifndef WS_VIEW_EVENTS_H
#define WS_VIEW_EVENTS_H

#include "result/result.h"

/* The count of the run's event number @event, scaled up if multiplexed, over its tasks; or NAN. */
double ws_event_per_task(const struct ws_outcome *run, u32 event);

#endif
