/* SPDX-License-Identifier: GPL-2.0 */
/* The sums and percentages of G1's logs, for the table view and for JSON alike. */
#ifndef WS_RESULT_COLLECTOR_H
#define WS_RESULT_COLLECTOR_H

#include <jansson.h>

#include "report/record.h"

enum ws_refiner {
	WS_REFINER_MUTATOR,
	WS_REFINER_CONCURRENT,
	WS_REFINER_TOTAL,
	WS_NR_REFINERS
};

/* The sum over the producers, which are the mutators, over the workers, or over both. */
struct ws_counters ws_refiner_sum(const struct ws_record *record, enum ws_refiner refiner);

/* The cards that workers refined in a millisecond of refining, or NAN if they refined none. */
double ws_refinement_rate(const struct ws_record *record);

enum ws_dedup_kind {
	WS_STRINGS_SKIPPED,
	WS_STRINGS_HASHED,
	WS_STRINGS_KNOWN,
	WS_STRINGS_NEW,
	WS_STRINGS_DEDUPED,
	WS_STRINGS_YOUNG,
	WS_STRINGS_OLD,
	WS_NR_DEDUP_KINDS
};

/* A percentage is 0 if its whole is, and NAN if either was not measured. */
struct ws_dedup_share {
	const char *key;
	u64 count;
	u64 bytes; /* from WS_STRINGS_NEW on */
	double percent;
	double bytes_percent; /* from WS_STRINGS_DEDUPED on */
};

struct ws_dedup_share ws_dedup_share_of(const struct ws_counters *row, enum ws_dedup_kind kind);

/* Add these to "refinement" and "deduplication" in the JSON of a run that has them. */
void ws_collector_describe(json_t *run, const struct ws_record *record);

#endif
