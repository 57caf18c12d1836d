// SPDX-License-Identifier: GPL-2.0
/*
 * Go's benchmark format, for benchstat: "key: value" lines for what all runs
 * share, then a line for each run, with the rest of its parameters in its name.
 */
#include "view/summary/report.h"
#include "view/view.h"

/* What follows a metric's name, and how its value is scaled and rounded. */
static const struct {
	const char *suffix;
	double scale;
	int decimals;
} units[WS_NR_UNITS] = {
	[WS_UNIT_COUNT] = { "", 1, 4 },
	[WS_UNIT_BYTES] = { "-B", 1, 0 },
	[WS_UNIT_SHARE] = { "-%", 100, 4 },
	[WS_UNIT_NS] = { "-ns", 1, 0 },
	[WS_UNIT_NS_PER_ROUND] = { "-ns/op", 1, 0 },
	[WS_UNIT_PER_ROUND] = { "/op", 1, 1 },
	[WS_UNIT_PER_TASK] = { "/task", 1, 8 },
	[WS_UNIT_PER_S] = { "/s", 1, 0 },
	[WS_UNIT_PER_MS] = { "/ms", 1, 2 },
};

/* A metric's unit is like "finish-p99-ns", unless Go's custom is to name what is counted. */
static const char *unit_of(enum ws_metric metric)
{
	static const char *const customary[WS_NR_METRICS] = {
		[WS_METRIC_time] = "ns/op",
		[WS_METRIC_throughput] = "tasks/s",
		[WS_METRIC_transfers] = "line_transfers/task",
		[WS_METRIC_achieved] = "requests/s",
	};
	const struct ws_metric_row *row = &ws_metrics[metric];
	char *unit;

	if (customary[metric])
		return customary[metric];
	unit = ws_sprintf("%s%s", row->name, units[row->unit].suffix);
	for (char *at = unit; (at = strchr(at, '_'));)
		*at = '-';
	return ws_keep(unit);
}

static bool has_value(const struct ws_outcome *run, enum ws_metric metric)
{
	return ws_metric_is_listed(run, metric) && isfinite(ws_metric(run, metric));
}

/* A space ends a name, a slash starts its next part, and a last -N would be GOMAXPROCS. */
static void print_word(FILE *out, const char *word)
{
	for (; *word; word++) {
		if (*word == '-' && isdigit((u8)word[1]))
			fputs("..", out);
		else
			fputc(isgraph((u8)*word) && *word != '/' ? *word : '_', out);
	}
}

static void print_key(FILE *out, const char *key, const char *value)
{
	if (value && !key[strspn(key, "abcdefghijklmnopqrstuvwxyz_0123456789")])
		fprintf(out, "%s: %s\n", key, ws_harmless(WS_PLAIN, value));
}

static void print_units(FILE *out, const struct ws_result *result)
{
	ws_for_each_metric(metric) {
		const enum ws_better better = ws_metrics[metric].better;
		bool used = false;

		for (size_t i = 0; i < result->nr_runs && !used; i++)
			used = has_value(result->runs[i], metric);
		if (used && better != WS_NEITHER)
			fprintf(out, "Unit %s better=%s\n", unit_of(metric),
				better == WS_LOWER ? "lower" : "higher");
	}
}

static void print_header(FILE *out, const struct ws_variants *set)
{
	const u32 caveats = ws_result_caveats(set->result);

	print_key(out, "goos", "linux");
	print_key(out, "goarch", ws_json_string(set->result->machine, "architecture"));
	print_key(out, "pkg", "wsbench");
	print_key(out, "cpu", ws_json_string(set->result->machine, "cpu"));
	print_key(out, "emulated", caveats & BIT(WS_CAVEAT_EMULATED) ? "true" : "false");
	ws_for_each_key(name, set->common)
		print_key(out, name, ws_json_string(set->common, name));
	/*
	 * These are comments, since benchstat compares only results whose "key: value"
	 * lines agree: one throttled run would give its whole file a table of its own.
	 */
	ws_for_each_caveat(caveat, caveats)
		fprintf(out, "# %s\n", ws_harmless(WS_PLAIN, ws_describe_caveat(set, caveat)));
	print_units(out, set->result);
}

static void print_run(FILE *out, json_t *axes, const struct ws_variant *variant,
		      const struct ws_outcome *run)
{
	fputs("BenchmarkWsbench", out);
	ws_for_each_key(name, axes) {
		if (!ws_variant_get(variant, name))
			continue;
		fputc('/', out);
		print_word(out, name);
		fputc('=', out);
		print_word(out, ws_variant_get(variant, name));
	}
	fprintf(out, " %llu", ws_rounds_or_one(run->record));
	ws_for_each_metric(metric) {
		const enum ws_unit unit = ws_metrics[metric].unit;

		if (has_value(run, metric))
			fprintf(out, " %.*f %s", units[unit].decimals,
				ws_metric(run, metric) * units[unit].scale, unit_of(metric));
	}
	for (u32 i = 0; i < run->record->config.events.count; i++) {
		double each = ws_event_per_task(run, i);

		if (!isfinite(each))
			continue;
		fprintf(out, " %.6g ", each);
		print_word(out, run->record->config.events.event[i].name);
		fputs("/task", out);
	}
	fputc('\n', out);
}

int ws_print_gobench(const struct ws_view *view)
{
	const struct ws_report notes = { stderr, WS_PLAIN, "wsbench: " };
	struct ws_variants set;

	ws_variants_init(&set, view->result);
	print_header(view->out, &set);
	ws_for_each_variant(variant, &set)
		for (size_t i = 0; i < variant->nr_runs && !variant->bad; i++)
			print_run(view->out, set.axes, variant, variant->runs[i]);
	fflush(view->out);
	ws_report_caveats(&notes, &set);
	ws_report_troubles(&notes, &set);
	ws_variants_free(&set);
	return WS_EXIT_OK;
}
