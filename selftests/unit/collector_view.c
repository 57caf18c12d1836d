// SPDX-License-Identifier: GPL-2.0
/* A collector's statistics as they are printed, from records whose figures are known. */
#include <kselftest_harness.h>

#include "result/codec.h"
#include "view/view.h"

static char text[4096];

/* Two workers and a producer, after two rounds. */
static struct ws_record *record_with(enum ws_group group)
{
	static struct ws_record *record;

	ws_record_free(record);
	record = ws_need(ws_record_alloc(2, 3, 0, 0));
	record->rows[2].role = WS_ROLE_PRODUCER;
	record->groups = BIT(group);
	record->state = WS_STATE_DONE;
	record->rounds = 2;
	return record;
}

static const char *printed(void (*section)(FILE *, const struct ws_outcome *),
			   struct ws_record *record)
{
	FILE *out = ws_need(fmemopen(text, sizeof(text), "w"));

	text[0] = '\0';
	section(out, &(struct ws_outcome){ .record = record });
	fclose(out);
	return text;
}

/* The JSON at @outer.@inner, and then at @last unless that is NULL. */
static const char *described(const struct ws_record *record, const char *outer, const char *inner,
			     const char *last)
{
	json_t *run = ws_encode_run(record, "user", false), *value;

	value = json_object_get(json_object_get(run, outer), inner);
	value = last ? json_object_get(value, last) : value;
	text[json_dumpb(value, text, sizeof(text) - 1, JSON_ENCODE_ANY)] = '\0';
	json_decref(run);
	return text;
}

TEST(refinement_has_three_lines_and_two_rates)
{
	struct ws_record *record = record_with(WS_GROUP_REFINE);

	record->elapsed_ns = 4000000;
	record->rows[0].counters = (struct ws_counters){ .cards_refined = 6000,
							 .cards_precleaned = 10,
							 .refine_ns = 1500000 };
	record->rows[1].counters = (struct ws_counters){ .cards_refined = 4000,
							 .cards_precleaned = 5,
							 .refine_ns = 1000000 };
	record->rows[2].counters.cards_dirtied = 10000;
	record->total.cards_dirtied = 10000;
	EXPECT_STREQ("\n"
		     "Mutator refinement: 0.00ms, refined: 0, precleaned: 0, dirtied: 10000\n"
		     "Concurrent refinement: 2.50ms, refined: 10000, precleaned: 15, dirtied: 0\n"
		     "Total refinement: 2.50ms, refined: 10000, precleaned: 15, dirtied: 10000\n"
		     "Concurrent refinement rate: 4000.00 cards/ms\n"
		     "Generate dirty cards rate: 2500.00 cards/ms\n",
		     printed(ws_print_refinement, record));
	EXPECT_STREQ("4000.0", described(record, "refinement", "refined_per_ms", NULL));
	EXPECT_STREQ("2500.0", described(record, "refinement", "dirtied_per_ms", NULL));
	EXPECT_STREQ("15", described(record, "refinement", "concurrent", "cards_precleaned"));
	EXPECT_STREQ("", printed(ws_print_deduplication, record));
}

TEST(a_rate_without_a_basis_is_not_zero)
{
	struct ws_record *record = record_with(WS_GROUP_REFINE);

	record->elapsed_ns = 1000000;
	record->rows[2].counters.cards_dirtied = 10;
	record->total.cards_dirtied = 10;
	EXPECT_NE(NULL, strstr(printed(ws_print_refinement, record), "refinement rate: n/a ("));
	EXPECT_NE(NULL, strstr(text, "cards rate: n/a ("));
	EXPECT_STREQ("null", described(record, "refinement", "refined_per_ms", NULL));
}

static const char dedup_text[] =
	"\n"
	"[GC concurrent-string-deduplication, 0.0B->0.0B(0.0B), avg 25.0%, 0.0000015 secs]\n"
	"   [Last Exec: 0.0000015 secs, Idle: 0.0000000 secs, Blocked: 0/0.0000000 secs]\n"
	"      [Inspected:               4]\n"
	"         [Skipped:              4(100.0%)]\n"
	"         [Hashed:               0(  0.0%)]\n"
	"         [Known:                0(  0.0%)]\n"
	"         [New:                  0(  0.0%)      0.0B]\n"
	"      [Deduplicated:            0(  0.0%)      0.0B(  0.0%)]\n"
	"         [Young:                0(  0.0%)      0.0B(  0.0%)]\n"
	"         [Old:                  0(  0.0%)      0.0B(  0.0%)]\n"
	"   [Total Exec: 2/0.0020000 secs, Idle: 3/0.0000003 secs, Blocked: 0/0.0000000 secs]\n"
	"      [Inspected:            1000]\n"
	"         [Skipped:             50(  5.0%)]\n"
	"         [Hashed:             700( 70.0%)]\n"
	"         [Known:              150( 15.0%)]\n"
	"         [New:                800( 80.0%)    100.0K]\n"
	"      [Deduplicated:          400( 50.0%)  25600.0B( 25.0%)]\n"
	"         [Young:              300( 75.0%)  20480.0B( 80.0%)]\n"
	"         [Old:                100( 25.0%)   5120.0B( 20.0%)]\n";

TEST(deduplication_has_a_last_and_a_total_block)
{
	struct ws_record *record = record_with(WS_GROUP_DEDUP);

	record->last_round = (struct ws_counters){
		.dedup_inspected = 4,
		.dedup_skipped = 4,
		.exec_ns = 1500,
	};
	record->total = (struct ws_counters){
		.dedup_inspected = 1000,
		.dedup_skipped = 50,
		.dedup_hashed = 700,
		.dedup_known = 150,
		.dedup_new = 800,
		.dedup_new_bytes = 102400,
		.dedup_deduped = 400,
		.dedup_deduped_bytes = 25600,
		.dedup_young = 300,
		.dedup_young_bytes = 20480,
		.dedup_old = 100,
		.dedup_old_bytes = 5120,
		.exec_count = 2,
		.exec_ns = 2000000,
		.idle_count = 3,
		.idle_ns = 300,
	};
	EXPECT_STREQ(dedup_text, printed(ws_print_deduplication, record));
	EXPECT_STREQ(
		"{\"count\": 300, \"percent\": 75.0, \"bytes\": 20480, \"bytes_percent\": 80.0}",
		described(record, "deduplication", "total", "young"));
	EXPECT_STREQ("{\"count\": 0, \"percent\": 0.0, \"bytes\": 0, \"bytes_percent\": 0.0}",
		     described(record, "deduplication", "last", "deduped"));
}

TEST(what_was_not_counted_is_null)
{
	struct ws_record *record = record_with(WS_GROUP_DEDUP);

	ws_counters_void(&record->total);
	EXPECT_STREQ("{\"count\": null, \"percent\": null}",
		     described(record, "deduplication", "total", "known"));
	EXPECT_STREQ("", printed(ws_print_deduplication, record));
}

static const char phases_text[] =
	"\n"
	"phase  elapsed  tasks     exec  work stalls  complete stalls  sync stalls  stalled\n"
	"mark   20.0 us  1,200  9.00 us     1/100 ns         2/200 ns     3/300 ns   600 ns\n"
	"sweep  10.0 us      0     0 ns       0/0 ns           0/0 ns       0/0 ns     0 ns\n"
	"total  30.0 us  1,200  9.00 us     1/100 ns         2/200 ns     3/300 ns   600 ns\n"
	"Total stall time: 600 ns, summed over threads. Stalls are count/time.\n"
	"Increments: 4 global, 5 incremental, 6 concurrent\n";

TEST(each_phase_has_a_row_of_stalls)
{
	struct ws_record *record = record_with(WS_GROUP_STALL);

	record->nr_phases = 2;
	record->elapsed_ns = 30000;
	record->total = (struct ws_counters){
		.pop = 1200,
		.exec_ns = 9000,
		.work_stalls = 1,
		.work_stall_ns = 100,
		.complete_stalls = 2,
		.complete_stall_ns = 200,
		.sync_stalls = 3,
		.sync_stall_ns = 300,
		.stall_ns = 600,
		.increments_global = 4,
		.increments_incremental = 5,
		.increments_concurrent = 6,
	};
	record->phases[0] = (struct ws_phase){ "mark", 20000, record->total };
	record->phases[1] = (struct ws_phase){ "sweep", 10000, {} };
	EXPECT_STREQ(phases_text, printed(ws_print_phases, record));
}

TEST_HARNESS_MAIN
