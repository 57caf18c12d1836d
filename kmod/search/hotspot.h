/* SPDX-License-Identifier: GPL-2.0 */
/* Waiting for work as HotSpot's workers do: terminate=master and terminate=spin. */
#ifndef WS_HOTSPOT_H
#define WS_HOTSPOT_H

#include "search/idle.h"

/* Wait until the worker sees work or the end. */
enum ws_idle_outcome ws_hotspot_wait(struct ws_searcher *searcher);

#endif
