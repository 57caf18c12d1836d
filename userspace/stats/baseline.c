// SPDX-License-Identifier: GPL-2.0
/* Choosing what each variant is measured against, so that like is compared with like. */
#include "stats/compare.h"

/* These settings define the work. Times for different work say nothing about a queue. */
static const char *const work[] = {
	"workload", "work", "producers", "graph", "root", "step", NULL
};

/*
 * A design's speed depends on these settings. A variant and its baseline must agree on
 * them, unless the experiment varies nothing else.
 */
static const char *const means[] = { "workers", "cpus", "backend", NULL };

static void hold(json_t *held, json_t *axes, const char *const *names)
{
	for (; *names; names++)
		if (json_object_get(axes, *names))
			json_object_set(held, *names, json_true());
}

static json_t *held_by_default(json_t *axes)
{
	json_t *held = ws_need(json_object());

	hold(held, axes, work);
	hold(held, axes, means);
	/* Where the backend varies, compare the backends on the same number of workers. */
	if (json_object_size(held) == json_object_size(axes) && json_object_del(held, "backend")) {
		json_object_clear(held);
		hold(held, axes, work);
	}
	return held;
}

/* Clear @eligible for each variant without @word's value, and let that parameter differ. */
static int require(const struct ws_variants *set, char *word, bool *eligible, json_t *held)
{
	char *value = strchr(word, '=');
	bool any = false;

	if (!value || value == word)
		return ws_complain(WS_EXIT_USAGE, "--baseline %s: must be NAME=VALUE", word);
	*value++ = '\0';
	json_object_del(held, ws_lower(word));
	for (size_t i = 0; i < set->count; i++) {
		const char *own = ws_variant_get(&set->at[i], word);

		eligible[i] &= own && (!strcmp(own, value) ||
				       ws_outcome_matches(set->at[i].runs[0], word, value));
		any |= eligible[i];
	}
	if (!any)
		return ws_complain(WS_EXIT_USAGE,
				   "--baseline %s=%s: no run has that; name a value that was run",
				   word, value);
	return WS_EXIT_OK;
}

int ws_variants_choose_baseline(struct ws_variants *set, const char *words)
{
	json_auto_t *held = words ? ws_need(json_copy(set->axes)) : held_by_default(set->axes);
	bool *eligible __free(free) = ws_need(calloc(set->count, sizeof(*eligible)));
	char *copy __free(free) = ws_need(strdup(words ?: "")), *rest = copy, *word;
	int status = WS_EXIT_OK;

	memset(eligible, true, set->count);
	while (!status && (word = strtok_r(rest, " ", &rest)))
		status = require(set, word, eligible, held);

	for (size_t i = 0; i < set->count; i++) {
		struct ws_variant *variant = &set->at[i];

		variant->baseline = words && eligible[i] ? variant : NULL;
		for (size_t j = 0; j < set->count && !variant->baseline; j++)
			if (eligible[j] && ws_variants_agree(variant, &set->at[j], held))
				variant->baseline = &set->at[j];
	}
	return status;
}
