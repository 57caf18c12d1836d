/* SPDX-License-Identifier: GPL-2.0 */
/* The gate of wsbench compare, which decides its exit status. */
#ifndef WS_GATE_H
#define WS_GATE_H

#include "stats/pairs.h"

/* One of the files that are compared. */
struct ws_side {
	const char *path;
	struct ws_result *result;
	struct ws_variants set;
};

/* One pair by one metric. ws_gate_judge() fills in the last three members. */
struct ws_gate_row {
	struct ws_pair pair;
	double ratio; /* of the medians, without the time that the host took; above 1 is worse */
	double drift; /* the ratio that the machine alone may have caused; at least 1 */
	bool slower;
};

struct ws_gate {
	double allowed; /* the slowdown that passes, in percent; NaN lets any pass */
	bool apart;	/* the two sides ran at different times, and were not interleaved */
	size_t missing; /* variants of the old file that the new one lacks */
	struct ws_gate_row *rows; /* the owner frees them */
	size_t nr_rows;
};

#define ws_for_each_gate_row(row, gate)                                                         \
	for (struct ws_gate_row * (row) = (gate)->rows; (row) < (gate)->rows + (gate)->nr_rows; \
	     (row)++)

/* Add a row for each of @pairs. Their variants must outlast @gate. */
void ws_gate_add(struct ws_gate *gate, const struct ws_pairs *pairs);

/* Once every row has been added, mark those that are slower than allowed, and count them. */
size_t ws_gate_judge(struct ws_gate *gate);

/* The exit status, once the rows have been judged. The old side comes first. */
int ws_gate_conclude(const struct ws_gate *gate, const struct ws_side *sides, int nr_sides);

#endif
