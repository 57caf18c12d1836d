// SPDX-License-Identifier: GPL-2.0
/*
 * Which parameters a heading leaves out: those that have this release's defaults. A file that
 * was saved under other defaults thus shows them.
 */
#include "view/view.h"

/*
 * Some defaults depend on the design and the workload, so they are resolved for those of @run.
 * A refusal may leave parameters auto, which equals no saved value, so those are then shown.
 */
static int resolve_defaults(struct ws_config *config, const struct ws_outcome *run)
{
	const struct ws_topology one_cpu = { .cpus = &(struct ws_cpu){}, .nr_cpus = 1 };
	const bool own_queue = ws_json_string(run->json, "queue_sha256");
	const char *deque = own_queue ? NULL : ws_outcome_get(run, "deque");
	const char *workload = ws_outcome_get(run, "workload");
	struct ws_error error;

	ws_config_init(config);
	return ws_config_set(config, "deque", deque ?: "auto", &error)		     ?:
		       ws_config_set(config, "workload", workload ?: "auto", &error) ?:
		       ws_config_resolve(config, &one_cpu, NULL, &error);
}

static bool has_all_cpus(const struct ws_result *result, const struct ws_outcome *run)
{
	struct ws_cpu_set cpus;

	return ws_cpu_set_parse(&cpus, ws_span_of(ws_outcome_get(run, "cpus") ?: "")) &&
	       ws_cpu_set_count(&cpus) ==
		       json_number_value(json_object_get(result->machine, "cpus"));
}

u64 ws_default_params(const struct ws_result *result, const struct ws_outcome *run)
{
	u64 needed = BIT_ULL(WS_PARAM_deque) | BIT_ULL(WS_PARAM_workers) |
		     BIT_ULL(WS_PARAM_workload);
	struct ws_config config;
	u64 defaults = 0;

	/* The default of chunking depends on the graph, which a result does not hold. */
	if (run->record->graph_hash)
		needed |= BIT_ULL(WS_PARAM_chunking);
	resolve_defaults(&config, run);
	for (const struct ws_param *param = ws_params; param < ws_params + WS_NR_PARAMS; param++) {
		const char *value = ws_outcome_get(run, param->name);
		const char *usual = ws_keep(ws_param_text(param, &config));

		if (!value || (param->kind == WS_PARAM_CPUS ? has_all_cpus(result, run) :
							      !strcmp(value, usual)))
			defaults |= ws_param_bit(param);
	}
	return defaults & ~needed;
}

void ws_append_setting(char **line, const char *name, const char *value, u64 defaults)
{
	const struct ws_param *param = ws_param_find(name);

	if (!param || strcmp(param->name, name) != 0 || !(defaults & ws_param_bit(param)))
		ws_append(line, " ", "%s=%s", name, value);
}
