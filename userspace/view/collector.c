// SPDX-License-Identifier: GPL-2.0
/* A collector's statistics: G1's log lines for refinement and deduplication, and the phases. */
#include "result/collector.h"

#include "view/view.h"

/* Whether to print a section. With counters=off it would hold nothing but n/a. */
static bool has_counted(const struct ws_outcome *run, enum ws_group group)
{
	return ws_outcome_has(run, group) && run->record->total.push != WS_UNKNOWN;
}

static const char *fixed(double value, int decimals, const char *unit)
{
	return isfinite(value) ? ws_phrase("%.*f%s", decimals, value, unit) : "n/a";
}

/* Format a count without separators, which would break programs that read G1's logs. */
static const char *whole(u64 count)
{
	return count == WS_UNKNOWN ? "n/a" : ws_phrase("%llu", count);
}

static const char *seconds(u64 ns)
{
	return fixed(ws_ratio(ns, NSEC_PER_SEC), 7, "");
}

/* Format a size as HotSpot does: it moves to the next unit once there are 100 of that unit. */
static const char *size(double bytes)
{
	static const char *const units[] = { "B", "K", "M", "G" };
	size_t unit = 0;

	for (; bytes >= 100 * 1024 && unit + 1 < ARRAY_SIZE(units); unit++)
		bytes /= 1024;
	return fixed(bytes, 1, units[unit]);
}

/* These lines keep HotSpot's layout, so the caveats of their times go above them. */
static void start_section(FILE *out, const struct ws_outcome *run)
{
	fputc('\n', out);
	if (ws_run_caveats(run))
		fprintf(out, "Times%s:\n", ws_time_tag(run));
}

static void print_rate(FILE *out, const char *label, const struct ws_outcome *run,
		       enum ws_metric metric)
{
	const double rate = ws_metric(run, metric);

	if (isfinite(rate))
		fprintf(out, "%s rate: %.2f cards/ms\n", label, rate);
	else
		fprintf(out, "%s rate: n/a (%s)\n", label, ws_metrics[metric].why_unknown);
}

void ws_print_refinement(FILE *out, const struct ws_outcome *run)
{
	static const char *const names[WS_NR_REFINERS] = { "Mutator", "Concurrent", "Total" };

	if (!has_counted(run, WS_GROUP_REFINE))
		return;
	start_section(out, run);
	for (size_t i = 0; i < WS_NR_REFINERS; i++) {
		const struct ws_counters sum = ws_refiner_sum(run->record, i);

		fprintf(out, "%s refinement: %s, refined: %s, precleaned: %s, dirtied: %s\n",
			names[i], fixed(ws_ratio(sum.refine_ns, NSEC_PER_MSEC), 2, "ms"),
			whole(sum.cards_refined), whole(sum.cards_precleaned),
			whole(sum.cards_dirtied));
	}
	print_rate(out, "Concurrent refinement", run, WS_METRIC_refined);
	print_rate(out, "Generate dirty cards", run, WS_METRIC_dirtied);
}

static void print_strings(FILE *out, const struct ws_counters *counters)
{
	static const char *const labels[WS_NR_DEDUP_KINDS] = {
		"   [Skipped:",	  "   [Hashed:", "   [Known:", "   [New:",
		"[Deduplicated:", "   [Young:",	 "   [Old:",
	};

	fprintf(out, "      %-15s%12s]\n", "[Inspected:", whole(counters->dedup_inspected));
	for (enum ws_dedup_kind kind = 0; kind < WS_NR_DEDUP_KINDS; kind++) {
		struct ws_dedup_share part = ws_dedup_share_of(counters, kind);

		fprintf(out, "      %-15s%12s(%6s)", labels[kind], whole(part.count),
			fixed(part.percent, 1, "%"));
		if (kind >= WS_STRINGS_NEW)
			fprintf(out, " %9s", size(ws_real(part.bytes)));
		if (kind >= WS_STRINGS_DEDUPED)
			fprintf(out, "(%6s)", fixed(part.bytes_percent, 1, "%"));
		fputs("]\n", out);
	}
}

void ws_print_deduplication(FILE *out, const struct ws_outcome *run)
{
	const struct ws_counters *last = &run->record->last_round, *total = &run->record->total;
	double before = ws_real(last->dedup_new_bytes), saved = ws_real(last->dedup_deduped_bytes);

	if (!has_counted(run, WS_GROUP_DEDUP))
		return;
	start_section(out, run);
	/* Until a round ends, there is only a total. */
	if (run->record->state == WS_STATE_DONE && run->record->rounds) {
		fprintf(out, "[GC concurrent-string-deduplication, %s->%s(%s), avg %s, %s secs]\n",
			size(before), size(fmax(before - saved, 0)), size(saved),
			fixed(ws_dedup_share_of(total, WS_STRINGS_DEDUPED).bytes_percent, 1, "%"),
			seconds(last->exec_ns));
		fprintf(out, "   [Last Exec: %s secs, Idle: %s secs, Blocked: %s/%s secs]\n",
			seconds(last->exec_ns), seconds(last->idle_ns), whole(last->block_count),
			seconds(last->block_ns));
		print_strings(out, last);
	}
	fprintf(out, "   [Total Exec: %s/%s secs, Idle: %s/%s secs, Blocked: %s/%s secs]\n",
		whole(total->exec_count), seconds(total->exec_ns), whole(total->idle_count),
		seconds(total->idle_ns), whole(total->block_count), seconds(total->block_ns));
	print_strings(out, total);
}

static const char *stalls(u64 count, u64 ns)
{
	return ws_phrase("%s/%s", ws_format_scaled(ws_real(count)), ws_format_ns(ns));
}

static void add_phase(struct ws_table *table, const char *name, u64 elapsed_ns,
		      const struct ws_counters *counters)
{
	ws_table_cells(table, ws_phrase("%.*s", WS_NAME_SIZE, name), ws_format_ns(elapsed_ns),
		       ws_format_count(ws_counters_tasks(counters)),
		       ws_format_ns(counters->exec_ns),
		       stalls(counters->work_stalls, counters->work_stall_ns),
		       stalls(counters->complete_stalls, counters->complete_stall_ns),
		       stalls(counters->sync_stalls, counters->sync_stall_ns),
		       ws_format_ns(counters->stall_ns));
}

void ws_print_phases(FILE *out, const struct ws_outcome *run)
{
	const struct ws_record *record = run->record;
	const struct ws_counters *total = &record->total;
	struct ws_table *table;

	if (!has_counted(run, WS_GROUP_STALL))
		return;
	start_section(out, run);
	table = ws_table_with(WS_PLAIN, "phase", ">elapsed", ">tasks", ">exec", ">work stalls",
			      ">complete stalls", ">sync stalls", ">stalled");
	/* A lone phase would only repeat the total. */
	for (u32 i = 0; record->nr_phases > 1 && i < record->nr_phases; i++)
		add_phase(table, record->phases[i].name, record->phases[i].elapsed_ns,
			  &record->phases[i].counters);
	add_phase(table, record->nr_phases == 1 ? record->phases[0].name : "total",
		  record->elapsed_ns, total);
	ws_table_finish(table, out);

	fprintf(out, "Total stall time: %s, summed over threads. Stalls are count/time.\n",
		ws_format_ns(total->stall_ns));
	ws_print_folded(out, 2, "Increments: %s global, %s incremental, %s concurrent",
			ws_format_count(total->increments_global),
			ws_format_count(total->increments_incremental),
			ws_format_count(total->increments_concurrent));
	if (ws_outcome_has(run, WS_GROUP_COLLECT))
		ws_print_folded(out, 2, "Objects: %s marked, %s freed, %s moved, %s copied",
				ws_format_count(total->objects_marked),
				ws_format_count(total->objects_freed),
				ws_format_count(total->objects_moved),
				ws_format_count(total->objects_copied));
}
