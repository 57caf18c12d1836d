/* SPDX-License-Identifier: GPL-2.0 */
/* Pairing the variants of two results by configuration. */
#ifndef WS_MATCH_H
#define WS_MATCH_H

#include "view/summary/report.h"

/*
 * Pair each variant of @new with the one of @old that differs in nothing but
 * the keys of @ignored, the backend, the list of CPUs and the limits. Says what
 * it left out; pairing none is an error. Free @pairs->at whatever this returns.
 */
int ws_match(struct ws_pairs *pairs, const struct ws_variants *old, const struct ws_variants *new,
	     json_t *ignored);

/* Tell of differences between the machines, and between the two sides of a pair. */
void ws_warn_machines(const struct ws_result *old, const struct ws_result *new);
void ws_report_differences(const struct ws_report *report, const struct ws_pairs *pairs);

#endif
