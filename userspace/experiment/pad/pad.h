/* SPDX-License-Identifier: GPL-2.0 */
/* The trials by which wsbench pad finds how much padding is needed. */
#ifndef WS_EXPERIMENT_PAD_H
#define WS_EXPERIMENT_PAD_H

#include "backend/backend.h"
#include "base/topology.h"
#include "result/result.h"
#include "stats/statistics.h"

/*
 * trial.c:
 * The padding experiment: which CPUs to try, and what their timings prove.
 *
 * A trial times one case on one pair of CPUs, in rounds. Each round runs every
 * arm once, in a new order. Arms are compared within their round, so a machine
 * whose speed drifts still gives a true ratio.
 */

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

/* The padding experiment on one pair of CPUs. */

/* A way in which padding may matter, as parameters of the engine. */
struct ws_case {
	const char *name;
	const char *words;
};

enum {
	WS_BUSY_THIEF,
	WS_NEIGHBOURS,
	WS_NR_CASES
};

extern const struct ws_case ws_cases[WS_NR_CASES];

/* Sums over all of an arm's runs. An event that any run could not count is NAN. */
struct ws_event_sums {
	double events[WS_MAX_EVENTS];
	double tasks;
};

/* The caller sets the first three fields, and leaves the rest zero. */
struct ws_cpu_pair {
	enum ws_distance distance;
	u32 cpus[2];
	u32 caveats; /* those of the machine; measuring adds those of each timed run */
	struct ws_trial trials[WS_NR_CASES];
	struct ws_pad_finding findings[WS_NR_CASES];
	struct ws_events events;
	struct ws_event_sums sums[WS_NR_CASES][WS_NR_ARMS];
	const char *event_problems[WS_MAX_EVENTS];
	bool multiplexed[WS_MAX_EVENTS];
};

/*
 * How many of the cases apply to @pair. Each queue lives on its worker's node, so queues on
 * two nodes are never neighbours.
 */
static inline size_t ws_cpu_pair_cases(const struct ws_cpu_pair *pair)
{
	return pair->distance == WS_REMOTE ? WS_NEIGHBOURS : WS_NR_CASES;
}

/* The parameters of case number @which, with the user's @words on top. */
int ws_pad_configure(struct ws_config *config, size_t which, char *const *words);

/* Time every case, for at most @budget_ns in all. */
int ws_cpu_pair_measure(struct ws_cpu_pair *pair, struct ws_backend *backend, char *const *words,
			u64 budget_ns);

/* A fence slows every padding alike. Any other caveat leaves times that cannot be compared. */
#define WS_HARMLESS_CAVEATS BIT(WS_CAVEAT_FENCED)

/* The padding that @pair needs, or WS_NR_ARMS if its timings cannot tell. */
enum ws_arm ws_cpu_pair_recommend(const struct ws_cpu_pair *pair);

/* What the pairs at all distances have shown. */
struct ws_pad_result {
	enum ws_arm needed;  /* the most that any pair needs, or WS_PACKED if none could tell */
	double packed_ratio; /* the most that pad=0 lost by, among those pairs */

	/* The pair at this distance was tried, but could not tell. */
	bool undecided[WS_NR_DISTANCES];
};

#endif
