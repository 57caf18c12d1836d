/* SPDX-License-Identifier: GPL-2.0 */
/* The padding experiment on one pair of CPUs. */
#ifndef WS_PAIR_H
#define WS_PAIR_H

#include "backend/backend.h"
#include "experiment/pad/trial.h"
#include "result/caveats.h"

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
	enum ws_arm needed; /* the most that any pair needs, or WS_PACKED if none could tell */

	/* The pair at this distance was tried, but could not tell. */
	bool undecided[WS_NR_DISTANCES];
};

#endif
