/* SPDX-License-Identifier: GPL-2.0 */
/* Live rates for each queue of the loaded module. */
#ifndef WS_TOP_H
#define WS_TOP_H

#include "base/platform.h"

struct ws_top_request {
	u64 delay_ns; /* between frames */
	u64 frames;   /* stop after this many */
	u32 first;    /* the range of queues to show */
	u32 last;
};

/* Draw frames on standard output until the last one or Ctrl-C. It does not lock the module. */
int ws_show_top(const struct ws_top_request *request);

#endif
