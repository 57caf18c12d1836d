// SPDX-License-Identifier: GPL-2.0
/* Telling the user how well two results match. */
#include "machine/model.h"
#include "util/json.h"
#include "view/summary/report.h"

static int explain_no_match(const struct ws_variants *old, const struct ws_variant *new,
			    json_t *ignored)
{
	json_auto_t *names = NULL;
	const struct ws_variant *nearest = ws_nearest_variant(old, new, ignored, &names);
	char *options = NULL;

	ws_for_each_key(name, names)
		ws_append(&options, " ", "--ignore %s", name);
	ws_note("nothing to compare: no configuration is in both files");
	ws_note("the old has %s where the new has %s; to compare those, add %s",
		ws_variant_label(nearest, names), ws_variant_label(new, names), ws_keep(options));
	return WS_EXIT_USAGE;
}

static void note_left_out(const struct ws_pairs *pairs, const struct ws_variants *set, bool is_old)
{
	bool *paired __free(free) = ws_need(calloc(set->count, sizeof(*paired)));

	ws_for_each_pair(pair, pairs)
		paired[(is_old ? pair->before : pair->after) - set->at] = true;
	for (size_t i = 0; i < set->count; i++)
		if (!paired[i])
			ws_note("left out, as only the %s file has it: %s", is_old ? "old" : "new",
				set->at[i].label);
}

int ws_match(struct ws_pairs *pairs, const struct ws_variants *old, const struct ws_variants *new,
	     json_t *ignored)
{
	ws_pairs_by_configuration(pairs, old, new, ignored);
	if (!pairs->count)
		return explain_no_match(old, new->at, ignored);
	note_left_out(pairs, old, true);
	note_left_out(pairs, new, false);
	return WS_EXIT_OK;
}

/* Warn, and return true, unless both runs were measured or name the same simulated machine. */
static bool warn_of_models(const struct ws_outcome *a, const struct ws_outcome *b)
{
	const char *first = ws_outcome_model(a), *second = ws_outcome_model(b);

	if (!first != !second)
		ws_note("warning: this pairs runs on the simulated machine %s with %s",
			first ?: second, "measured runs; a change may be only the model's error");
	else if (first && strcmp(first, second) != 0)
		ws_note("warning: the simulated machines differ: %s and %s", first, second);
	else
		return false;
	return true;
}

bool ws_warn_mixed_pairs(const struct ws_pairs *pairs)
{
	ws_for_each_pair(pair, pairs)
		if (warn_of_models(pair->before->runs[0], pair->after->runs[0]))
			return true;
	return false;
}

static const char *const machine_facts[] = {
	"cpu",	      "architecture", "cpus",  "nodes",	      "hypervisor", "kernel",
	"preemption", "governor",     "boost", "mitigations", "compiler",   NULL,
};

/* A file saved again may spell 2 as 2.0. */
static bool same_fact(const json_t *a, const json_t *b)
{
	if (json_is_number(a) && json_is_number(b))
		return json_number_value(a) == json_number_value(b);
	return json_equal(a, b);
}

/* The keys and constants in which the simulated machines differ, if there are two, or NULL. */
static const char *model_differences(const struct ws_result *old, const struct ws_result *new)
{
	static const char *const keys[] = { "name", "heavy_barrier" };
	const json_t *before = json_object_get(old->json, "model");
	const json_t *after = json_object_get(new->json, "model");
	json_t *constants = json_object_get(after, "constants"), *entry;
	char *facts = NULL;
	const char *key;

	if (!before || !after)
		return NULL;
	for (size_t i = 0; i < ARRAY_SIZE(keys); i++)
		if (!same_fact(json_object_get(before, keys[i]), json_object_get(after, keys[i])))
			ws_append(&facts, ", ", "%s", keys[i]);
	json_object_foreach(constants, key, entry) {
		const json_t *earlier = json_object_get(json_object_get(before, "constants"), key);

		if (!same_fact(ws_model_number(earlier), ws_model_number(entry)))
			ws_append(&facts, ", ", "%s", key);
	}
	return ws_keep(facts);
}

bool ws_warn_machines(const struct ws_result *old, const struct ws_result *new)
{
	const char *before = ws_json_string(old->machine, "wsbench");
	const char *after = ws_json_string(new->machine, "wsbench");
	const char *models = model_differences(old, new);
	char *machines __free(free) = NULL;

	if (before && after && strcmp(before, after) != 0)
		ws_note("warning: the files are of different releases, whose policies may differ");
	if (warn_of_models(old->runs[0], new->runs[0]))
		return true;
	if (models) {
		ws_note("warning: the simulated machines differ, in: %s", models);
		return true;
	}
	for (const char *const *name = machine_facts; *name; name++) {
		const json_t *a = json_object_get(old->machine, *name);
		const json_t *b = json_object_get(new->machine, *name);

		if (a && b && !same_fact(a, b))
			ws_append(&machines, ", ", "%s", *name);
	}
	if (machines)
		ws_note("warning: the machines differ, in: %s", machines);
	if (strcmp(old->runs[0]->backend, new->runs[0]->backend) != 0)
		ws_note("warning: the backends differ");
	return false;
}

void ws_report_differences(const struct ws_report *report, const struct ws_pairs *pairs)
{
	json_auto_t *told = ws_need(json_object());

	ws_for_each_pair(pair, pairs) {
		json_auto_t *names = ws_differences(pair->before, pair->after);
		const char *before = ws_variant_label(pair->before, names);
		const char *after = ws_variant_label(pair->after, names);
		const char *line = ws_phrase("The old has %s where the new has %s.", before, after);

		if (*before && !json_object_get(told, line)) {
			ws_report_line(report, "%s", line);
			json_object_set(told, line, json_true());
		}
	}
}
