// SPDX-License-Identifier: GPL-2.0
/* The cases that time the queue itself: its fast path, and how it behaves towards a thief. */
#include <math.h>
#include <stdlib.h>

#include "bench.h"
#include "custom/queue.h"
#include "task/worker.h"

/* Short trials, many times over: the two times in a ratio then see the same machine. */
#define WS_ALONE_TASKS (8ULL << 20)
#define WS_THIEF_TASKS (1ULL << 20)
#define WS_SHORT_TRIALS (4 * ws_bench.trials + 1)

#define WS_JOIN_FIB 38
#define WS_GENEROUS 0.20
#define WS_COARSE_TASK_NS 50000

static void ws_read_alone(const struct ws_record *record, struct ws_lap *lap)
{
	lap->ns /= 2.0 * record->config.workload.arg;
}

/* The owner's time over its own operations, and the share of the tasks that the thief ran. */
static void ws_read_owner(const struct ws_record *record, struct ws_lap *lap)
{
	const struct ws_counters *owner = &record->rows[0].counters;

	lap->ns /= owner->push + owner->pop;
	lap->stolen = (double)ws_counters_tasks(&record->rows[1].counters) / owner->push;
}

/* Under terminate=chain, a thief would wait between its searches. */
static struct ws_entrant *ws_enter_pushpop(struct ws_race *race, u32 workers, const char *words)
{
	struct ws_entrant *entrant =
		ws_race_enter(race, ws_run_engine, words,
			      "workload=pushpop:%llu workers=%u terminate=master %s",
			      workers > 1 ? WS_THIEF_TASKS : WS_ALONE_TASKS, workers, words);

	entrant->read = workers > 1 ? ws_read_owner : ws_read_alone;
	return entrant;
}

/*
 * The time of the fastest entrant whose name starts with @peer, and which gives away @share or more
 * of its tasks, over the time of @ours.
 */
static double ws_lead(const struct ws_race *race, const char *peer, double share,
		      const struct ws_entrant *ours)
{
	double lead = NAN;

	for (const struct ws_entrant *at = race->entrants; at < race->entrants + race->count;
	     at++) {
		if (!strncasecmp(at->name, peer, strlen(peer)) && ws_median_of(at, stolen) >= share)
			lead = fmin(lead, ws_time_ratio(at, ours).median);
	}
	return lead;
}

/* If a peer has a BWoS of the same shape as ours, hold ours against it. */
static void ws_target_blocks(const struct ws_race *race, const char *what)
{
	const double lead = ws_lead(race, "BWoS 32x32", 0, ws_race_find(race, "blocks"));

	if (!isnan(lead))
		ws_target(1 / lead, WS_AT_MOST, 1.15, "x", "%s: our BWoS over the peer's", what);
}

void ws_case_alone(void)
{
	struct ws_race *race = ws_race_new("pushpop, alone: bare loops, and then the engine");
	const struct ws_entrant *array, *split, *counted, *chase_lev;

	race->each_operation = true;
	ws_enter_peers(race, "alone", WS_ALONE_TASKS, 1);
	split = ws_enter_pushpop(race, 1, "deque=split counters=off");
	counted = ws_enter_pushpop(race, 1, "deque=split counters=on");
	chase_lev = ws_enter_pushpop(race, 1, "deque=chase-lev counters=off");
	ws_enter_pushpop(race, 1, "deque=abp counters=off");
	ws_enter_pushpop(race, 1, "deque=packets counters=off");
	array = ws_race_find(race, "split array-stack");
	ws_race_run(race, WS_SHORT_TRIALS);

	ws_target(ws_time_ratio(ws_race_find(race, "split cursor"), array).median, WS_AT_MOST, 1.10,
		  "x", "alone: split.h with a cursor over the array stack");
	ws_target(ws_time_ratio(ws_race_find(race, "split header"), array).median, WS_AT_MOST, 1.10,
		  "x", "alone: split.h without one over the array stack");
	ws_target(ws_time_ratio(counted, split).median, WS_AT_MOST, 1.10, "x",
		  "alone: counters=on over counters=off");
	/* The price of a fence depends on the CPU, so hold ours against the same algorithm. */
	ws_target(1 / ws_lead(race, "Taskflow", 0, chase_lev), WS_AT_MOST, WS_TIE, "x",
		  "alone: chase-lev over Taskflow's Chase-Lev");
	ws_target_blocks(race, "alone");
}

static void ws_race_bare_thieves(void)
{
	struct ws_race *race = ws_race_new("pushpop with one busy thief, in a bare loop");
	const struct ws_entrant *split;
	double lead;

	race->each_operation = true;
	ws_enter_peers(race, "thief", WS_THIEF_TASKS, 2);
	split = ws_race_find(race, "split cursor");
	ws_race_run(race, WS_SHORT_TRIALS);

	ws_target(100 * ws_median_of(split, stolen), WS_AT_LEAST, 30, "%",
		  "busy thief: the share that split.h gives away");
	lead = ws_lead(race, "BWoS", WS_GENEROUS, split);
	if (!isnan(lead))
		ws_target(lead, WS_AT_LEAST, 4, "x",
			  "busy thief: the best BWoS that gives away 20%% over split.h");
	ws_target_blocks(race, "busy thief");
}

void ws_case_thief(void)
{
	const struct ws_entrant *split, *chase_lev;
	struct ws_race *race;

	ws_race_bare_thieves();
	race = ws_race_new("pushpop with one busy thief, in the engine");
	race->each_operation = true;
	split = ws_enter_pushpop(race, 2, "deque=split");
	ws_enter_pushpop(race, 2, "deque=split steal=one");
	chase_lev = ws_enter_pushpop(race, 2, "deque=chase-lev");
	ws_enter_pushpop(race, 2, "deque=abp");
	ws_race_run(race, WS_SHORT_TRIALS);

	ws_target(ws_time_ratio(split, chase_lev).median, WS_AT_MOST, 1, "x",
		  "busy thief, in the engine: split over chase-lev");
	ws_target(100 * ws_median_of(split, stolen), WS_AT_LEAST, 100 * WS_GENEROUS, "%",
		  "busy thief, in the engine: the share that split gives away");
}

void ws_case_join(void)
{
	for (u32 workers = 1; workers <= 2; workers++) {
		struct ws_race *race = ws_race_new("fork-join fib(38)");

		ws_enter_peers(race, "join", WS_JOIN_FIB, workers);
		ws_race_run(race, 2 * ws_bench.trials + 1);
		for (u32 i = 0; i < race->count; i++) {
			if (!strncasecmp(race->entrants[i].name, "Lace", strlen("Lace")))
				ws_target(ws_time_ratio(ws_race_find(race, "split"),
							&race->entrants[i])
						  .median,
					  WS_AT_MOST, 1, "x", "fork-join: split.h over %s",
					  race->entrants[i].name);
		}
	}
}

/* The same algorithm, once built in and once as a user would write it. */
void ws_case_custom(void)
{
	static const char *const workloads[] = { "pushpop:8M workers=1", "fib:32 workers=1",
						 "fib:32 workers=2", "queens:12 workers=2",
						 "mark:random:256k workers=2" };
	u64 design;

	if (ws_custom_add("examples/chase_lev.h", "", &design))
		exit(1);
	for (size_t i = 0; i < ARRAY_SIZE(workloads); i++) {
		struct ws_race *race = ws_race_new(workloads[i]);

		ws_race_enter(race, ws_run_engine, "chase-lev", "workload=%s deque=chase-lev",
			      workloads[i]);
		ws_race_enter(race, ws_run_engine, "examples/chase_lev.h", "workload=%s deque=%s",
			      workloads[i], ws_designs[design]->name);
		ws_race_run(race, WS_SHORT_TRIALS);
		ws_target(ws_time_ratio(&race->entrants[1], race->entrants).median, WS_AT_MOST,
			  1.10, "x", "%s: a user's Chase-Lev over ours", workloads[i]);
	}
}

static void ws_read_stall(const struct ws_record *record, struct ws_lap *lap)
{
	const u64 first = record->total.first_steal_ns;

	lap->ns = first == WS_UNKNOWN ? INFINITY : first;
	lap->figure = ws_counters_tasks(&record->rows[1].counters);
}

void ws_case_stall(void)
{
	static const char *const designs[] = { "deque=split", "deque=chase-lev",
					       "deque=split rescue_us=0" };
	struct ws_race *race = ws_race_new("stall:10000, 2 workers: time to the first steal");
	const struct ws_entrant *split = race->entrants;

	for (size_t i = 0; i < ARRAY_SIZE(designs); i++) {
		ws_race_enter(race, ws_run_engine, designs[i], "workload=stall:10000 workers=2 %s",
			      designs[i])
			->read = ws_read_stall;
	}
	ws_race_run(race, WS_SHORT_TRIALS);

	ws_target(ws_median_of(split, ns) / NSEC_PER_USEC, WS_AT_MOST, 100, " us",
		  "stall:10000: the first steal");
	ws_target(ws_median_of(split, figure), WS_AT_LEAST, 64, "",
		  "stall:10000: tasks run before the owner returns");
}

/* The work= that makes a task last @ns here. */
static u64 ws_work_for(u64 ns)
{
	const u64 iterations = 1 << 24, start = ws_now_ns();

	ws_churn(iterations);
	return iterations * ns / (ws_now_ns() - start);
}

void ws_case_coarse(void)
{
	static const char *const designs[] = { "chase-lev", "chase-lev", "split" };
	struct ws_race *race = ws_race_new("uts:T6 with tasks of 50 us, 2 workers");
	const u64 work = ws_work_for(WS_COARSE_TASK_NS);
	const struct ws_entrant *at = race->entrants;

	for (size_t i = 0; i < ARRAY_SIZE(designs); i++) {
		ws_race_enter(race, ws_run_engine, designs[i],
			      "workload=uts:T6 workers=2 work=%llu deque=%s", work, designs[i]);
	}
	ws_race_run(race, 2 * ws_bench.trials + 1);
	ws_target(ws_time_ratio(&at[2], &at[0]).median, WS_AT_MOST, ws_noise(&at[0], &at[1]), "x",
		  "uts:T6, tasks of 50 us: split over chase-lev");
}

void ws_case_list(void)
{
	struct ws_race *race = ws_race_new("list:16M");
	const struct ws_entrant *at = race->entrants;

	ws_race_enter(race, ws_run_engine, "split, 1 worker", "workload=list:16M workers=1");
	ws_race_enter(race, ws_run_engine, "split, 2 workers", "workload=list:16M workers=2");
	ws_race_enter(race, ws_run_engine, "chase-lev, 1 worker",
		      "workload=list:16M workers=1 deque=chase-lev");
	ws_race_enter(race, ws_run_engine, "chase-lev, 2 workers",
		      "workload=list:16M workers=2 deque=chase-lev");
	ws_race_run(race, 2 * ws_bench.trials + 1);
	ws_target(ws_time_ratio(&at[1], &at[0]).median, WS_AT_MOST, 1.10, "x",
		  "list:16M: 2 workers over 1");
}

/* Ten times the tasks: pushpop holds 256 at once however many there are, and wide holds all. */
void ws_case_growth(void)
{
	static const char *const workloads[] = { "pushpop:4M", "pushpop:40M", "wide:2M", "wide:20M",
						 "uts:T3" };
	struct ws_race *race = ws_race_new("ten times the tasks, 2 workers");
	const struct ws_entrant *at = race->entrants;

	for (size_t i = 0; i < ARRAY_SIZE(workloads); i++)
		ws_race_enter(race, ws_run_engine, workloads[i], "workload=%s workers=2",
			      workloads[i]);
	race->entrants[4].most_trials = 1;
	ws_race_run(race, ws_bench.trials);

	for (u32 i = 0; i < 4; i += 2) {
		ws_target(ws_time_ratio(&at[i + 1], &at[i]).median, WS_AT_MOST, 11, "x",
			  "%s over %s: time", at[i + 1].name, at[i].name);
		ws_target(ws_median_of(&at[i + 1], peak_bytes) / ws_median_of(&at[i], peak_bytes),
			  WS_AT_MOST, i ? 11 : 1, "x", "%s over %s: memory", at[i + 1].name,
			  at[i].name);
	}
	ws_target(ws_median_of(&at[4], peak_bytes) / 2 / (1 << 20), WS_AT_MOST, 4, " MiB",
		  "a default run: memory for each worker");
}
