// SPDX-License-Identifier: GPL-2.0
/* The outcome of wsbench compare as JSON, with the keys that docs/comparing.md lists. */
#include <math.h>

#include "util/json.h"
#include "view/reports.h"

static json_t *encode_caveats(u32 caveats)
{
	json_t *names = ws_need(json_array());

	ws_for_each_caveat(caveat, caveats)
		ws_json_append(names, json_string(ws_caveats[caveat].name));
	return names;
}

static json_t *encode_variant(const struct ws_variant *variant, enum ws_metric metric)
{
	const struct ws_sample sample = ws_variant_values(variant, metric);
	const struct ws_estimate estimate = ws_estimate(sample);
	json_t *json = ws_need(json_object());

	ws_json_set(json, "median", ws_json_real(estimate.median));
	ws_json_set(json, "low", ws_json_real(estimate.low));
	ws_json_set(json, "high", ws_json_real(estimate.high));
	ws_json_set(json, "runs", ws_json_count(sample.count));
	ws_json_set(json, "disturbed", ws_json_count(variant->nr_disturbed));
	ws_json_set(json, "verdict",
		    json_string(ws_verdict_name(variant->bad ? variant->bad->record->verdict :
							       WS_VERDICT_OK)));
	ws_json_set(json, "caveats", encode_caveats(variant->caveats));
	ws_json_set(json, "settings", json_incref(variant->settings));
	return json;
}

static const struct ws_side *side_of(const struct ws_comparison *comparison,
				     const struct ws_variant *wanted)
{
	ws_for_each_variant(variant, &comparison->sides[0].set)
		if (variant == wanted)
			return &comparison->sides[0];
	return &comparison->sides[1];
}

static json_t *encode_row(const struct ws_comparison *comparison, const struct ws_gate_row *row)
{
	const struct ws_pair *pair = &row->pair;
	const struct ws_side *side = side_of(comparison, pair->after);
	json_t *json = ws_need(json_object()), *labels = ws_json_object_at(json, "labels");

	ws_for_each_key(name, side->set.axes)
		ws_json_set(labels, name, ws_json_text(ws_variant_get(pair->after, name)));
	ws_json_set(json, "file", ws_json_text(side->path));
	ws_json_set(json, "metric", json_string(ws_metrics[pair->metric].name));
	ws_json_set(json, "figure", json_string(ws_metrics[pair->metric].column));
	ws_json_set(json, "old", encode_variant(pair->before, pair->metric));
	ws_json_set(json, "new", encode_variant(pair->after, pair->metric));
	ws_json_set(json, "ratio", ws_json_real(pair->change.ratio));
	ws_json_set(json, "p", ws_json_real(ws_pair_is_short(pair) ? NAN : pair->change.p));
	ws_json_set(json, "slower", row->decided ? json_boolean(row->slower) : json_null());
	return json;
}

static json_t *encode_gate(const struct ws_gate *gate, int status)
{
	static const char *const verdicts[] = {
		[WS_EXIT_OK] = "passed",
		[WS_EXIT_FAILED] = "bad_runs",
		[WS_EXIT_USAGE] = "undecided",
		[WS_EXIT_SLOWER] = "slower",
	};

	if (isnan(gate->allowed))
		return json_null();
	return json_pack("{sfss}", "allowed_percent", gate->allowed, "verdict", verdicts[status]);
}

json_t *ws_encode_comparison(const struct ws_comparison *comparison, const struct ws_gate *gate,
			     int status)
{
	json_t *files = ws_need(json_array()), *rows = ws_need(json_array());

	for (int i = 0; i < comparison->nr_sides; i++) {
		const struct ws_side *side = &comparison->sides[i];

		ws_json_append(files,
			       json_pack("{soso}", "path", ws_json_text(side->path), "caveats",
					 encode_caveats(ws_result_caveats(side->result))));
	}
	ws_for_each_gate_row(row, gate)
		ws_json_append(rows, encode_row(comparison, row));
	return ws_need(json_pack("{sosososo}", "files", files, "rows", rows, "missing",
				 ws_json_count(gate->missing), "gate", encode_gate(gate, status)));
}
