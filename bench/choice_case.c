// SPDX-License-Identifier: GPL-2.0
/* The tables of docs/which-queue.md: every design's throughput, latency, idle CPU and pauses. */
#include <stdlib.h>

#include "bench.h"
#include "queues/designs.h"
#include "report/latency.h"
#include "util/message.h"
#include "util/real.h"
#include "view/number.h"
#include "view/table.h"

#define WS_SIMULATED_WORKERS 64
#define WS_MOST_COLUMNS 6

#define WS_PAUSED "uts:T3 pause_us=200 pause_period_us=1000"
#define WS_SHORT_TASKS "serve:2k:rate=200k:spawn=16 work=1k"
#define WS_LONG_TASKS "serve:300:rate=25k:spawn=16 work=50k"

enum ws_question {
	WS_TIME,     /* over split's */
	WS_SLOWDOWN, /* the time over that in the column before */
	WS_STRANDED, /* from the runs of the column before */
	WS_FINISH,
	WS_IDLE_CPUS /* from the runs of the column before */
};

struct ws_column {
	const char *title;
	enum ws_question question;
	const char *workload; /* and any further parameters */
	bool membarrier;
};

struct ws_choice_table {
	const char *title;
	u32 schedules; /* how many to simulate, or 0 for real threads */
	struct ws_column columns[WS_MOST_COLUMNS + 1];
};

static void ws_read_figures(const struct ws_record *record, struct ws_lap *lap)
{
	if (!ws_record_serves(record)) {
		lap->figure = ws_ratio(record->total.stranded_ns, record->total.pause_ns);
		return;
	}
	lap->figure = ws_real(record->total.idle_cpu_ns) / lap->ns;
	lap->ns = ws_real(record->finish.p99_ns);
}

static void ws_simulate_lap(const struct ws_entrant *entrant, struct ws_lap *lap, bool membarrier)
{
	struct ws_record *record = ws_simulate_with(membarrier, entrant->nr_laps, entrant->words);

	lap->ns = (double)record->elapsed_ns;
	entrant->read(record, lap);
	ws_record_free(record);
}

static void ws_run_with_ipi(const struct ws_entrant *entrant, struct ws_lap *lap)
{
	ws_simulate_lap(entrant, lap, false);
}

static void ws_run_with_membarrier(const struct ws_entrant *entrant, struct ws_lap *lap)
{
	ws_simulate_lap(entrant, lap, true);
}

/* Enter every design, in the order of their table, and return the first. */
static const struct ws_entrant *ws_enter_designs(struct ws_race *race, u32 schedules,
						 const struct ws_column *column)
{
	typeof(ws_run_engine) *run = column->membarrier ? ws_run_with_membarrier : ws_run_with_ipi;

	for (u32 design = 0; design < WS_NR_DESIGNS; design++) {
		const char *deque = ws_designs[design]->name;
		struct ws_entrant *entrant =
			ws_race_enter(race, schedules ? run : ws_run_engine, deque,
				      "workload=%s workers=%d deque=%s", column->workload,
				      schedules ? WS_SIMULATED_WORKERS : 2, deque);

		entrant->read = ws_read_figures;
		entrant->most_trials = schedules;
	}
	return race->entrants + race->count - WS_NR_DESIGNS;
}

/* A column is timed in the same race as the one before it, unless it starts a new one. */
static bool ws_starts_race(const struct ws_column *column)
{
	return column->question == WS_TIME || column->question == WS_FINISH;
}

static void ws_add_answer(struct ws_table *table, enum ws_question question,
			  const struct ws_entrant *entrant, const struct ws_entrant *base)
{
	if (question == WS_FINISH)
		ws_table_cell(table, "%s", ws_format_time(ws_median_of(entrant, ns)).text);
	else if (question == WS_STRANDED)
		ws_table_cell(table, "%s", ws_format_share(ws_median_of(entrant, figure)).text);
	else if (question == WS_IDLE_CPUS)
		ws_table_cell(table, "%.2f", ws_median_of(entrant, figure));
	else
		ws_table_cell(table, "%.2fx", ws_time_ratio(entrant, base).median);
}

static void ws_make_table(const struct ws_choice_table *asked)
{
	const struct ws_column *columns = asked->columns;
	struct ws_table *table = ws_table_new(WS_MARKDOWN);
	struct ws_entrant(*results)[WS_NR_DESIGNS] =
		ws_need(calloc(WS_MOST_COLUMNS, sizeof(*results)));
	u32 count = 0;

	ws_table_column(table, "deque", WS_LEFT);
	while (columns[count].title) {
		struct ws_race *race = ws_race_new(columns[count].workload);
		const struct ws_entrant *first[WS_MOST_COLUMNS];
		u32 end = count;

		do {
			first[end] = columns[end].workload ?
					     ws_enter_designs(race, asked->schedules,
							      &columns[end]) :
					     first[end - 1];
		} while (columns[++end].title && !ws_starts_race(&columns[end]));
		ws_race_run(race, ws_bench.trials);
		for (; count < end; count++) {
			ws_table_column(table, columns[count].title, WS_RIGHT);
			memcpy(results[count], first[count], sizeof(*results));
		}
	}
	for (u32 design = 0; design < WS_NR_DESIGNS; design++) {
		ws_table_row(table);
		ws_table_cell(table, "%s", ws_designs[design]->name);
		for (u32 i = 0; i < count; i++)
			ws_add_answer(table, columns[i].question, &results[i][design],
				      columns[i].question == WS_SLOWDOWN ? &results[i - 1][design] :
									   results[i]);
	}
	printf("\n%s\n\n", asked->title);
	ws_table_finish(table, stdout);
	free(results);
}

void ws_case_which(void)
{
	static const struct ws_choice_table real = {
		.title = "Two real CPUs",
		.columns = {
			{ "empty tasks", WS_TIME, "fib:32" },
			{ "250 ns tasks", WS_TIME, "fib:27 work=200" },
			{ "uts:T3", WS_TIME, "uts:T3" },
			{ "with pauses", WS_SLOWDOWN, WS_PAUSED },
			{ "stranded", WS_STRANDED },
		},
	};

	ws_make_table(&real);
}

void ws_case_which_simulated(void)
{
	static const struct ws_choice_table throughput = {
		.title = "64 simulated workers",
		.schedules = 1,
		.columns = {
			{ "empty tasks", WS_TIME, "fib:30" },
			{ "250 ns tasks", WS_TIME, "fib:30 work=200" },
			{ "uts:T3", WS_TIME, "uts:T3" },
			{ "with pauses", WS_SLOWDOWN, WS_PAUSED },
			{ "stranded", WS_STRANDED },
		},
	}, latency = {
		.title = "64 simulated workers that serve requests",
		.schedules = 3,
		.columns = {
			{ "short tasks", WS_FINISH, WS_SHORT_TASKS },
			{ "idle CPUs", WS_IDLE_CPUS },
			{ "under master", WS_FINISH, WS_SHORT_TASKS " terminate=master" },
			{ "idle CPUs", WS_IDLE_CPUS },
			{ "long tasks", WS_FINISH, WS_LONG_TASKS },
			{ "with membarrier", WS_FINISH, WS_LONG_TASKS, true },
		},
	};

	ws_make_table(&latency);
	ws_make_table(&throughput);
}
