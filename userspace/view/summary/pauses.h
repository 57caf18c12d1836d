/* SPDX-License-Identifier: GPL-2.0 */
/* What injected pauses cost, as people read it. Without pauses, these print nothing. */
#ifndef WS_SUMMARY_PAUSES_H
#define WS_SUMMARY_PAUSES_H

#include "view/summary/report.h"

/* A section of one run's table. */
void ws_print_pauses(FILE *out, const struct ws_outcome *run);

/* A table of each paused variant's slowdown against its own unpaused run. */
void ws_report_pauses(const struct ws_report *report, const struct ws_variants *set);

#endif
