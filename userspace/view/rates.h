/* SPDX-License-Identifier: GPL-2.0 */
/* The display of wsbench top: what each queue did between two snapshots of a run. */
#ifndef WS_RATES_H
#define WS_RATES_H

#include "report/record.h"

/* Either record is NULL if nothing had run. A @width or @height of 0 has no limit. */
struct ws_frame {
	const struct ws_record *before;
	const struct ws_record *after;
	u64 interval_ns;
	bool emulated;
	u32 first; /* the range of queues to show */
	u32 last;
	u32 width;
	u32 height;
};

/*
 * Print one frame. If there are more queues than lines, neighbouring queues share a line.
 * Columns that do not fit are left out.
 */
void ws_print_rates(FILE *out, const struct ws_frame *frame);

#endif
