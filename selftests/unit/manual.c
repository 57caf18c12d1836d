// SPDX-License-Identifier: GPL-2.0
/* The manual's tables of parameters and counters are those of the code, row for row. */
#include <kselftest_harness.h>

#include "config/config.h"
#include "base/counters.h"

static char table[16384];

/* Whether the page at @path has the table, whole. If not, print what to paste there. */
static bool ws_page_has_table(const char *path)
{
	static char page[65536];
	FILE *file = fopen(path, "r");

	if (!file)
		return false;
	page[fread(page, 1, sizeof(page) - 1, file)] = '\0';
	fclose(file);
	if (strstr(page, table))
		return true;
	printf("# %s should have this table:\n%s", path, table);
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
	EXPECT_TRUE(ws_page_has_table("docs/parameters.md"));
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
		EXPECT_TRUE(ws_page_has_table("docs/counters.md"));
	}
}

TEST_HARNESS_MAIN
