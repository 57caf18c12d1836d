// SPDX-License-Identifier: GPL-2.0
/* wsbench compare: a before-and-after table, and a gate for continuous integration. */
#include <math.h>

#include "commands/table.h"
#include "util/json.h"
#include "view/reports.h"

WS_OWN_OPTION(ignore, "ignore", 0, "NAME",
	      "pair variants although this parameter differs; may be repeated");
WS_OWN_OPTION(gate, "fail-if-slower", 0, "PERCENT",
	      "exit with 3 if a variant is slower by more than this, beyond chance and drift");
WS_OWN_OPTION(metric, "metric", 0, "NAME",
	      "what to compare and gate on, such as transfers (default: time); may be repeated");
WS_OWN_OPTION(style, "format", 0, "NAME", "table (the default), markdown or json");

static int refuse_metric(const char *name)
{
	char *names __free(free) = NULL;

	ws_for_each_metric(metric)
		ws_append(&names, ", ", "%s", ws_metrics[metric].name);
	return ws_complain(WS_EXIT_USAGE, "--metric %s: must be one of %s", name, names);
}

static int read_metrics(struct ws_comparison *comparison, const struct ws_args *args)
{
	bool given[WS_NR_METRICS] = {};
	const char *name;

	for (int i = 0; (name = ws_args_nth(args, &metric_option, i)); i++) {
		const enum ws_metric metric = ws_metric_find(name);

		if (metric == WS_NR_METRICS)
			return refuse_metric(name);
		if (ws_metrics[metric].better == WS_NEITHER && ws_args_get(args, &gate_option))
			return ws_complain(WS_EXIT_USAGE,
					   "--metric %s: neither more nor less is worse, so %s",
					   name, "--fail-if-slower cannot judge it");
		if (!given[metric])
			comparison->metrics[comparison->nr_metrics++] = metric;
		given[metric] = true;
	}
	if (!comparison->nr_metrics)
		comparison->metrics[comparison->nr_metrics++] = WS_METRIC_time;
	return WS_EXIT_OK;
}

static int read_options(struct ws_comparison *comparison, struct ws_gate *gate,
			const struct ws_args *args)
{
	const char *style = ws_args_get(args, &style_option) ?: "table";
	const char *percent = ws_args_get(args, &gate_option);
	char *end;

	if (!strcasecmp(style, "markdown"))
		comparison->style = WS_MARKDOWN;
	else if (!strcasecmp(style, "json"))
		comparison->json = true;
	else if (strcasecmp(style, "table") != 0)
		return ws_complain(WS_EXIT_USAGE, "--format %s: must be table, markdown or json",
				   style);
	if (!percent)
		return WS_EXIT_OK;
	gate->allowed = strtod(percent, &end);
	if (end == percent || end[*end == '%'] || !isfinite(gate->allowed) || gate->allowed < 0)
		return ws_complain(WS_EXIT_USAGE,
				   "--fail-if-slower %s: must be a percentage, such as 3 or 2.5%%",
				   percent);
	return WS_EXIT_OK;
}

static int load_side(struct ws_side *side, const struct ws_args *args)
{
	int status = ws_result_load(&side->result, side->path) ?: ws_args_where(args, side->result);
	u32 caveats;

	if (status)
		return status;
	caveats = ws_result_caveats(side->result);
	if (caveats)
		ws_note("warning: %s has caveats: %s", side->path,
			ws_keep(ws_caveat_names(caveats, ", ")));
	ws_variants_init(&side->set, side->result);
	return WS_EXIT_OK;
}

/* Each --ignore, in lower case, as the keys of a new object. */
static json_t *read_ignored(const struct ws_args *args)
{
	json_t *ignored = ws_need(json_object());
	const char *name;

	for (int i = 0; (name = ws_args_nth(args, &ignore_option, i)); i++) {
		char *copy __free(free) = ws_need(strdup(name));

		json_object_set(ignored, ws_lower(copy), json_true());
	}
	return ignored;
}

static int conclude(const struct ws_comparison *comparison, const struct ws_gate *gate)
{
	const int status = ws_gate_conclude(gate, comparison->sides, comparison->nr_sides);

	if (comparison->json)
		ws_json_print(ws_encode_comparison(comparison, gate, status));
	return status;
}

static int compare_command(const struct ws_args *args)
{
	struct ws_comparison comparison = { .baseline = args->baseline,
					    .ignored = read_ignored(args) };
	struct ws_side *sides = comparison.sides;
	struct ws_gate gate = { .allowed = NAN };
	int status;

	status = ws_args_expect(args, args->baseline ? 1 : 2, 2);
	status = status ?: read_options(&comparison, &gate, args);
	status = status ?: read_metrics(&comparison, args);
	for (int i = 0; i < args->nr_operands && !status; i++) {
		comparison.nr_sides++;
		sides[i].path = args->operands[i];
		status = load_side(&sides[i], args);
	}
	status = status ?: ws_print_comparison(stdout, &comparison, &gate);
	status = status ?: conclude(&comparison, &gate);

	for (int i = 0; i < comparison.nr_sides; i++) {
		ws_variants_free(&sides[i].set);
		ws_result_free(sides[i].result);
	}
	free(gate.rows);
	json_decref(comparison.ignored);
	return status;
}

const struct ws_command ws_compare_command = {
	.name = "compare",
	.operands = { "OLD.json NEW.json", 1, 2 },
	.summary = "compare two saved results, variant by variant",
	.details = "With --baseline, each variant is compared with the baseline in its own file,\n"
		   "and one file is enough.",
	.options = { &ws_option_where, &ws_option_baseline, &ignore_option, &gate_option,
		     &metric_option, &style_option },
	.run = compare_command,
};
