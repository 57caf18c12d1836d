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

struct ws_gate {
	double allowed;	    /* the slowdown that passes, in percent; NaN lets any pass */
	size_t compared;    /* pairs of variants */
	size_t slower;	    /* pairs that are slower than allowed */
	size_t undecidable; /* pairs with too few runs to show a slowdown */
	size_t unmeasured;  /* pairs in which a side lacks the metric */
	size_t missing;	    /* variants of the old file that the new one lacks */
};

/* Count @pair, and return whether it is significantly slower than allowed. */
bool ws_gate_add(struct ws_gate *gate, const struct ws_pair *pair);

/* The exit status, once every pair has been added. The old side comes first. */
int ws_gate_conclude(const struct ws_gate *gate, const struct ws_side *sides, int nr_sides);

#endif
