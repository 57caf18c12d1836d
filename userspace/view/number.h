/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Figures as people read them. WS_UNKNOWN and NAN are "n/a". The text lasts to
 * the end of the statement:
 *
 *   printf("%s\n", ws_format_time(ns).text);
 */
#ifndef WS_NUMBER_H
#define WS_NUMBER_H

#include "result/metrics.h"
#include "util/real.h"

struct ws_figure {
	char text[40];
};

__printf(1, 2) struct ws_figure ws_figure(const char *format, ...);

/* Format a count exactly, as in 4,112,897. */
struct ws_figure ws_format_count(u64 count);

/* These give three significant digits: 12.3 ms, 4.11M, 1.50 MiB. Use ws_real() on a counter. */
struct ws_figure ws_format_time(double ns);
struct ws_figure ws_format_scaled(double value);
struct ws_figure ws_format_bytes(double bytes);

/* Format 0.123 as 12.3%. A share that is not zero never prints as zero. */
struct ws_figure ws_format_share(double fraction);

/* Format @value in the way that suits the unit of @metric. */
struct ws_figure ws_format_metric(enum ws_metric metric, double value);

#endif
