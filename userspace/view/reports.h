/* SPDX-License-Identifier: GPL-2.0 */
/* What each command prints, other than a result in one of its formats. */
#ifndef WS_VIEW_REPORTS_H
#define WS_VIEW_REPORTS_H

#include "experiment/calibrate.h"
#include "experiment/pad/pad.h"
#include "experiment/published.h"
#include "input/layout/map.h"
#include "stats/analysis.h"
#include "stats/compare.h"
#include "stats/tasks.h"
#include "view/table.h"

/* analysis.c: the outcome of wsbench analyze, as text or JSON. */

/* One of the first two is NULL. */
struct ws_analysis_view {
	const struct ws_analysis *analysis;
	const struct ws_task_analysis *tasks;
	const struct ws_graph_request *request;
	u64 root; /* as given, or WS_UNKNOWN */
	struct ws_worker_counts workers;
};

void ws_print_analysis(const struct ws_analysis_view *view, enum ws_style style, FILE *out);
json_t *ws_encode_analysis(const struct ws_analysis_view *view);

/* The command that simulates the graph. It needs about @bytes, and any @words. */
const char *ws_test_command(const struct ws_analysis_view *view, u64 bytes, const char *words,
			    const char *output);

/* task_analysis.c: the same for a task graph. */
void ws_print_task_analysis(const struct ws_analysis_view *view, enum ws_style style, FILE *out);
json_t *ws_encode_task_analysis(const struct ws_analysis_view *view);

/* calibration.c: what wsbench calibrate prints. */

/* Real times that differ by less than this factor have no clear winner. */
#define WS_CLEAR_LEAD 1.25

/* The constants of a machine file, with their sources. */
void ws_print_model(FILE *out, const json_t *file);

/* Each case's error, and what they come to. */
void ws_print_validation(FILE *out, const struct ws_validator *validator);

/* published.c: what wsbench validate prints. */
void ws_print_published(FILE *out, const struct ws_validation *validation);

/* comparison.c: the before-and-after tables of wsbench compare. */

struct ws_comparison {
	struct ws_side sides[2]; /* the old, and the new if there is one */
	int nr_sides;
	const char *baseline; /* NAME=VALUE words to compare with inside each file, or NULL */
	json_t *ignored;      /* its keys are parameters that may differ within a pair */
	enum ws_metric metrics[WS_NR_METRICS]; /* each has a table, and counts in the gate */
	size_t nr_metrics;
	enum ws_style style;
	bool json; /* in place of the tables */
};

/* Add each pair to @gate, print the tables unless JSON is wanted, and have @gate judge them. */
int ws_print_comparison(FILE *out, struct ws_comparison *comparison, struct ws_gate *gate);

/* comparison_json.c: the same rows as JSON. @status is what ws_gate_conclude() returned. */
json_t *ws_encode_comparison(const struct ws_comparison *comparison, const struct ws_gate *gate,
			     int status);

/* pad.c: the output of the padding experiment. */

void ws_pad_print_heading(FILE *out, const char *backend, char *const *words);
void ws_cpu_pair_print(FILE *out, const struct ws_cpu_pair *pair);
void ws_pad_print_skipped(FILE *out, enum ws_distance distance);

void ws_pad_print_conclusion(FILE *out, const struct ws_pad_result *result);

/* progress.c: a progress bar on standard error, if that is a terminal. */

/* Whether @fd is a terminal that understands escape codes. TERM must name one that is not dumb. */
bool ws_takes_escapes(int fd);

/*
 * Draw the bar, or erase it if @doing is NULL. Call this only between runs, because
 * drawing wakes the terminal, which would disturb a run.
 */
void ws_progress_show(u64 done, u64 total, u64 spent_ns, const char *doing);

/* Say how much of a large file has been read, or erase that if @done is unknown. */
void ws_progress_show_reading(u64 done, u64 total);

/* Say how far one long simulation has come, or erase that if @simulated_ns is unknown. */
void ws_progress_show_simulation(u64 simulated_ns, u64 spent_ns);

/* rates.c: the display of wsbench top: what each queue did between two snapshots of a run. */

/* Either record is NULL if nothing had run. A @width or @height of 0 has no limit. */
struct ws_frame {
	const struct ws_record *before;
	const struct ws_record *after;
	u64 interval_ns;
	bool emulated;
	u32 first; /* the range of queues to show */
	u32 last;
	u32 width;
	u32 height;
};

/*
 * Print one frame. If there are more queues than lines, neighbouring queues share a line.
 * Columns that do not fit are left out.
 */
void ws_print_rates(FILE *out, const struct ws_frame *frame);

/*
 * trace.c:
 * The output of wsbench trace: a run's timeline as Chrome trace JSON, which Perfetto opens.
 */

/* @record is the one that @run was made from, since only that has the whole configuration. */
void ws_print_timeline(FILE *out, const struct ws_outcome *run, const struct ws_record *record);

/*
 * Write the timeline to @out and a summary to standard error. @description is what
 * ws_backend_describe_run() gave, and this changes it. Return the run's exit status.
 */
int ws_print_trace(FILE *out, const char *backend, json_t *description,
		   const struct ws_record *record);

/* Showing a run's layout, as a picture or as comments on a report from perf. */

/* Draw each line, and say how many are mixed. */
void ws_map_draw(const struct ws_map *map, FILE *out);

/* Copy @in to @out, with a comment on each line that has an address of ours. */
int ws_map_label(const struct ws_map *map, FILE *in, const char *name, FILE *out);

#endif
