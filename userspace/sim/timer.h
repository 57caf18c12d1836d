/* SPDX-License-Identifier: GPL-2.0 */
/* What the rest of the simulator needs of a thread's timer. platform.h has the other calls. */
#ifndef WS_SIM_TIMER_H
#define WS_SIM_TIMER_H

#include "sim/scheduler.h"

/* Run the handler of the running thread's timer, and return true, if that is due. */
bool ws_timer_poll(void);

#endif
