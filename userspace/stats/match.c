// SPDX-License-Identifier: GPL-2.0
/* Pairing the variants of two results by configuration, and saying what else differs. */
#include <stdlib.h>

#include "stats/match.h"
#include "util/json.h"
#include "util/words.h"

/* These differ between machines, or cannot change the time of a run that ends well. */
static const char *const incidental[] = { "backend", "cpus", "timeout_ms", "memory", NULL };

static const char *const machine_facts[] = {
	"cpu",	      "architecture", "cpus",  "nodes",	      "hypervisor", "kernel",
	"preemption", "governor",     "boost", "mitigations", "compiler",   NULL,
};

/* A parameter that only one side has is unknown to the other's release, or has no say there. */
static json_t *differences(const struct ws_variant *old, const struct ws_variant *new)
{
	json_t *names = ws_need(json_object());
	const char *name;
	json_t *value;

	json_object_foreach(new->settings, name, value) {
		json_t *other = json_object_get(old->settings, name);

		if (other && !json_equal(value, other))
			json_object_set(names, name, json_true());
	}
	return names;
}

static json_t *essential_differences(const struct ws_variant *old, const struct ws_variant *new,
				     json_t *ignored)
{
	json_t *names = differences(old, new), *unused;
	const char *name;

	for (const char *const *at = incidental; *at; at++)
		json_object_del(names, *at);
	json_object_foreach(ignored, name, unused)
		json_object_del(names, name);
	return names;
}

/* The names on which a pair must agree, less the incidental ones unless @strict. */
static json_t *key_names(const struct ws_variants *set, json_t *ignored, bool strict)
{
	json_t *names = ws_need(json_copy(set->axes)), *unused;
	const char *name;

	json_object_update(names, set->followers);
	json_object_update(names, set->common);
	json_object_foreach(ignored, name, unused)
		json_object_del(names, name);
	for (const char *const *at = incidental; *at && !strict; at++)
		json_object_del(names, *at);
	return names;
}

/* Fill the gaps in @partners with variants of @old that are not yet @taken. */
static void find_partners(const struct ws_variant **partners, bool *taken,
			  const struct ws_variants *old, const struct ws_variants *new,
			  json_t *names)
{
	size_t first = 0;

	for (size_t i = 0; i < new->count; i++) {
		/* Files in the same order then cost one comparison for each variant. */
		while (first < old->count && taken[first])
			first++;
		for (size_t j = first; j < old->count && !partners[i]; j++) {
			if (!taken[j] && ws_variants_agree(&old->at[j], &new->at[i], names)) {
				partners[i] = &old->at[j];
				taken[j] = true;
			}
		}
	}
	json_decref(names);
}

static int explain_no_match(const struct ws_variants *old, const struct ws_variant *new,
			    json_t *ignored)
{
	const struct ws_variant *nearest = old->at;
	json_t *fewest = essential_differences(nearest, new, ignored), *unused;
	char *before, *after, *options = NULL;
	const char *name;

	ws_for_each_variant(variant, old) {
		json_t *names = essential_differences(variant, new, ignored);
		bool nearer = json_object_size(names) < json_object_size(fewest);

		json_decref(nearer ? fewest : names);
		if (nearer) {
			fewest = names;
			nearest = variant;
		}
	}
	before = ws_variant_label(nearest, fewest);
	after = ws_variant_label(new, fewest);
	json_object_foreach(fewest, name, unused)
		ws_append(&options, " ", "--ignore %s", name);
	ws_note("nothing to compare: no configuration is in both files");
	ws_note("the old has %s where the new has %s; to compare those, add %s", before, after,
		options);
	free(before);
	free(after);
	free(options);
	json_decref(fewest);
	return WS_EXIT_USAGE;
}

static void note_left_out(const struct ws_variants *set, const struct ws_variant *variant,
			  const char *side)
{
	char *label = ws_variant_label(variant, set->axes);

	ws_note("left out, as only the %s file has it: %s", side, label);
	free(label);
}

int ws_match(struct ws_pairs *pairs, const struct ws_variants *old, const struct ws_variants *new,
	     json_t *ignored)
{
	const struct ws_variant **partners = ws_need(calloc(new->count, sizeof(*partners)));
	bool *taken = ws_need(calloc(old->count, sizeof(*taken)));

	*pairs = (struct ws_pairs){ .axes = new->axes };
	find_partners(partners, taken, old, new, key_names(new, ignored, true));
	find_partners(partners, taken, old, new, key_names(new, ignored, false));
	for (size_t i = 0; i < new->count; i++)
		if (partners[i])
			ws_pairs_add(pairs, partners[i], &new->at[i]);

	for (size_t i = 0; pairs->count && i < old->count; i++)
		if (!taken[i])
			note_left_out(old, &old->at[i], "old");
	for (size_t i = 0; pairs->count && i < new->count; i++)
		if (!partners[i])
			note_left_out(new, &new->at[i], "new");
	free(partners);
	free(taken);
	return pairs->count ? WS_EXIT_OK : explain_no_match(old, new->at, ignored);
}

/* A file saved again may spell 2 as 2.0. */
static bool same_fact(const json_t *a, const json_t *b)
{
	if (json_is_number(a) && json_is_number(b))
		return json_number_value(a) == json_number_value(b);
	return json_equal(a, b);
}

void ws_warn_machines(const struct ws_result *old, const struct ws_result *new)
{
	char *facts = NULL;

	for (const char *const *name = machine_facts; *name; name++) {
		json_t *before = json_object_get(old->machine, *name);
		json_t *after = json_object_get(new->machine, *name);

		if (before && after && !same_fact(before, after))
			ws_append(&facts, ", ", "%s", *name);
	}
	if (facts)
		ws_note("warning: the machines differ, in: %s", facts);
	free(facts);
	if (strcmp(old->runs[0]->backend, new->runs[0]->backend) != 0)
		ws_note("warning: the backends differ");
}

void ws_report_differences(const struct ws_report *report, const struct ws_pairs *pairs)
{
	json_t *told = ws_need(json_object());

	ws_for_each_pair(pair, pairs) {
		json_t *names = differences(pair->before, pair->after);
		char *before = ws_variant_label(pair->before, names);
		char *after = ws_variant_label(pair->after, names);
		char *line = ws_sprintf("The old has %s where the new has %s.", before, after);

		if (*before && !json_object_get(told, line)) {
			ws_report_line(report, "%s", line);
			json_object_set(told, line, json_true());
		}
		free(line);
		free(before);
		free(after);
		json_decref(names);
	}
	json_decref(told);
}
