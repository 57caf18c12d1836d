/* SPDX-License-Identifier: GPL-2.0 */
/* A histogram of times, with 16 buckets to each power of two. */
#ifndef WS_HISTOGRAM_H
#define WS_HISTOGRAM_H

#include "base/counters.h"

#define WS_HISTOGRAM_BITS 4
#define WS_HISTOGRAM_BUCKETS ((65 - WS_HISTOGRAM_BITS) << WS_HISTOGRAM_BITS)

struct ws_histogram {
	u64 samples;
	u64 max;
	u64 bucket[WS_HISTOGRAM_BUCKETS];
};

/* Percentiles are within 3%. Without samples, the times are unknown. */
struct ws_percentiles {
	u64 samples;
	u64 p50_ns;
	u64 p99_ns;
	u64 max_ns;
};

void ws_histogram_add(struct ws_histogram *histogram, u64 ns);
void ws_histogram_merge(struct ws_histogram *total, const struct ws_histogram *part);
void ws_histogram_percentiles(const struct ws_histogram *histogram,
			      struct ws_percentiles *percentiles);

#endif
