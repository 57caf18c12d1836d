// SPDX-License-Identifier: GPL-2.0
/* The figures that G1 derives from its counters. */
#include "result/collector.h"

#include "util/message.h"
#include "util/real.h"

void ws_refinement_of(struct ws_refinement *refinement, const struct ws_record *record)
{
	struct ws_counters *sums = refinement->sums;
	const struct ws_counters *workers = &sums[WS_REFINER_CONCURRENT];

	for (size_t i = 0; i < WS_NR_REFINERS; i++)
		ws_counters_clear(&sums[i]);
	for (u32 i = 0; i < record->nr_rows; i++) {
		const struct ws_row *row = &record->rows[i];
		bool mutator = row->role == WS_ROLE_PRODUCER;

		ws_counters_add_thread(&sums[mutator ? WS_REFINER_MUTATOR : WS_REFINER_CONCURRENT],
				       &row->counters);
		ws_counters_add_thread(&sums[WS_REFINER_TOTAL], &row->counters);
	}

	refinement->refine_rate = NAN;
	refinement->dirty_rate = NAN;
	if (workers->cards_refined)
		refinement->refine_rate = NSEC_PER_MSEC *
					  ws_ratio(workers->cards_refined, workers->refine_ns);
	if (record->elapsed_ns > NSEC_PER_MSEC)
		refinement->dirty_rate = NSEC_PER_MSEC *
					 ws_ratio(sums[WS_REFINER_TOTAL].cards_dirtied,
						  record->elapsed_ns);
}

static double percent_of(u64 part, u64 whole)
{
	return whole ? 100 * ws_ratio(part, whole) : 0;
}

static struct ws_dedup_share share(u64 count, u64 of_count, u64 bytes, u64 of_bytes)
{
	return (struct ws_dedup_share){ count, bytes, percent_of(count, of_count),
					percent_of(bytes, of_bytes) };
}

struct ws_dedup_share ws_dedup_share_of(const struct ws_counters *row, enum ws_dedup_kind kind)
{
	switch (kind) {
	case WS_STRINGS_SKIPPED:
		return share(row->dedup_skipped, row->dedup_inspected, 0, 0);
	case WS_STRINGS_HASHED:
		return share(row->dedup_hashed, row->dedup_inspected, 0, 0);
	case WS_STRINGS_KNOWN:
		return share(row->dedup_known, row->dedup_inspected, 0, 0);
	case WS_STRINGS_NEW:
		return share(row->dedup_new, row->dedup_inspected, row->dedup_new_bytes, 0);
	case WS_STRINGS_DEDUPED:
		return share(row->dedup_deduped, row->dedup_new, row->dedup_deduped_bytes,
			     row->dedup_new_bytes);
	case WS_STRINGS_YOUNG:
		return share(row->dedup_young, row->dedup_deduped, row->dedup_young_bytes,
			     row->dedup_deduped_bytes);
	default:
		return share(row->dedup_old, row->dedup_deduped, row->dedup_old_bytes,
			     row->dedup_deduped_bytes);
	}
}

static void set_real(json_t *object, const char *key, double value)
{
	json_object_set_new(object, key, isfinite(value) ? json_real(value) : json_null());
}

static void set_count(json_t *object, const char *key, u64 count)
{
	json_object_set_new(object, key,
			    count == WS_UNKNOWN ? json_null() : json_integer((json_int_t)count));
}

static json_t *add_object(json_t *parent, const char *key)
{
	json_t *child = ws_need(json_object());

	json_object_set_new(parent, key, child);
	return child;
}

static void describe_refinement(json_t *json, const struct ws_record *record)
{
	static const char *const names[WS_NR_REFINERS] = { "mutator", "concurrent", "total" };
	struct ws_refinement refinement;

	ws_refinement_of(&refinement, record);
	for (size_t i = 0; i < WS_NR_REFINERS; i++) {
		const struct ws_counters *sum = &refinement.sums[i];
		json_t *group = add_object(json, names[i]);

		set_count(group, "refine_ns", sum->refine_ns);
		set_count(group, "cards_refined", sum->cards_refined);
		set_count(group, "cards_precleaned", sum->cards_precleaned);
		set_count(group, "cards_dirtied", sum->cards_dirtied);
	}
	set_real(json, "refined_per_ms", refinement.refine_rate);
	set_real(json, "dirtied_per_ms", refinement.dirty_rate);
}

static void describe_dedup(json_t *json, const struct ws_counters *counters)
{
	static const char *const names[WS_NR_DEDUP_KINDS] = { "skipped", "hashed", "known", "new",
							      "deduped", "young",  "old" };

	set_count(json, "inspected", counters->dedup_inspected);
	for (enum ws_dedup_kind kind = 0; kind < WS_NR_DEDUP_KINDS; kind++) {
		struct ws_dedup_share part = ws_dedup_share_of(counters, kind);
		json_t *line = add_object(json, names[kind]);

		set_count(line, "count", part.count);
		set_real(line, "percent", part.percent);
		if (kind >= WS_STRINGS_NEW)
			set_count(line, "bytes", part.bytes);
		if (kind >= WS_STRINGS_DEDUPED)
			set_real(line, "bytes_percent", part.bytes_percent);
	}
}

void ws_collector_describe(json_t *run, const struct ws_record *record)
{
	if (record->groups & BIT(WS_GROUP_REFINE))
		describe_refinement(add_object(run, "refinement"), record);
	if (record->groups & BIT(WS_GROUP_DEDUP)) {
		json_t *json = add_object(run, "deduplication");

		describe_dedup(add_object(json, "last"), &record->last_round);
		describe_dedup(add_object(json, "total"), &record->total);
	}
}
