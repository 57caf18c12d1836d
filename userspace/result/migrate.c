// SPDX-License-Identifier: GPL-2.0
/*
 * All that is special about the files of earlier releases. What such a file leaves unsaid is
 * filled in here, once it has been read. The text of its runs stays as it was saved.
 */
#include "result/codec.h"
#include "util/json.h"

static bool starts_with(const json_t *config, const char *name, const char *start)
{
	return !strncmp(ws_json_string(config, name) ?: "", start, strlen(start));
}

static void supply(json_t *config, const char *name, json_t *value)
{
	if (json_object_get(config, name))
		json_decref(value);
	else
		ws_json_set(config, name, value);
}

/*
 * Give a parameter that the release lacked the value that does what the release did. Otherwise
 * a replay would take this release's default, and a comparison would match any value.
 */
static void supply_parameters(json_t *config)
{
	supply(config, "pause_us", json_integer(0));
	if (starts_with(config, "workload", "collect:"))
		supply(config, "chunk", json_integer(0));
	if (json_object_get(config, "chunk"))
		supply(config, "chunking", json_string("tail"));

	/* Restraint was a part of terminate=chain, for every workload but serve. */
	if (starts_with(config, "terminate", "chain") && json_object_get(config, "victim"))
		supply(config, "restraint",
		       json_string(starts_with(config, "workload", "serve:") ? "off" : "on"));
}

/* Without the key, an experiment was cut short if its variants have fewer runs than asked for. */
static void infer_cut_short(struct ws_result *result)
{
	const json_t *experiment = json_object_get(result->json, "experiment");
	json_t *variants;
	u64 runs;

	if (json_object_get(result->json, "cut_short") ||
	    !ws_json_to_count(json_object_get(experiment, "runs"), &runs) || runs == WS_UNKNOWN)
		return;
	variants = ws_need(json_object());
	for (size_t i = 0; i < result->nr_runs; i++) {
		char key[32];

		snprintf(key, sizeof(key), "%.0f",
			 json_number_value(json_object_get(result->runs[i]->json, "variant")));
		ws_json_set(variants, key, json_null());
	}
	if (result->nr_runs / json_object_size(variants) < runs)
		ws_json_set(result->json, "cut_short", json_true());
	json_decref(variants);
}

int ws_result_migrate(struct ws_result *result, struct ws_error *error)
{
	int err = 0;

	infer_cut_short(result);
	if (!starts_with(result->machine, "wsbench", "0.1."))
		return 0;
	for (size_t i = 0; !err && i < result->nr_runs; i++) {
		json_t *config = json_object_get(result->runs[i]->json, "config");

		supply_parameters(config);
		err = ws_decode_settings(result->runs[i], config, error);
	}
	return err;
}
