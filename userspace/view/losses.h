/* SPDX-License-Identifier: GPL-2.0 */
/* The sentences that explain where a run's lost time went. */
#ifndef WS_VIEW_LOSSES_H
#define WS_VIEW_LOSSES_H

#include "stats/losses.h"

/* Describe @loss, which was found in @run, as a new string. Its suggestion is left out. */
char *ws_describe_loss(const struct ws_outcome *run, const struct ws_loss *loss);

#endif
