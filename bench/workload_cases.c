// SPDX-License-Identifier: GPL-2.0
/* The cases that time whole workloads: on every design, and against sequential versions. */
#include <math.h>

#include "bench.h"
#include "queues/designs.h"

/* For entrants that are many times slower than the rest, and so need few trials. */
#define WS_SLOW_TRIALS 3

#define WS_FIB 35

/* A workload on every design, the default first and twice, with 1 and with 2 workers. */
struct ws_lineup {
	const char *workload;
	struct ws_entrant *split[2];
	struct ws_entrant *sequential;
	struct ws_entrant *two_copies;
};

static const char *ws_workers(u32 workers)
{
	return workers > 1 ? "2 workers" : "1 worker";
}

static struct ws_entrant *ws_enter_design(struct ws_race *race, const char *workload, u32 design,
					  u32 workers)
{
	struct ws_entrant *entrant;
	char name[64];

	snprintf(name, sizeof(name), "%s, %s", ws_designs[design]->name, ws_workers(workers));
	entrant = ws_race_enter(race, ws_run_engine, name, "workload=%s deque=%s workers=%u",
				workload, ws_designs[design]->name, workers);
	if (design == WS_DESIGN_lanes)
		entrant->most_trials = WS_SLOW_TRIALS;
	return entrant;
}

static struct ws_race *ws_enter_lineup(struct ws_lineup *lineup, const char *workload, bool scales)
{
	struct ws_race *race = ws_race_new(workload);

	*lineup = (struct ws_lineup){ .workload = workload };
	for (u32 workers = 1; workers <= 2; workers++) {
		lineup->split[workers - 1] = ws_enter_design(race, workload, WS_DESIGN_split,
							     workers);
		for (u32 design = 0; design < WS_NR_DESIGNS; design++)
			ws_enter_design(race, workload, design, workers);
	}
	if (scales) {
		lineup->sequential = ws_race_enter(race, ws_run_sequential, "sequential",
						   "workload=%s", workload);
		lineup->two_copies = ws_race_enter(race, ws_run_two_copies, "two sequential copies",
						   "workload=%s", workload);
	}
	return race;
}

static void ws_lineup_targets(const struct ws_lineup *lineup)
{
	for (u32 i = 0; i < 2; i++) {
		const struct ws_entrant *split = lineup->split[i];
		double worst = 0;

		for (u32 design = 1; design < WS_NR_DESIGNS; design++)
			worst = fmax(worst, ws_time_ratio(split, split + 1 + design).median);
		ws_target(worst, WS_AT_MOST, ws_noise(split, split + 1), "x",
			  "%s, %s: split over the best other design", lineup->workload,
			  ws_workers(i + 1));
	}
	if (lineup->sequential) {
		const double ours = ws_time_ratio(lineup->split[0], lineup->split[1]).median;
		const double best = 2 *
				    ws_time_ratio(lineup->sequential, lineup->two_copies).median;

		ws_target(100 * ours / best, WS_AT_LEAST, 90, "%",
			  "%s: speed-up, of that of two copies", lineup->workload);
	}
}

static void ws_race_lineup(struct ws_lineup *lineup, const char *workload, bool scales, u32 trials)
{
	ws_race_run(ws_enter_lineup(lineup, workload, scales), trials);
	ws_lineup_targets(lineup);
}

void ws_case_fib(void)
{
	struct ws_lineup lineup;
	struct ws_race *race = ws_enter_lineup(&lineup, "fib:35", true);
	const u32 peers = ws_enter_peers(race, "fib", WS_FIB, 1);
	const u32 each = race->count - peers;

	ws_enter_peers(race, "fib", WS_FIB, 2);
	for (u32 i = peers; i < race->count; i++)
		race->entrants[i].most_trials = WS_SLOW_TRIALS;
	ws_race_run(race, 2 * ws_bench.trials + 1);

	ws_lineup_targets(&lineup);
	for (u32 w = 0; w < 2; w++) {
		const struct ws_entrant *peer = &race->entrants[peers + w * each];
		double lead = NAN;

		for (u32 i = 0; i < each; i++)
			lead = fmin(lead, ws_time_ratio(&peer[i], lineup.split[w]).median);
		ws_target(lead, WS_AT_LEAST, 5, "x", "fib:35, %s: the fastest peer over split",
			  ws_workers(w + 1));
	}
}

void ws_case_queens(void)
{
	struct ws_lineup lineup;

	ws_race_lineup(&lineup, "queens:12", true, 4 * ws_bench.trials + 1);
}

void ws_case_uts(void)
{
	struct ws_lineup lineup;

	ws_race_lineup(&lineup, "uts:T3", true, ws_bench.trials);
	ws_target(ws_time_ratio(lineup.split[0], lineup.sequential).median, WS_AT_MOST, 1.10, "x",
		  "uts:T3: 1 worker over sequential");
	ws_race_lineup(&lineup, "uts:T1", true, ws_bench.trials);
}

void ws_case_wide(void)
{
	struct ws_lineup lineup;

	ws_race_lineup(&lineup, "wide:16M", false, ws_bench.trials);
}

void ws_case_array(void)
{
	static const char *const kinds[] = { "chunking=fanout chunk=2048", "chunking=tail" };
	static const double gains[] = { 1.7, 1 / 1.1 };
	struct ws_race *race = ws_race_new("array:4M");
	char name[64];

	for (size_t i = 0; i < 2 * ARRAY_SIZE(kinds); i++) {
		snprintf(name, sizeof(name), "%s, %s", kinds[i / 2], ws_workers(1 + i % 2));
		ws_race_enter(race, ws_run_engine, name, "workload=array:4M %s workers=%zu",
			      kinds[i / 2], 1 + i % 2);
	}
	ws_race_run(race, 4 * ws_bench.trials + 1);
	for (size_t i = 0; i < ARRAY_SIZE(kinds); i++)
		ws_target(ws_time_ratio(&race->entrants[2 * i], &race->entrants[2 * i + 1]).median,
			  WS_AT_LEAST, gains[i], "x", "array:4M %s: speed-up on 2", kinds[i]);
}

/* Far more workers than CPUs. The benchmark fails if one of these runs times out. */
void ws_case_crowd(void)
{
	struct ws_race *race = ws_race_new("fib:27, 1,024 workers");

	for (u32 design = 0; design < WS_NR_DESIGNS; design++)
		ws_race_enter(race, ws_run_engine, ws_designs[design]->name,
			      "workload=fib:27 workers=1024 deque=%s", ws_designs[design]->name);
	ws_race_run(race, WS_SLOW_TRIALS);
}

/* A producer has a CPU of its own, and a sequential version does its work too. So add the two. */
static void ws_read_one_cpu(const struct ws_record *record, struct ws_lap *lap)
{
	if (record->config.producers)
		lap->ns = record->total.exec_ns + record->total.search_ns;
}

static void ws_race_sequential(const char *workload, double target)
{
	struct ws_race *race = ws_race_new(workload);

	ws_race_enter(race, ws_run_sequential, "sequential", "workload=%s", workload);
	ws_enter_design(race, workload, WS_DESIGN_split, 1)->read = ws_read_one_cpu;
	ws_enter_design(race, workload, WS_DESIGN_split, 2);
	ws_race_run(race, ws_bench.trials);
	ws_target(ws_time_ratio(&race->entrants[1], &race->entrants[0]).median, WS_AT_MOST, target,
		  "x", "%s: 1 worker over sequential", workload);
}

void ws_case_mark(void)
{
	ws_race_sequential("mark:random:4M", 1.2);
}

void ws_case_collector(void)
{
	ws_race_sequential("refine:4M", 1.2);
	ws_race_sequential("refine:4M:heap=1M:again=0", 1.2);
	ws_race_sequential("dedup:1M", 1.2);
	ws_race_sequential("collect:4M", 1.2);
	ws_race_sequential("collect:4M:copy=1", 1.2);
}

void ws_case_stream(void)
{
	struct ws_race *race = ws_race_new("stream:1M, 1 producer");

	for (u32 design = 0; design < WS_NR_DESIGNS; design++)
		ws_enter_design(race, "stream:1M", design, 1);
	ws_race_run(race, ws_bench.trials);
}

static void ws_read_overshoot(const struct ws_record *record, struct ws_lap *lap)
{
	lap->figure = record->overshoot.p50_ns;
}

void ws_case_slices(void)
{
	static const char *const workloads[] = { "collect:1M", "dedup:1M", "refine:1M", "uts:T3" };
	struct ws_race *race = ws_race_new("slice_us=1000, 2 threads");

	for (size_t i = 0; i < ARRAY_SIZE(workloads); i++) {
		ws_race_enter(race, ws_run_engine, workloads[i],
			      "workload=%s slice_us=1000 workers=%d", workloads[i],
			      strncmp(workloads[i], "refine", 6) != 0 ? 2 : 1)
			->read = ws_read_overshoot;
	}
	ws_race_run(race, WS_RUNS_FOR_INTERVAL);
	for (size_t i = 0; i < ARRAY_SIZE(workloads); i++) {
		ws_target(ws_median_of(&race->entrants[i], figure) / NSEC_PER_USEC, WS_AT_MOST, 50,
			  " us", "%s, slice_us=1000: median overshoot", workloads[i]);
	}
}

/* Stops that land in set-up, in tasks, in long tasks and in checking, with much memory to free. */
void ws_case_stop(void)
{
	static const char *const runs[] = {
		"workload=fib:90 size=16M",
		"workload=fib:90 work=1G",
		"workload=fib:90 workers=1024 size=4k",
		"workload=wide:100M workers=1 work=1k",
		"workload=mark:random:32M",
		"workload=collect:2M rounds=1G",
		"workload=dedup:4M rounds=1G",
		"workload=stream:1000G work=1M producers=4",
	};
	struct ws_race *race = ws_race_new("from stop until done");
	double longest = 0;

	for (size_t i = 0; i < ARRAY_SIZE(runs); i++)
		ws_race_enter(race, ws_run_stopped, runs[i], "%s", runs[i])->stop_after_ns =
			130 * NSEC_PER_MSEC;
	ws_race_run(race, WS_RUNS_FOR_INTERVAL);
	for (u32 i = 0; i < race->count * WS_RUNS_FOR_INTERVAL; i++)
		longest = fmax(longest, race->entrants[i % race->count].laps[i / race->count].ns);
	ws_target(longest / NSEC_PER_MSEC, WS_AT_MOST, 100, " ms", "the longest stop");
}
