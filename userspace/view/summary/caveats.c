// SPDX-License-Identifier: GPL-2.0
/* The caveats of many runs: what each means, and which variants it concerns. */
#include <stdlib.h>

#include "view/summary/report.h"
#include "result/caveats.h"
#include "util/words.h"

#define MOST_LABELS 10

/* Whether @caveat concerns exactly those variants that have @value for @axis. */
static bool value_decides(const struct ws_variants *set, enum ws_caveat caveat, const char *axis,
			  const char *value)
{
	ws_for_each_variant(variant, set) {
		const char *own = ws_variant_get(variant, axis);
		bool concerned = variant->caveats & BIT(caveat);

		if (concerned != (own && !strcmp(own, value)))
			return false;
	}
	return true;
}

/*
 * Name the variants that have @caveat, as a new string. That is one setting, such as
 * "deque=split", if it picks out exactly those variants, and otherwise a list. Returns
 * NULL if every variant has the caveat.
 */
static char *name_variants(const struct ws_variants *set, enum ws_caveat caveat)
{
	const struct ws_variant *first = NULL;
	char *labels = NULL;
	size_t count = 0;
	const char *axis;
	json_t *unused;

	ws_for_each_variant(variant, set) {
		if (!(variant->caveats & BIT(caveat)) || ++count > MOST_LABELS)
			continue;
		first = first ?: variant;
		ws_append(&labels, "; ", "%s", variant->label);
	}
	if (!first || count == set->count) {
		free(labels);
		return NULL;
	}
	json_object_foreach(set->axes, axis, unused) {
		const char *value = ws_variant_get(first, axis);

		if (value && value_decides(set, caveat, axis, value)) {
			free(labels);
			return ws_sprintf("%s=%s", axis, value);
		}
	}
	if (count > MOST_LABELS)
		ws_append(&labels, "; ", "and %zu more", count - MOST_LABELS);
	return labels;
}

char *ws_describe_caveat(const struct ws_variants *set, enum ws_caveat caveat)
{
	char *text = ws_sprintf("%s: %s.", ws_caveat_name(caveat), ws_caveat_meaning(caveat));
	const struct ws_result *result = set->result;
	const size_t count = ws_runs_with_caveat(result, caveat);
	char *variants;

	/* A caveat of the experiment is in no run, and concerns them all. */
	if (!count || count == result->nr_runs)
		return text;
	ws_append(&text, " ", "This concerns %zu of %zu runs", count, result->nr_runs);
	variants = name_variants(set, caveat);
	if (variants)
		ws_append(&text, ", ", "with %s.", variants);
	else
		ws_append(&text, "", "%s.", set->count > 1 ? ", in every variant" : "");
	free(variants);
	return text;
}

void ws_report_caveats(const struct ws_report *report, const char *name,
		       const struct ws_variants *set)
{
	u32 caveats = ws_result_caveats(set->result);

	ws_for_each_caveat(caveat, caveats) {
		char *text = ws_describe_caveat(set, caveat);

		ws_report_line(report, "%s%s", name, text);
		free(text);
	}
}
