/* SPDX-License-Identifier: GPL-2.0 */
/* The before-and-after tables of wsbench compare. */
#ifndef WS_COMPARISON_H
#define WS_COMPARISON_H

#include "stats/gate.h"
#include "view/table.h"

struct ws_comparison {
	struct ws_side sides[2]; /* the old, and the new if there is one */
	int nr_sides;
	const char *baseline; /* NAME=VALUE words to compare with inside each file, or NULL */
	json_t *ignored;      /* its keys are parameters that may differ within a pair */
	enum ws_metric metrics[WS_NR_METRICS]; /* each has a table, and counts in the gate */
	size_t nr_metrics;
	enum ws_style style;
};

/* Print the tables, add each of their pairs to @gate, and have it judge them. */
int ws_print_comparison(FILE *out, struct ws_comparison *comparison, struct ws_gate *gate);

#endif
