// SPDX-License-Identifier: GPL-2.0
/* The manual has the tables of parameters and counters, and every design, workload and figure. */
#include <kselftest_harness.h>

#include "config/config.h"
#include "base/counters.h"
#include "queues/designs.h"
#include "result/metrics.h"
#include "workloads/table.h"

static char table[16384];

/* Whether the page at @path contains @wanted. If not, print what to paste there. */
static bool ws_page_has(const char *path, const char *wanted)
{
	static char page[65536];
	FILE *file = fopen(path, "r");

	if (!file)
		return false;
	/* A table ends with an empty line, or with the page. */
	strcpy(page + fread(page, 1, sizeof(page) - 2, file), "\n");
	fclose(file);
	if (strstr(page, wanted))
		return true;
	printf("# %s should have this:\n%s\n", path, wanted);
	return false;
}

TEST(parameters)
{
	struct ws_text text;

	ws_text_init(&text, table, sizeof(table));
	ws_text_printf(&text, "| Name | Accepts | Default | Meaning |\n|---|---|---|---|\n");
	for (size_t i = 0; i < WS_NR_PARAMS; i++) {
		ws_text_printf(&text, "| `%s` | ", ws_params[i].name);
		ws_param_accepts(&ws_params[i], &text);
		ws_text_printf(&text, " | ");
		ws_param_default(&ws_params[i], &text);
		ws_text_printf(&text, " | %s |\n", ws_params[i].meaning);
	}
	ws_text_printf(&text, "\n");
	ASSERT_LT(text.length, text.size);
	EXPECT_TRUE(ws_page_has("docs/parameters.md", table));
}

TEST(counters)
{
	static const char *const merges[] = { "sum", "maximum", "minimum", "peak" };
	const struct ws_counter *counter;
	struct ws_text text;

	for (int group = 0; group < WS_NR_GROUPS; group++) {
		ws_text_init(&text, table, sizeof(table));
		ws_text_printf(&text, "| Name | Total | Meaning |\n|---|---|---|\n");
		for (counter = ws_counter_table; counter < ws_counter_table + WS_NR_COUNTERS;
		     counter++) {
			if (counter->group == group)
				ws_text_printf(&text, "| `%s` | %s | %s |\n", counter->name,
					       merges[counter->merge], counter->meaning);
		}
		ws_text_printf(&text, "\n");
		ASSERT_LT(text.length, text.size);
		EXPECT_TRUE(ws_page_has("docs/counters.md", table));
	}
}

TEST(designs_and_workloads)
{
	char quoted[64];

	for (size_t i = 0; i < WS_NR_DESIGNS; i++) {
		snprintf(quoted, sizeof(quoted), "`%s`", ws_designs[i]->name);
		EXPECT_TRUE(ws_page_has("docs/queues.md", quoted));
	}
	for (size_t i = 0; i < WS_NR_WORKLOADS; i++) {
		snprintf(quoted, sizeof(quoted), "`%s", ws_workloads[i]->name);
		EXPECT_TRUE(ws_page_has("docs/workloads.md", quoted));
	}
}

TEST(figures)
{
	char quoted[64];

	ws_for_each_metric(metric) {
		snprintf(quoted, sizeof(quoted), "`%s`", ws_metric_key(metric));
		EXPECT_TRUE(ws_page_has("docs/result-files.md", quoted));
	}
}

TEST_HARNESS_MAIN
