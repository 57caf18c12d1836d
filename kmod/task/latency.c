// SPDX-License-Identifier: GPL-2.0
/* Keeps each thread's histograms of latency, and reduces them to percentiles. */
#include "task/workload.h"

const struct ws_latency_label ws_latency_labels[WS_NR_LATENCIES] = {
	[WS_LATENCY_WAIT] = { "wait", "from due to start" },
	[WS_LATENCY_FINISH] = { "finish", "from due to the last task's end" },
	[WS_LATENCY_SPAWN_WAIT] = { "spawn_wait", "from a task's spawn to its start" },
	[WS_LATENCY_LATE] = { "late", "from due to the producer's push" },
};

static u32 ws_latency_threads(const struct ws_job_params *params, enum ws_latency kind)
{
	return kind == WS_LATENCY_LATE ? params->producers : params->workers;
}

u64 ws_latencies_bytes(const struct ws_job_params *params, u32 kinds)
{
	u64 histograms = 0;

	ws_for_each_latency(kind) {
		if (kinds & BIT(kind))
			histograms += ws_latency_threads(params, kind);
	}
	return histograms * sizeof(struct ws_histogram);
}

int ws_latencies_alloc(struct ws_job *job, u32 kinds)
{
	ws_for_each_latency(kind) {
		if (!(kinds & BIT(kind)))
			continue;
		job->latencies.histograms[kind] =
			ws_job_alloc(job, ws_latencies_bytes(&job->params, BIT(kind)),
				     "workload: histograms");
		if (!job->latencies.histograms[kind])
			return -ENOMEM;
	}
	return 0;
}

void ws_latency_add(const struct ws_job *job, u32 thread, enum ws_latency kind, u64 from_ns,
		    u64 to_ns)
{
	const u32 own = kind == WS_LATENCY_LATE ? thread - job->params.workers : thread;

	ws_histogram_add(&job->latencies.histograms[kind][own], max_t(s64, to_ns - from_ns, 0));
}

void ws_latencies_conclude(struct ws_job *job)
{
	struct ws_latencies *latencies = &job->latencies;

	ws_for_each_latency(kind) {
		struct ws_percentiles *percentiles = &latencies->percentiles[kind];
		struct ws_histogram *histograms = latencies->histograms[kind];

		*percentiles = WS_NO_PERCENTILES;
		if (!histograms)
			continue;
		for (u32 i = 1; i < ws_latency_threads(&job->params, kind); i++) {
			ws_histogram_merge(&histograms[0], &histograms[i]);
			ws_offer_cpu();
		}
		ws_histogram_percentiles(&histograms[0], percentiles);
		/* Requests' percentiles are compared and gated on, so none may be a stand-in. */
		if (job->workload->traits & WS_KEEPS_SCHEDULE &&
		    percentiles->samples < WS_SAMPLES_FOR_P99)
			percentiles->p99_ns = WS_UNKNOWN;
	}
}
