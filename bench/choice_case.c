// SPDX-License-Identifier: GPL-2.0
/* The tables of docs/which-queue.md: every design's throughput, latency, idle CPU and pauses. */
#include "bench.h"
#include "queues/designs.h"
#include "view/number.h"
#include "view/table.h"

#define WS_SIMULATED_WORKERS 64
#define WS_PAUSES "pause_us=200 pause_period_us=1000"

/* What is asked of every design on one machine. */
struct ws_questions {
	const char *title;
	const char *fine;   /* tasks of a few nanoseconds */
	const char *coarse; /* an unbalanced tree */
	const char *serve;
	bool simulated;
};

struct ws_answers {
	double fine, coarse; /* times, over split's */
	double finish_p99_ns;
	double idle_cpus;
	double slowdown; /* the paused time over the unpaused */
	double stranded; /* as a share of the time in pauses */
};

static void ws_run_simulated(const struct ws_entrant *entrant, struct ws_lap *lap)
{
	struct ws_record *record = ws_simulate("%s workers=%d", entrant->words,
					       WS_SIMULATED_WORKERS);

	lap->ns = (double)record->elapsed_ns;
	if (entrant->read)
		entrant->read(record, lap);
	ws_record_free(record);
}

static void ws_read_service(const struct ws_record *record, struct ws_lap *lap)
{
	lap->figure = ws_real(record->total.idle_cpu_ns) / lap->ns;
	lap->ns = ws_real(record->finish.p99_ns);
}

static void ws_read_stranded(const struct ws_record *record, struct ws_lap *lap)
{
	lap->figure = ws_real(record->total.stranded_ns) / ws_real(record->total.pause_ns);
}

/* Enter every design, in the order of their table, and return the first. */
static const struct ws_entrant *ws_enter_designs(struct ws_race *race,
						 const struct ws_questions *asked,
						 const char *workload, const char *more,
						 void (*read)(const struct ws_record *,
							      struct ws_lap *))
{
	for (u32 design = 0; design < WS_NR_DESIGNS; design++) {
		const char *deque = ws_designs[design]->name;
		struct ws_entrant *entrant;
		char name[64];

		snprintf(name, sizeof(name), "%s %s", deque, more);
		entrant = ws_race_enter(race, asked->simulated ? ws_run_simulated : ws_run_engine,
					name, "workload=%s workers=2 deque=%s %s", workload, deque,
					more);
		entrant->read = read;
		/* A simulation repeats exactly, so one trial is enough. */
		entrant->most_trials = asked->simulated ? 1 : 0;
	}
	return race->entrants + race->count - WS_NR_DESIGNS;
}

static void ws_ask(const struct ws_questions *asked, struct ws_answers answers[WS_NR_DESIGNS])
{
	struct ws_race *race = ws_race_new(asked->fine);
	const struct ws_entrant *at = ws_enter_designs(race, asked, asked->fine, "", NULL), *paused;

	ws_race_run(race, ws_bench.trials);
	for (u32 i = 0; i < WS_NR_DESIGNS; i++)
		answers[i].fine = ws_time_ratio(&at[i], at).median;

	race = ws_race_new(asked->coarse);
	at = ws_enter_designs(race, asked, asked->coarse, "", NULL);
	paused = ws_enter_designs(race, asked, asked->coarse, WS_PAUSES, ws_read_stranded);
	ws_race_run(race, ws_bench.trials);
	for (u32 i = 0; i < WS_NR_DESIGNS; i++) {
		answers[i].coarse = ws_time_ratio(&at[i], at).median;
		answers[i].slowdown = ws_time_ratio(&paused[i], &at[i]).median;
		answers[i].stranded = ws_median_of(&paused[i], figure);
	}

	race = ws_race_new(asked->serve);
	at = ws_enter_designs(race, asked, asked->serve, "", ws_read_service);
	ws_race_run(race, ws_bench.trials);
	for (u32 i = 0; i < WS_NR_DESIGNS; i++) {
		answers[i].finish_p99_ns = ws_median_of(&at[i], ns);
		answers[i].idle_cpus = ws_median_of(&at[i], figure);
	}
}

static void ws_print_answers(const struct ws_questions *asked,
			     const struct ws_answers answers[WS_NR_DESIGNS])
{
	const char *const titles[] = { asked->fine, asked->coarse,	"finish p99",
				       "idle CPUs", "time with pauses", "stranded" };
	struct ws_table *table = ws_table_new(WS_MARKDOWN);

	printf("\n%s\n\n", asked->title);
	ws_table_column(table, "deque", WS_LEFT);
	for (size_t i = 0; i < ARRAY_SIZE(titles); i++)
		ws_table_column(table, titles[i], WS_RIGHT);
	for (u32 i = 0; i < WS_NR_DESIGNS; i++) {
		ws_table_row(table);
		ws_table_cell(table, "%s", ws_designs[i]->name);
		ws_table_cell(table, "%.2fx", answers[i].fine);
		ws_table_cell(table, "%.2fx", answers[i].coarse);
		ws_table_cell(table, "%s", ws_format_time(answers[i].finish_p99_ns).text);
		ws_table_cell(table, "%.2f", answers[i].idle_cpus);
		ws_table_cell(table, "%.2fx", answers[i].slowdown);
		ws_table_cell(table, "%s", ws_format_share(answers[i].stranded).text);
	}
	ws_table_finish(table, stdout);
}

void ws_case_which(void)
{
	static const struct ws_questions machines[] = {
		{ "Two real CPUs", "fib:32", "uts:T3", "serve:2k:rate=10k:spawn=16 work=1k",
		  false },
		{ "64 simulated CPUs", "fib:30", "uts:T3", "serve:2k:rate=200k:spawn=16 work=1k",
		  true },
	};
	struct ws_answers answers[ARRAY_SIZE(machines)][WS_NR_DESIGNS];

	for (size_t i = 0; i < ARRAY_SIZE(machines); i++)
		ws_ask(&machines[i], answers[i]);
	for (size_t i = 0; i < ARRAY_SIZE(machines); i++)
		ws_print_answers(&machines[i], answers[i]);
}
