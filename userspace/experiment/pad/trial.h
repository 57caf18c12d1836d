/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The padding experiment: which CPUs to try, and what their timings prove.
 *
 * A trial times one case on one pair of CPUs, in rounds. Each round runs every
 * arm once, in a new order. Arms are compared within their round, so a machine
 * whose speed drifts still gives a true ratio.
 */
#ifndef WS_TRIAL_H
#define WS_TRIAL_H

#include "base/topology.h"
#include "stats/statistics.h"

/*
 * An arm is one padding to try. The twin repeats pad=256, so any difference between those
 * two arms is noise.
 */
enum ws_arm {
	WS_PACKED,
	WS_PAD_64,
	WS_PAD_128,
	WS_PAD_256,
	WS_TWIN,
	WS_NR_ARMS
};

extern const unsigned int ws_arm_pads[WS_NR_ARMS];

#define WS_MAX_TRIAL_ROUNDS 101

/* Nanoseconds per task. */
struct ws_trial {
	double ns[WS_NR_ARMS][WS_MAX_TRIAL_ROUNDS];
	size_t rounds;
};

/* With more noise, a padding that cannot be told from the best may still be far slower. */
#define WS_MOST_NOISE 0.10

struct ws_pad_finding {
	double median_ns[WS_NR_ARMS];
	double noise;	       /* what chance and drift can do to a ratio; NAN if too few rounds */
	enum ws_arm best;      /* the fastest padding, round by round */
	double ratio[WS_TWIN]; /* each arm's time over the best arm's */
	bool slower[WS_TWIN];  /* it is slower than the best beyond noise, at 95% confidence */
	bool packed_wins;      /* by the same test, pad=0 is faster than the best padding */
};

void ws_trial_analyze(const struct ws_trial *trial, struct ws_pad_finding *finding);

/* The noise of the noisiest of @findings, or NAN if one of them had too few rounds. */
double ws_worst_noise(const struct ws_pad_finding *findings, size_t count);

/*
 * Return the smallest padding that none of @findings shows to be slower than its best.
 * Return WS_NR_ARMS if there is too much noise to tell, or if no finding shows pad=0 to be
 * slower. That arm is the control: it must lose if the timings can see false sharing.
 */
enum ws_arm ws_recommend(const struct ws_pad_finding *findings, size_t count);

/* Pick two CPUs at @distance. Return false if @topology has no such pair. */
bool ws_pick_pair(const struct ws_topology *topology, enum ws_distance distance, u32 pair[2]);

#endif
