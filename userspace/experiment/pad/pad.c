// SPDX-License-Identifier: GPL-2.0
/* The padding experiment as a whole: it measures one pair of CPUs at each distance. */
#include <stdlib.h>

#include "base/cpu_set.h"
#include "experiment/pad/pad.h"
#include "machine/machine.h"
#include "result/caveats.h"

struct experiment {
	const struct ws_pad_request *request;
	struct ws_pad_result *result;
	struct ws_backend *backend;
	struct ws_topology topology;
};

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

	status = ws_pad_configure(&config, 0, experiment->request->words);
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
	const struct ws_pad_request *request = experiment->request;
	struct ws_cpu_pair *pair __free(free) = ws_need(calloc(1, sizeof(*pair)));
	enum ws_arm arm;
	int status;

	pair->distance = distance;
	pair->caveats = ws_machine_emulated() ? BIT(WS_CAVEAT_EMULATED) : 0;
	if (!ws_pick_pair(&experiment->topology, distance, pair->cpus)) {
		request->skipped(request->context, distance);
		return WS_EXIT_OK;
	}
	ws_note("timing CPUs %u and %u for up to %llu s", pair->cpus[0], pair->cpus[1],
		request->seconds);
	status = ws_cpu_pair_measure(pair, experiment->backend, request->words,
				     request->seconds * NSEC_PER_SEC);
	if (status)
		return status;
	request->measured(request->context, pair);
	arm = ws_cpu_pair_recommend(pair);
	experiment->result->undecided[distance] = arm == WS_NR_ARMS;
	if (arm != WS_NR_ARMS && arm > experiment->result->needed)
		experiment->result->needed = arm;
	return WS_EXIT_OK;
}

int ws_run_pad(const struct ws_pad_request *request, struct ws_pad_result *result)
{
	struct experiment experiment = { .request = request, .result = result };
	int status;

	*result = (struct ws_pad_result){ .needed = WS_PACKED };
	status = ws_backend_open(&experiment.backend, &request->backend);
	if (!status && ws_backend_model(experiment.backend))
		status = ws_complain(WS_EXIT_USAGE,
				     "pad measures a real machine; to simulate, try %s",
				     "wsbench run --backend sim -L pad=0,64,128");
	status = status ?: choose_cpus(&experiment);
	if (!status)
		request->began(request->context, ws_backend_name(experiment.backend),
			       request->words);
	for (enum ws_distance distance = 0; distance < WS_NR_DISTANCES && !status; distance++)
		status = try_distance(&experiment, distance);
	free((void *)experiment.topology.cpus);
	ws_backend_close(experiment.backend);
	return status;
}
