/* SPDX-License-Identifier: GPL-2.0 */
/* Arithmetic on counts that may be unknown: WS_UNKNOWN becomes NAN, and so does the result. */
#ifndef WS_REAL_H
#define WS_REAL_H

#include <math.h>

#include "report/derived.h"

static inline double ws_real(u64 count)
{
	return count == WS_UNKNOWN ? NAN : (double)count;
}

/* @part / @whole, or NAN if either is unknown or @whole is 0. */
static inline double ws_ratio(u64 part, u64 whole)
{
	return whole ? ws_real(part) / ws_real(whole) : NAN;
}

static inline double ws_quotient(struct ws_fraction fraction)
{
	return ws_ratio(fraction.part, fraction.whole) * ws_real(fraction.scale);
}

#endif
