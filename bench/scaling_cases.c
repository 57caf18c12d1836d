// SPDX-License-Identifier: GPL-2.0
/* The cases that check how the engine and the queues scale, on the simulated machine "large". */
#include <math.h>

#include "bench.h"
#include "queues/designs.h"
#include "view/table.h"

#define WS_MOST_WORKERS 256

/* Each takes 50 ms or more on one simulated worker. */
static const char *const ws_sized[] = {
	"fib:34",	"queens:14",	  "uts:T1",
	"uts:T3",	"wide:8M",	  "list:13M",
	"stall:50000",	"array:8M",	  "array:8M chunking=fanout chunk=2048",
	"mark:tree:3M", "mark:random:1M", "stream:4M",
	"refine:2M",	"dedup:2M",	  "collect:2M",
};

/* Every parameter but these has its default, and so the benchmark's check=answer is undone. */
static struct ws_record *ws_simulate_on(const char *workload, u32 design, u32 workers)
{
	return ws_simulate("check=full workload=%s deque=%s workers=%u", workload,
			   ws_designs[design]->name, workers);
}

static double ws_simulated_ns(const char *workload, u32 design, u32 workers)
{
	struct ws_record *record = ws_simulate_on(workload, design, workers);
	const double ns = (double)record->elapsed_ns;

	ws_record_free(record);
	return ns;
}

static void ws_speed_up_target(const char *workload, u32 workers, double target)
{
	ws_target(ws_simulated_ns(workload, WS_DESIGN_split, 1) /
			  ws_simulated_ns(workload, WS_DESIGN_split, workers),
		  WS_AT_LEAST, target, "x", "simulated, %s: speed-up on %u", workload, workers);
}

/* The CPUs that all workers but the busiest used together. */
static double ws_idle_cpus(const struct ws_record *record)
{
	u64 busiest = 0;

	for (u32 i = 0; i < record->nr_workers; i++)
		busiest = max_t(u64, busiest, record->rows[i].counters.exec_ns);
	return (double)(record->total.cpu_ns - busiest) / (double)record->elapsed_ns;
}

void ws_case_large(void)
{
	struct ws_record *list = ws_simulate_on("list:1M", WS_DESIGN_split, WS_MOST_WORKERS);

	ws_target(ws_simulated_ns("fib:1", WS_DESIGN_split, WS_MOST_WORKERS) / NSEC_PER_USEC,
		  WS_AT_MOST, 25, " us", "simulated, fib:1 on 256");
	ws_speed_up_target("uts:T1", WS_MOST_WORKERS, 220);
	ws_speed_up_target("uts:T3", WS_MOST_WORKERS, 140);
	ws_speed_up_target("array:16M chunking=fanout chunk=2048", 64, 40);
	ws_target(ws_simulated_ns("uts:T3", WS_DESIGN_chase_lev, WS_MOST_WORKERS) /
			  ws_simulated_ns("uts:T3", WS_DESIGN_split, WS_MOST_WORKERS),
		  WS_AT_LEAST, 1.5, "x", "simulated, uts:T3 on 256: chase-lev over split");
	ws_target(ws_idle_cpus(list), WS_AT_MOST, 2, " CPUs",
		  "simulated, list:1M on 256: what idle workers use");
	ws_record_free(list);
}

static struct ws_table *ws_workload_table(const char *title)
{
	struct ws_table *table = ws_table_new(WS_PLAIN);

	printf("\n%s\n", title);
	ws_table_column(table, "workload", WS_LEFT);
	return table;
}

void ws_case_scaling(void)
{
	struct ws_table *table = ws_workload_table("Simulated speed-up of split, by workers");
	static const char *const counts[] = { "2", "4", "8", "16", "32", "64", "128", "256" };

	ws_table_column(table, "1", WS_RIGHT);
	for (size_t i = 0; i < ARRAY_SIZE(counts); i++)
		ws_table_column(table, counts[i], WS_RIGHT);
	for (size_t i = 0; i < ARRAY_SIZE(ws_sized); i++) {
		const double alone = ws_simulated_ns(ws_sized[i], WS_DESIGN_split, 1);
		double best = alone, worst = 0;

		ws_table_row(table);
		ws_table_cell(table, "%s", ws_sized[i]);
		ws_table_cell(table, "%.1f ms", alone / NSEC_PER_MSEC);
		for (u32 workers = 2; workers <= WS_MOST_WORKERS; workers *= 2) {
			const double ns = ws_simulated_ns(ws_sized[i], WS_DESIGN_split, workers);

			ws_table_cell(table, "%.2f", alone / ns);
			worst = fmax(worst, ns / best);
			best = fmin(best, ns);
		}
		ws_target(worst, WS_AT_MOST, 1.10, "x", "simulated, %s: more workers over fewer",
			  ws_sized[i]);
	}
	ws_table_finish(table, stdout);
}

/* The FIFO designs are left out: their workers spin on locks, which takes hours to simulate. */
static bool ws_is_rival(u32 design)
{
	return design != WS_DESIGN_split && design != WS_DESIGN_lanes &&
	       !(ws_designs[design]->traits & WS_HAS_GLOBAL);
}

/* Add a row that compares split with each other design, and return its worst ratio. */
static double ws_compare_designs(struct ws_table *table, const char *workload, u32 workers)
{
	const double ours = ws_simulated_ns(workload, WS_DESIGN_split, workers);
	double worst = 0;

	ws_table_row(table);
	ws_table_cell(table, "%s", workload);
	ws_table_cell(table, "%u", workers);
	for (u32 design = 0; design < WS_NR_DESIGNS; design++) {
		double theirs;

		if (!ws_is_rival(design))
			continue;
		theirs = ws_simulated_ns(workload, design, workers);
		ws_table_cell(table, "%.2f", theirs / ours);
		worst = fmax(worst, ours / theirs);
	}
	return worst;
}

void ws_case_designs(void)
{
	struct ws_table *table = ws_workload_table("Simulated time of each design, over split's");

	ws_table_column(table, "workers", WS_RIGHT);
	for (u32 design = 0; design < WS_NR_DESIGNS; design++) {
		if (ws_is_rival(design))
			ws_table_column(table, ws_designs[design]->name, WS_RIGHT);
	}
	for (size_t i = 0; i < ARRAY_SIZE(ws_sized); i++) {
		double worst = 0;

		for (u32 workers = 16; workers <= WS_MOST_WORKERS; workers *= 4)
			worst = fmax(worst, ws_compare_designs(table, ws_sized[i], workers));
		ws_target(worst, WS_AT_MOST, 1.05, "x",
			  "simulated, %s: split over the best other design", ws_sized[i]);
	}
	ws_table_finish(table, stdout);
}
