/* SPDX-License-Identifier: GPL-2.0 */
/* How well simulated times agree with real ones. */
#ifndef WS_STATS_VALIDATION_H
#define WS_STATS_VALIDATION_H

#include <stddef.h>

#include "base/platform.h"

/* Real times that differ by less than this factor have no clear winner. */
#define WS_CLEAR_LEAD 1.25

/* One configuration, run both ways. The strings are constants. */
struct ws_validation_case {
	const char *workload;
	const char *design;
	u32 workers;
	double real_ns;
	double simulated_ns;
};

struct ws_validation {
	struct ws_validation_case *cases;
	size_t count;
	size_t left_out; /* for want of time */
};

struct ws_validation_summary {
	double median_error; /* as a share of the real time */
	double worst_factor; /* the larger time over the smaller */
	const struct ws_validation_case *worst;

	/* Pairs of designs with a clear real winner, and those in which the simulator agrees. */
	size_t pairs;
	size_t same_winner;
};

/*
 * The lower quartile of some timings, which this sorts, or NaN if there are none. A simulated
 * machine has no neighbours, so it is fitted to and checked against the less disturbed runs.
 */
double ws_undisturbed(double *times, size_t count);

/* Whether @winner clearly beat @loser on the same work for real. */
bool ws_clearly_beats(const struct ws_validation_case *winner,
		      const struct ws_validation_case *loser);

/* @validation has at least one case. */
struct ws_validation_summary ws_summarize_validation(const struct ws_validation *validation);

#endif
