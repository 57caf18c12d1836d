// SPDX-License-Identifier: GPL-2.0
/* Every row of the table of figures is saved and loaded, and reaches each export and comparison. */
#include <kselftest_harness.h>

#include "made_up.h"
#include "view/reports.h"
#include "view/table.h"
#include "view/view.h"

#define EXPECT_OF(metric, condition) EXPECT_TRUE(condition) TH_LOG("%s", ws_metrics[metric].name)

static char text[1 << 16];
static struct ws_result *result;

static u64 planted(enum ws_metric metric)
{
	return 3 + 2 * NSEC_PER_MSEC * metric;
}

/* Make one run that has every figure. The counts and the measured figures all differ. */
static void make_result(void)
{
	struct ws_record *record = ws_made_up_record();
	struct ws_counters *total = &record->total;
	struct ws_outcome run = { .record = record };

	record->groups = BIT(WS_NR_GROUPS) - 1;
	record->config.pause_us = 50;
	ws_param_reset(&ws_params[WS_PARAM_cpus], &record->config); /* its cell has commas */
	for (size_t i = 0; i < WS_NR_COUNTERS; i++)
		*ws_counter_at(total, i) = NSEC_PER_MSEC * (900 + i * i);
	total->push = total->pop + total->steal + total->left - total->ext_push;
	record->rows[0].counters = *total;
	record->rows[1].counters = (struct ws_counters){};
	ws_for_each_metric(metric)
		if (ws_metric_place(&run, metric))
			*ws_metric_place(&run, metric) = planted(metric);
	result = ws_result_new();
	ws_result_add(result, "user", record);
	ws_record_free(record);
}

static void show(int (*print)(const struct ws_view *))
{
	FILE *out = ws_need(fmemopen(text, sizeof(text), "w"));

	make_result();
	print(&(struct ws_view){ .result = result, .out = out });
	fclose(out);
}

static double value_of(enum ws_metric metric)
{
	return ws_metric(result->runs[0], metric);
}

static bool is_near(double value, double wanted)
{
	return fabs(value / wanted - 1) < 1e-3;
}

/* The text from the cell that is @rows below the one with @title in it. */
static const char *below(const char *title, char separator, int rows)
{
	const char *at = strstr(text, title);
	int column = 0;

	if (!at)
		return "";
	for (; at > text && *at != '\n'; at--)
		column += *at == separator;
	while (rows--)
		at = strchr(at + 1, '\n');
	while (column--)
		at = strchr(at, separator) + 1;
	return at + strspn(at, " ");
}

/* Whether the Markdown has @metric's value in the first row of the column with @title. */
static bool is_tabled(const char *title, enum ws_metric metric)
{
	const char *wanted = ws_format_metric(metric, value_of(metric));

	return !strncmp(below(ws_phrase(" %s |", title), '|', 2), wanted, strlen(wanted));
}

TEST(each_is_saved_and_loaded)
{
	struct ws_result *loaded;
	struct ws_error error;
	json_t *json, *run;

	show(ws_print_json);
	json = json_loads(text, 0, NULL);
	run = json_array_get(json_object_get(json, "runs"), 0);
	ASSERT_EQ(0, ws_result_parse(&loaded, text, strlen(text), &error));
	ws_for_each_metric(metric) {
		const char *family = ws_families[ws_metrics[metric].family].key;
		const json_t *object = family ? json_object_get(run, family) : run;
		const double saved =
			json_number_value(json_object_get(object, ws_metric_key(metric)));
		const u64 *place = ws_metric_place(loaded->runs[0], metric);

		EXPECT_OF(metric, saved > 0 && saved == ws_metric(loaded->runs[0], metric));
		EXPECT_OF(metric, !place || *place == planted(metric) || metric == WS_METRIC_tasks);
	}
	json_decref(json);
	ws_result_free(loaded);
}

TEST(each_has_a_column_of_csv)
{
	show(ws_print_csv);
	ws_for_each_metric(metric) {
		const char *title = ws_phrase(",%s,", ws_metrics[metric].column);

		EXPECT_OF(metric, is_near(strtod(below(title, ',', 1), NULL), value_of(metric)));
	}
}

TEST(each_but_the_sizes_is_on_the_line_of_gobench)
{
	char *at;

	show(ws_print_gobench);
	at = strchr(strstr(text, "\nBenchmark"), ' ') + 1;
	ws_for_each_metric(metric) {
		const double scale = ws_metrics[metric].unit == WS_UNIT_SHARE ? 100 : 1;

		if (ws_metrics[metric].is_size)
			continue;
		at = strchr(at + 1, ' ');
		ASSERT_NE(NULL, at);
		EXPECT_OF(metric, is_near(strtod(at, &at), scale * value_of(metric)));
	}
}

TEST(each_but_the_sizes_has_a_column_in_the_summary)
{
	show(ws_print_markdown);
	ws_for_each_metric(metric) {
		if (ws_metrics[metric].is_size || metric == WS_METRIC_throughput ||
		    value_of(metric) < ws_metrics[metric].notable)
			continue;
		EXPECT_OF(metric, is_tabled(ws_metric_title(metric), metric));
	}
}

TEST(each_can_be_compared)
{
	struct ws_comparison comparison = { .nr_sides = 2, .nr_metrics = 1, .style = WS_MARKDOWN };

	make_result();
	comparison.sides[0].result = result;
	ws_variants_init(&comparison.sides[0].set, result);
	comparison.sides[1] = comparison.sides[0];
	ws_for_each_metric(metric) {
		FILE *out = ws_need(fmemopen(text, sizeof(text), "w"));
		struct ws_gate gate = { .allowed = NAN };

		comparison.metrics[0] = ws_metric_find(ws_metrics[metric].name);
		ASSERT_EQ(0, ws_print_comparison(out, &comparison, &gate));
		fclose(out);
		EXPECT_OF(metric, is_tabled("new", metric) && gate.rows[0].pair.metric == metric);
		free(gate.rows);
	}
	ws_variants_free(&comparison.sides[0].set);
}

TEST_HARNESS_MAIN
