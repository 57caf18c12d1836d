/* SPDX-License-Identifier: GPL-2.0 */
/* Telling the user how well two results match. */
#ifndef WS_SUMMARY_MATCH_H
#define WS_SUMMARY_MATCH_H

#include "view/summary/report.h"

/*
 * Pair the variants with ws_pairs_by_configuration(), and name those that were left out on
 * standard error. It is an error if there is no pair. Free @pairs->at whatever this returns.
 */
int ws_match(struct ws_pairs *pairs, const struct ws_variants *old, const struct ws_variants *new,
	     json_t *ignored);

/* Warn on standard error if the results come from different machines or backends. */
void ws_warn_machines(const struct ws_result *old, const struct ws_result *new);

/* Report the settings in which the two sides of a pair differ, each difference once. */
void ws_report_differences(const struct ws_report *report, const struct ws_pairs *pairs);

/* Warn if one file's pairs set simulated runs against measured ones, or against another model's. */
void ws_warn_mixed_pairs(const struct ws_pairs *pairs);

#endif
