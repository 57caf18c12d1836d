/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The latencies that a workload measures. Each thread has its own histograms, which are merged
 * when the run has ended.
 */
#ifndef WS_LATENCY_H
#define WS_LATENCY_H

#include "base/histogram.h"

struct ws_job;
struct ws_job_params;

/* Producers measure WS_LATENCY_LATE, and workers the others. */
enum ws_latency {
	WS_LATENCY_WAIT,
	WS_LATENCY_FINISH,
	WS_LATENCY_SPAWN_WAIT,
	WS_LATENCY_LATE,
	WS_NR_LATENCIES
};

#define ws_for_each_latency(kind) for (enum ws_latency kind = 0; (kind) < WS_NR_LATENCIES; (kind)++)

struct ws_latency_label {
	const char *name;    /* one word, which is also its key in a result file */
	const char *meaning; /* what is timed in a run of serve */
};

extern const struct ws_latency_label ws_latency_labels[WS_NR_LATENCIES];

/* Requests a second. Both are unknown unless requests arrived on a schedule. */
struct ws_load {
	u64 offered;
	u64 achieved; /* in the rounds that finished; at most @offered */
};

#define WS_NO_LOAD ((struct ws_load){ WS_UNKNOWN, WS_UNKNOWN })

struct ws_latencies {
	struct ws_histogram *histograms[WS_NR_LATENCIES]; /* NULL for one that is not measured */
	struct ws_percentiles percentiles[WS_NR_LATENCIES];
	struct ws_load load;
	bool unsustained; /* the workers did not keep up with that load */
};

/* For plan() and setup(). @kinds has a bit for each enum ws_latency to be measured. */
u64 ws_latencies_bytes(const struct ws_job_params *params, u32 kinds);
int __must_check ws_latencies_alloc(struct ws_job *job, u32 kinds);

/* Add a sample on the run's thread number @thread. A time that ran backwards counts as 0. */
void ws_latency_add(const struct ws_job *job, u32 thread, enum ws_latency kind, u64 from_ns,
		    u64 to_ns);

/* Find the percentiles. The threads must have ended, and the job must still have its memory. */
void ws_latencies_conclude(struct ws_job *job);

#endif
