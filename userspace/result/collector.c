// SPDX-License-Identifier: GPL-2.0
/* The sums and percentages that G1 derives from its counters. */
#include "result/collector.h"

#include "util/json.h"
#include "util/real.h"

struct ws_counters ws_refiner_sum(const struct ws_record *record, enum ws_refiner refiner)
{
	const u32 end = refiner == WS_REFINER_CONCURRENT ? record->nr_workers : record->nr_rows;
	struct ws_counters sum;

	ws_counters_clear(&sum);
	for (u32 i = refiner == WS_REFINER_MUTATOR ? record->nr_workers : 0; i < end; i++)
		ws_counters_add_thread(&sum, &record->rows[i].counters);
	return sum;
}

double ws_refinement_rate(const struct ws_record *record)
{
	const struct ws_counters sum = ws_refiner_sum(record, WS_REFINER_CONCURRENT);

	return sum.cards_refined ? NSEC_PER_MSEC * ws_ratio(sum.cards_refined, sum.refine_ns) : NAN;
}

static double percent_of(u64 part, u64 whole)
{
	return whole ? 100 * ws_ratio(part, whole) : 0;
}

struct ws_dedup_share ws_dedup_share_of(const struct ws_counters *row, enum ws_dedup_kind kind)
{
	const struct {
		const char *key;
		u64 count, of_count, bytes, of_bytes;
	} kinds[WS_NR_DEDUP_KINDS] = {
		{ "skipped", row->dedup_skipped, row->dedup_inspected },
		{ "hashed", row->dedup_hashed, row->dedup_inspected },
		{ "known", row->dedup_known, row->dedup_inspected },
		{ "new", row->dedup_new, row->dedup_inspected, row->dedup_new_bytes },
		{ "deduped", row->dedup_deduped, row->dedup_new, row->dedup_deduped_bytes,
		  row->dedup_new_bytes },
		{ "young", row->dedup_young, row->dedup_deduped, row->dedup_young_bytes,
		  row->dedup_deduped_bytes },
		{ "old", row->dedup_old, row->dedup_deduped, row->dedup_old_bytes,
		  row->dedup_deduped_bytes },
	}, *at = &kinds[kind];

	return (struct ws_dedup_share){ at->key, at->count, at->bytes,
					percent_of(at->count, at->of_count),
					percent_of(at->bytes, at->of_bytes) };
}

static void describe_refinement(json_t *json, const struct ws_record *record)
{
	static const char *const names[WS_NR_REFINERS] = { "mutator", "concurrent", "total" };

	for (enum ws_refiner refiner = 0; refiner < WS_NR_REFINERS; refiner++) {
		const struct ws_counters sum = ws_refiner_sum(record, refiner);

		for (size_t i = 0; i < WS_NR_COUNTERS; i++)
			if (ws_counter_table[i].group == WS_GROUP_REFINE)
				ws_json_set(ws_json_object_at(json, names[refiner]),
					    ws_counter_table[i].name,
					    ws_json_count(ws_counter_get(&sum, i)));
	}
}

static void describe_dedup(json_t *json, const struct ws_counters *counters)
{
	ws_json_set(json, "inspected", ws_json_count(counters->dedup_inspected));
	for (enum ws_dedup_kind kind = 0; kind < WS_NR_DEDUP_KINDS; kind++) {
		const struct ws_dedup_share part = ws_dedup_share_of(counters, kind);
		json_t *line = ws_json_object_at(json, part.key);

		ws_json_set(line, "count", ws_json_count(part.count));
		ws_json_set(line, "percent", ws_json_real(part.percent));
		if (kind >= WS_STRINGS_NEW)
			ws_json_set(line, "bytes", ws_json_count(part.bytes));
		if (kind >= WS_STRINGS_DEDUPED)
			ws_json_set(line, "bytes_percent", ws_json_real(part.bytes_percent));
	}
}

void ws_collector_describe(json_t *run, const struct ws_record *record)
{
	if (record->groups & BIT(WS_GROUP_REFINE))
		describe_refinement(ws_json_object_at(run, "refinement"), record);
	if (record->groups & BIT(WS_GROUP_DEDUP)) {
		json_t *json = ws_json_object_at(run, "deduplication");

		describe_dedup(ws_json_object_at(json, "last"), &record->last_round);
		describe_dedup(ws_json_object_at(json, "total"), &record->total);
	}
}
