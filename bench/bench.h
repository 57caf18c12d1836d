/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The project's benchmark. A race times its entrants in turn, in a new order on
 * each trial. Every verdict rests on the ratio of two times from the same trial,
 * so a machine that changes speed changes both.
 */
#ifndef WS_BENCH_H
#define WS_BENCH_H

#include "report/record.h"
#include "stats/statistics.h"

#define WS_MOST_TRIALS 201
#define WS_MOST_ENTRANTS 32

/* Code alignment alone moves a time this much, so a smaller ratio is a tie. */
#define WS_TIE 1.07

/* What one trial of one entrant gave. What it cannot tell is NaN. */
struct ws_lap {
	double ns;
	double stolen; /* share of the tasks */
	double peak_bytes;
	double figure; /* particular to the case */
};

struct ws_entrant {
	char name[64];
	char words[256];
	void (*run)(const struct ws_entrant *entrant, struct ws_lap *lap);

	/* For the engine, optional: take more from the record, or another time than the window. */
	void (*read)(const struct ws_record *record, struct ws_lap *lap);

	u64 stop_after_ns;	      /* ws_run_stopped() waits this much longer in each trial */
	const char *peer;	      /* its program */
	const struct ws_graph *graph; /* for the engine to mark; may be NULL */
	u32 most_trials;	      /* 0: no limit of its own */
	u32 nr_laps;
	struct ws_lap laps[WS_MOST_TRIALS];
};

struct ws_race {
	const char *title;
	bool each_operation; /* times are for one push or pop */
	u32 count;
	struct ws_entrant entrants[WS_MOST_ENTRANTS];
};

struct ws_bench {
	struct ws_topology topology; /* the two CPUs to use */
	char **peers;
	int nr_peers;
	u32 trials; /* of the longest cases; short ones take more */
};

extern struct ws_bench ws_bench;

/* race.c */
struct ws_race *ws_race_new(const char *title);
__printf(4, 5) struct ws_entrant *ws_race_enter(struct ws_race *race,
						void (*run)(const struct ws_entrant *,
							    struct ws_lap *),
						const char *name, const char *format, ...);

/* The first entrant whose name starts with @prefix. The benchmark ends if there is none. */
const struct ws_entrant *ws_race_find(const struct ws_race *race, const char *prefix);

/* Warm up, run @trials trials, and print each entrant's medians. */
void ws_race_run(struct ws_race *race, u32 trials);

#define ws_median_of(entrant, member) ws_median_at(entrant, offsetof(struct ws_lap, member))
double ws_median_at(const struct ws_entrant *entrant, size_t offset);

/* The median, over the trials, of @a's time over @b's. */
struct ws_estimate ws_time_ratio(const struct ws_entrant *a, const struct ws_entrant *b);

/* The greatest ratio that same against same cannot tell from 1, and at least WS_TIE. */
double ws_noise(const struct ws_entrant *a, const struct ws_entrant *same);

/* targets.c */
enum ws_bound {
	WS_AT_MOST,
	WS_AT_LEAST
};

__printf(5, 6) void ws_target(double measured, enum ws_bound bound, double target, const char *unit,
			      const char *format, ...);
void ws_targets_print(void);

/* entrants.c. The engine takes a line of parameters, and so do the sequential versions. */
void ws_run_engine(const struct ws_entrant *entrant, struct ws_lap *lap);
void ws_run_stopped(const struct ws_entrant *entrant, struct ws_lap *lap);
void ws_run_sequential(const struct ws_entrant *entrant, struct ws_lap *lap);
void ws_run_two_copies(const struct ws_entrant *entrant, struct ws_lap *lap);

/* Simulate a line of parameters on the machine "large". The caller frees the record. */
__printf(1, 2) struct ws_record *ws_simulate(const char *format, ...);

/* The same with another @schedule, and perhaps with the heavy barrier that user space has. */
struct ws_record *ws_simulate_with(bool membarrier, u64 schedule, const char *words);

/* peers.c. Enter every variant that a peer has for @what, and give the index of the first. */
u32 ws_enter_peers(struct ws_race *race, const char *what, u64 argument, u32 threads);

/* The cases. */
void ws_case_alone(void);
void ws_case_thief(void);
void ws_case_join(void);
void ws_case_custom(void);
void ws_case_stall(void);
void ws_case_coarse(void);
void ws_case_list(void);
void ws_case_growth(void);
void ws_case_fib(void);
void ws_case_queens(void);
void ws_case_uts(void);
void ws_case_wide(void);
void ws_case_array(void);
void ws_case_crowd(void);
void ws_case_mark(void);
void ws_case_stream(void);
void ws_case_pace(void);
void ws_case_collector(void);
void ws_case_slices(void);
void ws_case_stop(void);
void ws_case_dump(void);
void ws_case_jvm(void);
void ws_case_accuracy(void);
void ws_case_atomics(void);
void ws_case_simulator(void);
void ws_case_large(void);
void ws_case_scaling(void);
void ws_case_designs(void);
void ws_case_which(void);
void ws_case_which_simulated(void);

#endif
