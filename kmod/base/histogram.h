/* SPDX-License-Identifier: GPL-2.0 */
/* A histogram of times, with 64 buckets to each power of two. */
#ifndef WS_HISTOGRAM_H
#define WS_HISTOGRAM_H

#include "base/counters.h"

#define WS_HISTOGRAM_BITS 6

/* No run lasts for 2^48 ns, which is three days. A longer time would count in the last bucket. */
#define WS_HISTOGRAM_RANGE 48
#define WS_HISTOGRAM_BUCKETS ((WS_HISTOGRAM_RANGE + 1 - WS_HISTOGRAM_BITS) << WS_HISTOGRAM_BITS)

/* With fewer samples than these, the percentile would only be the maximum by another name. */
#define WS_SAMPLES_FOR_P99 100
#define WS_SAMPLES_FOR_P999 1000

struct ws_histogram {
	u64 samples;
	u64 max;
	u64 bucket[WS_HISTOGRAM_BUCKETS];
};

/*
 * Percentiles are within 0.8%, and the maximum is exact. Without samples, the times are
 * unknown. So is @p999_ns with too few.
 */
struct ws_percentiles {
	u64 samples;
	u64 p50_ns;
	u64 p99_ns;
	u64 p999_ns;
	u64 max_ns;
};

#define WS_NO_PERCENTILES \
	((struct ws_percentiles){ 0, WS_UNKNOWN, WS_UNKNOWN, WS_UNKNOWN, WS_UNKNOWN })

void ws_histogram_add(struct ws_histogram *histogram, u64 ns);
void ws_histogram_merge(struct ws_histogram *total, const struct ws_histogram *part);
void ws_histogram_percentiles(const struct ws_histogram *histogram,
			      struct ws_percentiles *percentiles);

#endif
