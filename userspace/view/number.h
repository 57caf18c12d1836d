/* SPDX-License-Identifier: GPL-2.0 */
/* Figures as people read them. Each is a phrase, and WS_UNKNOWN and NAN are "n/a". */
#ifndef WS_NUMBER_H
#define WS_NUMBER_H

#include "result/metrics.h"
#include "util/phrase.h"
#include "util/real.h"

/* Format a count exactly, as in 4,112,897. */
const char *ws_format_count(u64 count);

/* These give three significant digits: 12.3 ms, 4.11M, 1.50 MiB. Use ws_real() on a counter. */
const char *ws_format_time(double ns);
const char *ws_format_scaled(double value);
const char *ws_format_bytes(double bytes);

static inline const char *ws_format_ns(u64 ns)
{
	return ws_format_time(ws_real(ns));
}

/* Format 0.123 as 12.3%. A share that is not zero never prints as zero. */
const char *ws_format_share(double fraction);

/* Format @value in the way that suits the unit of @metric. */
const char *ws_format_metric(enum ws_metric metric, double value);

#endif
