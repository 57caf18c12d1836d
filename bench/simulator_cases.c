// SPDX-License-Identifier: GPL-2.0
/* The cases that check the simulator against this machine and published shapes, and time it. */
#include <err.h>
#include <math.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "bench.h"
#include "experiment/calibrate.h"
#include "machine/machine.h"
#include "machine/model.h"
#include "sim/sim.h"
#include "view/calibration.h"

#define WS_COST_TRIALS 3

void ws_case_accuracy(void)
{
	struct ws_validation_summary summary;
	struct ws_validation validation = {};
	struct ws_topology topology;
	struct ws_validator *validator;
	const u64 began = ws_now_ns();
	json_t *model;

	if (ws_machine_topology(&topology, true) || ws_calibrate(&model, &topology, &validator) ||
	    ws_validator_simulate(validator, model, WS_FOREVER, &validation, NULL))
		exit(1);
	ws_print_validation(stdout, &validation);
	summary = ws_summarize_validation(&validation);
	ws_target(100 * summary.median_error, WS_AT_MOST, 25, "%",
		  "simulated against real: the median error");
	ws_target(summary.worst_factor, WS_AT_MOST, 2, "x", "simulated against real: the worst");
	ws_target(100.0 * (double)summary.same_winner / (double)summary.pairs, WS_AT_LEAST, 100,
		  "%", "simulated against real: the same winner");
	ws_target((double)(ws_now_ns() - began) / NSEC_PER_SEC, WS_AT_MOST, 60, " s",
		  "calibrating, with every case");
	ws_validator_close(validator);
	free(validation.cases);
	free((void *)topology.cpus);
	json_decref(model);
}

/* Millions of additions a second to one word, by the first @threads CPUs together. */
static double ws_throughput(const struct ws_model *model, enum ws_probe_kind kind, u32 threads)
{
	u32 cpus[WS_MODEL_MAX_CPUS];

	for (u32 i = 0; i < threads; i++)
		cpus[i] = i;
	return 1e3 * threads / ws_sim_probe(model, &(struct ws_probe){ kind, 2000, threads, cpus });
}

/* Downs measured these shapes on a Graviton 2, of which graviton3 is the nearest model. */
void ws_case_atomics(void)
{
	double lowest = INFINITY, highest = 0;
	struct ws_model model;
	struct ws_error error;
	json_t *file;

	if (ws_model_load(&file, "graviton3") || ws_model_decode(&model, file, &error))
		exit(1);
	json_decref(file);
	printf("\nAdditions to one word, in millions a second, simulated on graviton3\n");
	printf("CPUs  fetch-add  CAS loop\n");
	for (u32 threads = 1; threads <= ws_model_cpus(&model); threads *= 2) {
		const double add = ws_throughput(&model, WS_PROBE_FETCH_ADD, threads);
		const double cas = ws_throughput(&model, WS_PROBE_CAS_LOOP, threads);

		printf("%4u  %9.1f  %8.1f\n", threads, add, cas);
		if (threads >= 8) {
			lowest = fmin(lowest, cas);
			highest = fmax(highest, cas);
		}
		if (threads != 16)
			continue;
		ws_target(add / cas, WS_AT_LEAST, 3, "x", "simulated, 16 CPUs: fetch-add over CAS");
		ws_target(add / cas, WS_AT_MOST, 5.5, "x",
			  "simulated, 16 CPUs: fetch-add over CAS");
	}
	ws_target(highest / lowest, WS_AT_MOST, 1.25, "x",
		  "simulated, 8 to 64 CPUs: the range of a CAS loop's throughput");
}

/* A child simulates, so that its peak memory is its own. */
static void ws_run_simulator(const struct ws_entrant *entrant, struct ws_lap *lap)
{
	const u64 began = ws_now_ns();
	const pid_t child = fork();
	struct rusage usage;
	int status;

	if (!child) {
		ws_record_free(ws_simulate("%s", entrant->words));
		_exit(0);
	}
	if (child < 0 || wait4(child, &status, 0, &usage) < 0 || status)
		errx(1, "%s could not be simulated", entrant->words);
	lap->ns = (double)(ws_now_ns() - began);
	lap->peak_bytes = 1024.0 * (double)usage.ru_maxrss;
}

void ws_case_simulator(void)
{
	struct ws_race *race = ws_race_new("the host's time to simulate 256 CPUs");
	struct ws_entrant *once = ws_race_enter(race, ws_run_simulator, "uts:T3",
						"workload=uts:T3 workers=256");
	struct ws_entrant *tenfold = ws_race_enter(race, ws_run_simulator, "uts:T3, ten rounds",
						   "workload=uts:T3 workers=256 rounds=10");

	once->most_trials = WS_COST_TRIALS;
	tenfold->most_trials = 1;
	ws_race_run(race, WS_COST_TRIALS);
	ws_target(ws_median_of(once, ns) / NSEC_PER_SEC, WS_AT_MOST, 10, " s",
		  "simulating uts:T3 on 256 CPUs");
	ws_target(ws_median_of(once, peak_bytes) / BIT(30), WS_AT_MOST, 1, " GiB",
		  "simulating uts:T3 on 256 CPUs");
	ws_target(ws_median_of(tenfold, ns) / ws_median_of(once, ns), WS_AT_MOST, 12, "x",
		  "simulating ten times the tasks");
}
