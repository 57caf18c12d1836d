/* SPDX-License-Identifier: GPL-2.0 */
/* Keeps the trace that is easiest to read. */
#ifndef WS_FINDING_H
#define WS_FINDING_H

#include "check/check.h"

/*
 * The execution that has just been played, and not yet ended, has a fault. If its trace is the
 * first or the shortest, put that in @finding and return true.
 */
bool ws_finding_offer(struct ws_finding *finding, const struct ws_subject *subject);

#endif
