// SPDX-License-Identifier: GPL-2.0
/*
 * Go's benchmark format, for benchstat: "key: value" lines for what all runs
 * share, then a line for each run, with the rest of its parameters in its name.
 */
#include <stdlib.h>

#include "view/summary/report.h"
#include "util/json.h"
#include "view/events.h"
#include "view/view.h"

static const struct {
	const char *unit;
	enum ws_metric metric;
	double scale;
	const char *better;
} units[] = {
	{ "ns/op", WS_METRIC_TIME, 1, "lower" },     { "cpu-ns/op", WS_METRIC_CPU, 1, "lower" },
	{ "peak-B", WS_METRIC_PEAK, 1, "lower" },    { "idle-%", WS_METRIC_IDLE, 100, "lower" },
	{ "stolen-%", WS_METRIC_STOLEN, 100, NULL },
};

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
	if (!value || key[strspn(key, "abcdefghijklmnopqrstuvwxyz_0123456789")])
		return;
	fprintf(out, "%s: ", key);
	ws_print_text(out, WS_PLAIN, value);
	fputc('\n', out);
}

/*
 * These are comments, since benchstat compares only results whose "key: value"
 * lines agree: one throttled run would give its whole file a table of its own.
 */
static void print_caveats(FILE *out, const struct ws_variants *set, u32 caveats)
{
	ws_for_each_caveat(caveat, caveats) {
		char *text = ws_describe_caveat(set, caveat);

		fputs("# ", out);
		ws_print_text(out, WS_PLAIN, text);
		fputc('\n', out);
		free(text);
	}
}

/* The unit of a latency, such as "finish-p99-ns". */
static struct ws_figure latency_unit(enum ws_metric metric)
{
	struct ws_figure unit = ws_figure("%s-ns", ws_metric_name(metric).text);

	for (char *at = unit.text; (at = strchr(at, '_'));)
		*at = '-';
	return unit;
}

static void print_latency_units(FILE *out, const struct ws_result *result)
{
	bool served = false;

	for (enum ws_metric metric = WS_METRIC_LATENCIES; metric < WS_NR_METRICS; metric++) {
		bool measured = false;

		for (size_t i = 0; i < result->nr_runs; i++) {
			measured |= ws_outcome_has_latency(result->runs[i]) &&
				    isfinite(ws_metric(result->runs[i], metric));
			served |= ws_record_serves(result->runs[i]->record);
		}
		if (measured)
			fprintf(out, "Unit %s better=lower\n", latency_unit(metric).text);
	}
	if (!served)
		return;
	fputs("Unit requests/s better=higher\n", out);
	fputs("Unit wakeups/op better=lower\n", out);
	fputs("Unit idle-cpu-ns/op better=lower\n", out);
}

static void print_whole(FILE *out, double value, const char *unit)
{
	if (isfinite(value))
		fprintf(out, " %.0f %s", value, unit);
}

static void print_latencies(FILE *out, const struct ws_outcome *run)
{
	for (enum ws_metric metric = WS_METRIC_LATENCIES; metric < WS_NR_METRICS; metric++)
		print_whole(out, ws_metric(run, metric), latency_unit(metric).text);
	print_whole(out, ws_metric(run, WS_METRIC_ACHIEVED), "requests/s");
	print_whole(out, ws_metric(run, WS_METRIC_WAKEUPS), "wakeups/op");
	print_whole(out, ws_metric(run, WS_METRIC_IDLE_CPU), "idle-cpu-ns/op");
}

static void print_header(FILE *out, const struct ws_variants *set)
{
	const u32 caveats = ws_result_caveats(set->result);
	const char *name;
	json_t *value;

	print_key(out, "goos", "linux");
	print_key(out, "goarch", ws_json_string(set->result->machine, "architecture"));
	print_key(out, "pkg", "wsbench");
	print_key(out, "cpu", ws_json_string(set->result->machine, "cpu"));
	print_key(out, "emulated", caveats & BIT(WS_CAVEAT_EMULATED) ? "true" : "false");
	json_object_foreach(set->common, name, value)
		print_key(out, name, json_string_value(value));
	print_caveats(out, set, caveats);

	for (size_t i = 0; i < ARRAY_SIZE(units); i++)
		if (units[i].better)
			fprintf(out, "Unit %s better=%s\n", units[i].unit, units[i].better);
	fputs("Unit tasks/s better=higher\n", out);
	print_latency_units(out, set->result);
}

static void print_run(FILE *out, json_t *axes, const struct ws_variant *variant,
		      const struct ws_outcome *run)
{
	double rate = ws_quotient(ws_per_second(run->tasks, run->record->elapsed_ns));
	const char *name;
	json_t *unused;

	fputs("BenchmarkWsbench", out);
	json_object_foreach(axes, name, unused) {
		if (!ws_variant_get(variant, name))
			continue;
		fputc('/', out);
		print_word(out, name);
		fputc('=', out);
		print_word(out, ws_variant_get(variant, name));
	}
	fprintf(out, " %llu", ws_rounds_or_one(run->record));
	for (size_t i = 0; i < ARRAY_SIZE(units); i++) {
		double value = ws_metric(run, units[i].metric) * units[i].scale;

		if (isfinite(value))
			fprintf(out, " %.*f %s", units[i].scale > 1 ? 4 : 0, value, units[i].unit);
	}
	print_whole(out, rate, "tasks/s");
	if (isfinite(ws_metric(run, WS_METRIC_TRANSFERS)))
		fprintf(out, " %.6g line_transfers/task", ws_metric(run, WS_METRIC_TRANSFERS));
	for (u32 i = 0; i < run->record->config.events.count; i++) {
		double each = ws_event_per_task(run, i);

		if (!isfinite(each))
			continue;
		fprintf(out, " %.6g ", each);
		print_word(out, run->record->config.events.event[i].name);
		fputs("/task", out);
	}
	if (ws_outcome_has_latency(run))
		print_latencies(out, run);
	fputc('\n', out);
}

int ws_print_gobench(const struct ws_view *view)
{
	const struct ws_report notes = { stderr, WS_PLAIN };
	struct ws_variants set;

	ws_variants_init(&set, view->result);
	print_header(view->out, &set);
	ws_for_each_variant(variant, &set)
		for (size_t i = 0; i < variant->nr_runs && !variant->bad; i++)
			print_run(view->out, set.axes, variant, variant->runs[i]);
	fflush(view->out);
	ws_report_caveats(&notes, "wsbench: ", &set);
	ws_report_troubles(&notes, "wsbench: ", &set);
	ws_variants_free(&set);
	return WS_EXIT_OK;
}
