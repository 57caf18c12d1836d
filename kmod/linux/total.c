// SPDX-License-Identifier: GPL-2.0
/*
 * The counters of all runs since load or reset:
 *
 *   total = earlier runs + (the latest run - its baseline)
 *
 * Only a worker may write its counters. So a reset does not zero them, but records their
 * present values as the baseline.
 */
#include "wsbench.h"

#include "queues/designs.h"

static struct ws_counters earlier, baseline;
static u32 earlier_groups;

/* True if the latest run is done, and either is part of @earlier or came before the reset. */
static bool retired;

/* What does not apply to a workqueue must not make the other runs' sums unknown. */
static struct ws_record *record_of(const struct ws_run *run)
{
	struct ws_record *record = ws_run_record(run, false);

	if (!record || !(ws_designs[record->config.deque]->traits & WS_IS_WORKQUEUE) ||
	    record->config.counters == WS_COUNTERS_OFF)
		return record;
	for (size_t i = 0; i < WS_NR_COUNTERS; i++) {
		u64 *counter = ws_counter_at(&record->total, i);

		if (*counter == WS_UNKNOWN && ws_counter_table[i].merge != WS_MERGE_MIN)
			*counter = 0;
	}
	return record;
}

int ws_total_read(const struct ws_run *run, struct ws_counters *total, u32 *groups)
{
	struct ws_record *record = NULL;

	if (run && !retired) {
		record = record_of(run);
		if (!record)
			return -ENOMEM;
	}
	*total = earlier;
	*groups = earlier_groups;
	if (record) {
		ws_counters_subtract(&record->total, &baseline);
		ws_counters_add_later(total, &record->total);
		*groups |= record->groups;
		ws_record_free(record);
	}
	return 0;
}

int ws_total_retire(const struct ws_run *run)
{
	int err = ws_total_read(run, &earlier, &earlier_groups);

	if (!err)
		retired = true;
	return err;
}

void ws_total_begin(void)
{
	ws_counters_clear(&baseline);
	retired = false;
}

int ws_total_reset(const struct ws_run *run)
{
	struct ws_record *record;

	if (!run || ws_run_state(run) == WS_STATE_DONE) {
		retired = true;
	} else {
		record = record_of(run);
		if (!record)
			return -ENOMEM;
		baseline = record->total;
		ws_record_free(record);
	}
	ws_counters_clear(&earlier);
	earlier_groups = 0;
	return 0;
}
