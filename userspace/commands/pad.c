// SPDX-License-Identifier: GPL-2.0
/* wsbench pad: how much padding this machine needs, by timing alone. */
#include <stdlib.h>

#include "commands/table.h"
#include "base/cpu_set.h"
#include "machine/machine.h"
#include "experiment/pad/pair.h"
#include "result/caveats.h"
#include "view/table.h"

static const struct ws_option seconds_option = {
	"seconds", 0, "SECONDS", "the most time to spend on each pair of CPUs (20)"
};

struct experiment {
	struct ws_backend *backend;
	struct ws_topology topology;
	char *const *words;
	u64 seconds;
	bool silent[WS_NR_DISTANCES]; /* the pair was tried and could not tell */
	enum ws_arm needed;	      /* by the pair that needs most; packed while none can tell */
};

static int refuse_own_parameters(const struct ws_config *config)
{
	static const char *const own[] = { "pad", "workers", "workload", "counters" };
	size_t i;

	for (i = 0; i < ARRAY_SIZE(own); i++)
		if (ws_param_given(ws_param_find(own[i]), config))
			return ws_complain(WS_EXIT_USAGE, "%s: leave it out; wsbench pad sets it",
					   own[i]);
	return 0;
}

/* The backend's CPUs, or those of them that cpus= names. Free @experiment->topology.cpus. */
static int choose_cpus(struct experiment *experiment)
{
	const struct ws_topology *all = ws_backend_topology(experiment->backend);
	struct ws_topology *chosen = &experiment->topology;
	struct ws_config config;
	struct ws_error error;
	struct ws_cpu *cpus;
	int status;
	u32 i;

	status = ws_pad_configure(&config, 0, experiment->words);
	if (status)
		return status;
	if (ws_backend_resolve(experiment->backend, &config, &error))
		return ws_complain(WS_EXIT_USAGE, "%s", error.text);

	cpus = ws_need(calloc(all->nr_cpus, sizeof(*cpus)));
	chosen->cpus = cpus;
	for (i = 0; i < all->nr_cpus; i++)
		if (ws_cpu_set_has(&config.cpus, all->cpus[i].cpu))
			cpus[chosen->nr_cpus++] = all->cpus[i];
	if (chosen->nr_cpus < 2)
		return ws_complain(WS_EXIT_UNABLE,
				   "cannot tell with one CPU: padding matters only between two");
	return 0;
}

static int try_distance(struct experiment *experiment, enum ws_distance distance)
{
	struct ws_pair *pair = ws_need(calloc(1, sizeof(*pair)));
	enum ws_arm arm;
	int status = 0;

	pair->distance = distance;
	pair->caveats = ws_machine_emulated() ? BIT(WS_CAVEAT_EMULATED) : 0;
	if (!ws_pick_pair(&experiment->topology, distance, pair->cpus)) {
		printf("\nNot tried, for lack of a pair: CPUs that %s.\n",
		       ws_distance_phrase(distance));
		goto out;
	}
	fflush(stdout);
	ws_note("timing CPUs %u and %u for up to %llu s", pair->cpus[0], pair->cpus[1],
		experiment->seconds);
	status = ws_pair_measure(pair, experiment->backend, experiment->words,
				 experiment->seconds * NSEC_PER_SEC);
	if (status)
		goto out;
	arm = ws_pair_print(stdout, pair);
	experiment->silent[distance] = arm == WS_NR_ARMS;
	if (arm != WS_NR_ARMS && arm > experiment->needed)
		experiment->needed = arm;
out:
	free(pair);
	return status;
}

static void conclude(const struct experiment *experiment)
{
	if (experiment->needed == WS_PACKED) {
		puts("\nThis machine cannot tell which padding it needs.");
		return;
	}
	printf("\nRecommended: pad=%u, the smallest that cannot be told from the best.\n",
	       ws_arm_pads[experiment->needed]);
	for (enum ws_distance distance = 0; distance < WS_NR_DISTANCES; distance++)
		if (experiment->silent[distance])
			printf("That leaves out CPUs that %s, which could not tell.\n",
			       ws_distance_phrase(distance));
}

static int run_experiment(struct experiment *experiment)
{
	enum ws_distance distance;
	char *const *word;
	int status = 0;

	printf("Padding on the %s backend", ws_backend_name(experiment->backend));
	for (word = experiment->words; *word; word++) {
		fputs(word == experiment->words ? ", with " : " ", stdout);
		ws_print_text(stdout, WS_PLAIN, *word);
	}
	puts(". ~ cannot be told from the best.");

	for (distance = 0; distance < WS_NR_DISTANCES && !status; distance++)
		status = try_distance(experiment, distance);
	if (!status)
		conclude(experiment);
	return status;
}

static int run_pad(const struct ws_args *args)
{
	struct experiment experiment = { .words = args->operands, .seconds = 20 };
	struct ws_config config;
	int status;

	status = ws_args_config(args, 0, &config) ?: refuse_own_parameters(&config);
	if (!status)
		status = ws_args_number(args, &seconds_option, 1, 3600, &experiment.seconds);
	if (!status)
		status = ws_args_backend(args, &config, &experiment.backend);
	if (!status)
		status = choose_cpus(&experiment) ?: run_experiment(&experiment);
	free((void *)experiment.topology.cpus);
	ws_backend_close(experiment.backend);
	return status;
}

const struct ws_command ws_pad_command = {
	.name = "pad",
	.operands = "[NAME=VALUE...]",
	.summary = "find by timing how much padding this machine needs",
	.details = "It times chase-lev at each padding, on a pair of CPUs at each distance.\n"
		   "cpus= limits the CPUs, and events= replaces the cache events.",
	.options = { &ws_option_backend, &seconds_option },
	.run = run_pad,
};
