// SPDX-License-Identifier: GPL-2.0
/* The manual has the tables of parameters and counters, and every design, workload and figure. */
#include <kselftest_harness.h>

#include "config/config.h"
#include "base/counters.h"
#include "queues/designs.h"
#include "result/metrics.h"
#include "util/file.h"
#include "util/message.h"
#include "workloads/table.h"

/* Each test has a process, and so a page, to itself. */
static const char *page;
static char wanted[16384];
static struct ws_text text = { wanted, sizeof(wanted) };

static void open_page(const char *path)
{
	char *whole = ws_need(ws_read_file(path, NULL));

	/* A table ends with an empty line, or with the page. */
	page = ws_sprintf("%s\n", whole);
	free(whole);
}

/* Where the page has the text, from @start on. If nowhere, print what to paste there. */
static const char *find_text(const char *start)
{
	const char *found = start && text.length < text.size ? strstr(start, wanted) : NULL;

	if (!found)
		printf("# the page should have this:\n%s\n", wanted);
	text.length = 0;
	return found;
}

TEST(parameters)
{
	open_page("docs/parameters.md");
	ws_text_printf(&text, "| Name | Accepts | Default | Meaning |\n|---|---|---|---|\n");
	for (size_t i = 0; i < WS_NR_PARAMS; i++) {
		ws_text_printf(&text, "| `%s` | ", ws_params[i].name);
		ws_param_accepts(&ws_params[i], &text);
		ws_text_printf(&text, " | ");
		ws_param_default(&ws_params[i], &text);
		ws_text_printf(&text, " | %s |\n", ws_params[i].meaning);
	}
	ws_text_printf(&text, "\n");
	EXPECT_NE(NULL, find_text(page));
}

TEST(counters)
{
	static const char *const merges[] = { "sum", "maximum", "minimum", "peak" };
	const struct ws_counter *counter;

	open_page("docs/counters.md");
	for (int group = 0; group < WS_NR_GROUPS; group++) {
		ws_text_printf(&text, "| Name | Total | Meaning |\n|---|---|---|\n");
		for (counter = ws_counter_table; counter < ws_counter_table + WS_NR_COUNTERS;
		     counter++) {
			if (counter->group == group)
				ws_text_printf(&text, "| `%s` | %s | %s |\n", counter->name,
					       merges[counter->merge], counter->meaning);
		}
		ws_text_printf(&text, "\n");
		EXPECT_NE(NULL, find_text(page));
	}
}

TEST(designs)
{
	open_page("docs/queues.md");
	for (size_t i = 0; i < WS_NR_DESIGNS; i++) {
		ws_text_printf(&text, "`%s`", ws_designs[i]->name);
		EXPECT_NE(NULL, find_text(page));
	}
}

/* A key's row, with its default and range, comes after the first mention of its form. */
static bool documents(const struct ws_workload *workload, const struct ws_form *form)
{
	const char *mention;

	ws_text_printf(&text, "`");
	ws_form_print(workload, form, &text);
	ws_text_printf(&text, "`");
	mention = find_text(page);
	for (u32 k = 0; k < form->nr_keys; k++) {
		const struct ws_key *key = &form->keys[k];

		ws_text_printf(&text, "| %s | ", key->name);
		ws_value_print(key, key->fallback, &text);
		ws_text_printf(&text, " | ");
		ws_value_print(key, key->min, &text);
		ws_text_printf(&text, key->max - key->min == 1 ? ", " : " to ");
		ws_value_print(key, key->max, &text);
		ws_text_printf(&text, " |");
		if (!find_text(mention))
			return false;
	}
	return mention;
}

TEST(workloads)
{
	open_page("docs/workloads.md");
	for (u32 w = 0; w < WS_NR_WORKLOADS; w++)
		for (u32 f = 0; f < ws_workloads[w]->nr_forms; f++)
			EXPECT_TRUE(documents(ws_workloads[w], &ws_workloads[w]->forms[f]));
}

TEST(figures)
{
	open_page("docs/result-files.md");
	ws_for_each_metric(metric) {
		ws_text_printf(&text, "`%s`", ws_metric_key(metric));
		EXPECT_NE(NULL, find_text(page));
	}
}

TEST_HARNESS_MAIN
