// SPDX-License-Identifier: GPL-2.0
/* Percentiles of waiting times and overshoots, in bounded memory. */
#include "base/histogram.h"

#define WS_HISTOGRAM_STEPS BIT(WS_HISTOGRAM_BITS)

void ws_histogram_add(struct ws_histogram *histogram, u64 ns)
{
	const u64 held = min_t(u64, ns, BIT_ULL(WS_HISTOGRAM_RANGE) - 1);
	const u32 shift = max_t(int, fls64(held) - WS_HISTOGRAM_BITS - 1, 0);

	histogram->bucket[shift * WS_HISTOGRAM_STEPS + (held >> shift)]++;
	histogram->samples++;
	histogram->max = max_t(u64, histogram->max, ns);
}

void ws_histogram_merge(struct ws_histogram *total, const struct ws_histogram *part)
{
	for (u32 i = 0; i < WS_HISTOGRAM_BUCKETS; i++)
		total->bucket[i] += part->bucket[i];
	total->samples += part->samples;
	total->max = max_t(u64, total->max, part->max);
}

/* The middle of the bucket that holds the nearest rank. */
static u64 ws_histogram_percentile(const struct ws_histogram *histogram, u32 thousandths)
{
	const u64 rank = DIV_ROUND_UP(histogram->samples * thousandths, 1000);
	u64 seen = histogram->bucket[0];
	u32 i = 0, shift;

	while (seen < rank)
		seen += histogram->bucket[++i];
	shift = i < WS_HISTOGRAM_STEPS ? 0 : i / WS_HISTOGRAM_STEPS - 1;
	return min_t(u64, ((i - shift * WS_HISTOGRAM_STEPS) << shift) + BIT_ULL(shift) / 2,
		     histogram->max);
}

void ws_histogram_percentiles(const struct ws_histogram *histogram,
			      struct ws_percentiles *percentiles)
{
	*percentiles = WS_NO_PERCENTILES;
	if (!histogram->samples)
		return;
	percentiles->samples = histogram->samples;
	percentiles->p50_ns = ws_histogram_percentile(histogram, 500);
	percentiles->p99_ns = ws_histogram_percentile(histogram, 990);
	if (histogram->samples >= WS_SAMPLES_FOR_P999)
		percentiles->p999_ns = ws_histogram_percentile(histogram, 999);
	percentiles->max_ns = histogram->max;
}
