// SPDX-License-Identifier: GPL-2.0
/* wsbench pad: how much padding this machine needs, by timing alone. */
#include "commands/table.h"
#include "machine/machine.h"
#include "view/reports.h"

WS_OWN_OPTION(seconds, "seconds", 0, "SECONDS", "the most time to spend on each pair of CPUs (20)");

struct experiment {
	char *const *words; /* the user's NAME=VALUE words */
	u64 seconds;
	struct ws_backend *backend;
	struct ws_topology topology;
	struct ws_pad_result result;
};

static int refuse_own_parameters(const struct ws_config *config)
{
	static const char *const own[] = { "pad", "workers", "workload", "counters" };

	for (size_t i = 0; i < ARRAY_SIZE(own); i++)
		if (ws_param_given(ws_param_find(own[i]), config))
			return ws_complain(WS_EXIT_USAGE, "%s: leave it out; wsbench pad sets it",
					   own[i]);
	return 0;
}

/* The backend's CPUs, or those of them that cpus= names. Free @experiment->topology.cpus. */
static int choose_cpus(struct experiment *experiment)
{
	const struct ws_topology *all = &experiment->backend->topology;
	struct ws_topology *chosen = &experiment->topology;
	struct ws_config config;
	struct ws_cpu *cpus;
	int status;

	if (experiment->backend->model)
		return ws_complain(WS_EXIT_USAGE,
				   "pad measures a real machine; to simulate, try %s",
				   "wsbench run --backend sim -L pad=0,64,128");
	status = ws_pad_configure(&config, 0, experiment->words);
	status = status ?: ws_backend_prepare(experiment->backend, &config);
	if (status)
		return status;

	cpus = ws_need(calloc(all->nr_cpus, sizeof(*cpus)));
	chosen->cpus = cpus;
	for (u32 i = 0; i < all->nr_cpus; i++)
		if (ws_cpu_set_has(&config.cpus, all->cpus[i].cpu))
			cpus[chosen->nr_cpus++] = all->cpus[i];
	if (chosen->nr_cpus < 2)
		return ws_complain(WS_EXIT_UNABLE,
				   "cannot tell with one CPU: padding matters only between two");
	return WS_EXIT_OK;
}

static int try_distance(struct experiment *experiment, enum ws_distance distance)
{
	struct ws_cpu_pair *pair __free(free) = ws_need(calloc(1, sizeof(*pair)));
	enum ws_arm arm;
	int status;

	pair->distance = distance;
	pair->caveats = ws_machine_emulated() ? BIT(WS_CAVEAT_EMULATED) : 0;
	if (!ws_pick_pair(&experiment->topology, distance, pair->cpus)) {
		ws_pad_print_skipped(stdout, distance);
		return WS_EXIT_OK;
	}
	ws_note("timing CPUs %u and %u for up to %llu s", pair->cpus[0], pair->cpus[1],
		experiment->seconds);
	status = ws_cpu_pair_measure(pair, experiment->backend, experiment->words,
				     experiment->seconds * NSEC_PER_SEC);
	if (status)
		return status;
	ws_cpu_pair_print(stdout, pair);
	arm = ws_cpu_pair_recommend(pair);
	experiment->result.undecided[distance] = arm == WS_NR_ARMS;
	if (arm != WS_NR_ARMS && arm > experiment->result.needed)
		experiment->result.needed = arm;
	for (size_t i = 0; arm != WS_NR_ARMS && i < ws_cpu_pair_cases(pair); i++)
		if (pair->findings[i].slower[WS_PACKED])
			experiment->result.packed_ratio = fmax(experiment->result.packed_ratio,
							       pair->findings[i].ratio[WS_PACKED]);
	return WS_EXIT_OK;
}

static int pad_command(const struct ws_args *args)
{
	const struct ws_backend_request request = ws_args_backend(args, 0);
	struct experiment experiment = { .words = args->operands, .seconds = 20 };
	struct ws_config config;
	int status;

	status = ws_args_config(args, 0, &config) ?: refuse_own_parameters(&config);
	status = status ?: ws_args_number(args, &seconds_option, 1, 3600, &experiment.seconds);
	status = status ?: ws_backend_open(&experiment.backend, &request);
	status = status ?: choose_cpus(&experiment);
	if (!status)
		ws_pad_print_heading(stdout, ws_backend_name(experiment.backend), args->operands);
	for (enum ws_distance distance = 0; distance < WS_NR_DISTANCES && !status; distance++)
		status = try_distance(&experiment, distance);
	free((void *)experiment.topology.cpus);
	ws_backend_close(experiment.backend);
	if (!status)
		ws_pad_print_conclusion(stdout, &experiment.result);
	return status;
}

const struct ws_command ws_pad_command = {
	.name = "pad",
	.operands = { "[NAME=VALUE...]", 0, INT_MAX },
	.summary = "find by timing how much padding this machine needs",
	.details = "It times chase-lev at each padding, on a pair of CPUs at each distance.\n"
		   "cpus= limits the CPUs, and events= replaces the cache events.",
	.options = { &ws_option_backend, &seconds_option },
	.run = pad_command,
};
