// SPDX-License-Identifier: GPL-2.0
/* Runs the benchmark's cases on two CPUs, then prints each target beside what was measured. */
#include <err.h>
#include <sched.h>
#include <stdlib.h>
#include <unistd.h>

#include "bench.h"

#define WS_USAGE "usage: bench [-c CASE,...] [-t TRIALS] [PEER...]"
#define WS_DEFAULT_TRIALS 11
#define WS_LONGEST_TRIALS 41

struct ws_bench ws_bench = { .trials = WS_DEFAULT_TRIALS };

static const struct {
	const char *name;
	void (*run)(void);
} ws_cases[] = {
	{ "alone", ws_case_alone },	    { "thief", ws_case_thief },
	{ "join", ws_case_join },	    { "custom", ws_case_custom },
	{ "stall", ws_case_stall },	    { "fib", ws_case_fib },
	{ "queens", ws_case_queens },	    { "uts", ws_case_uts },
	{ "wide", ws_case_wide },	    { "coarse", ws_case_coarse },
	{ "list", ws_case_list },	    { "growth", ws_case_growth },
	{ "array", ws_case_array },	    { "crowd", ws_case_crowd },
	{ "mark", ws_case_mark },	    { "stream", ws_case_stream },
	{ "pace", ws_case_pace },	    { "collector", ws_case_collector },
	{ "slices", ws_case_slices },	    { "stop", ws_case_stop },
	{ "dump", ws_case_dump },	    { "jvm", ws_case_jvm },
	{ "accuracy", ws_case_accuracy },   { "atomics", ws_case_atomics },
	{ "simulator", ws_case_simulator }, { "large", ws_case_large },
	{ "scaling", ws_case_scaling },	    { "designs", ws_case_designs },
	{ "which", ws_case_which },	    { "which-simulated", ws_case_which_simulated },
};

/* The first two CPUs that we may use; taskset chooses them. */
static void ws_choose_cpus(void)
{
	static struct ws_cpu cpus[2];
	cpu_set_t allowed;
	u32 count = 0;

	if (sched_getaffinity(0, sizeof(allowed), &allowed))
		err(1, "sched_getaffinity");
	for (u32 cpu = 0; cpu < CPU_SETSIZE && count < ARRAY_SIZE(cpus); cpu++) {
		if (CPU_ISSET(cpu, &allowed))
			cpus[count++] = (struct ws_cpu){ .cpu = cpu, .core = cpu };
	}
	if (count < ARRAY_SIZE(cpus))
		errx(4, "the benchmark needs two CPUs");
	ws_bench.topology = (struct ws_topology){ .cpus = cpus, .nr_cpus = count };
}

static void ws_run_case(struct ws_span name)
{
	for (size_t i = 0; i < ARRAY_SIZE(ws_cases); i++) {
		if (ws_span_is(name, ws_cases[i].name)) {
			ws_cases[i].run();
			return;
		}
	}
	fprintf(stderr, "%.*s: the cases are", (int)name.length, name.at);
	for (size_t i = 0; i < ARRAY_SIZE(ws_cases); i++)
		fprintf(stderr, " %s", ws_cases[i].name);
	fputc('\n', stderr);
	exit(2);
}

int main(int argc, char **argv)
{
	struct ws_span chosen = {}, name;
	u64 trials;
	int option;

	while ((option = getopt(argc, argv, "c:t:")) != -1) {
		if (option == 'c')
			chosen = ws_span_of(optarg);
		else if (option != 't')
			errx(2, WS_USAGE);
		else if (ws_parse_number(ws_span_of(optarg), &trials) &&
			 trials >= WS_RUNS_FOR_INTERVAL && trials <= WS_LONGEST_TRIALS)
			ws_bench.trials = trials;
		else
			errx(2, "-t %s: must be from %d to %d", optarg, WS_RUNS_FOR_INTERVAL,
			     WS_LONGEST_TRIALS);
	}
	ws_bench.peers = argv + optind;
	ws_bench.nr_peers = argc - optind;
	ws_choose_cpus();

	printf("User threads on CPUs %u and %u, check=answer. Medians of interleaved trials.\n",
	       ws_bench.topology.cpus[0].cpu, ws_bench.topology.cpus[1].cpu);
	if (!chosen.at) {
		for (size_t i = 0; i < ARRAY_SIZE(ws_cases); i++)
			ws_cases[i].run();
	}
	while (chosen.at && ws_span_next(&chosen, ',', &name))
		ws_run_case(name);
	ws_targets_print();
	return 0;
}
