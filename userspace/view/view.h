/* SPDX-License-Identifier: GPL-2.0 */
/* The formats in which a result is shown. formats.c has their table. */
#ifndef WS_VIEW_H
#define WS_VIEW_H

#include "result/result.h"

/* @result has at least one run. */
struct ws_view {
	const struct ws_result *result;
	const char *baseline; /* NAME=VALUE words, or NULL */
	FILE *out;
};

struct ws_format {
	const char *name;
	const char *summary;
	int (*print)(const struct ws_view *view);
};

extern const struct ws_format ws_formats[];
extern const size_t ws_nr_formats;

int ws_print_table(const struct ws_view *view);
int ws_print_summary(const struct ws_view *view);
int ws_print_markdown(const struct ws_view *view);
int ws_print_gobench(const struct ws_view *view);
int ws_print_json(const struct ws_view *view);
int ws_print_csv(const struct ws_view *view);
int ws_print_csv_queues(const struct ws_view *view);
int ws_print_hotspot(const struct ws_view *view);
int ws_print_hotspot_2010(const struct ws_view *view);
int ws_print_steals(const struct ws_view *view);
int ws_print_lines(const struct ws_view *view);

/*
 * Print one run of @result in full, within 100 columns: its heading, its queues, the
 * sections that formats.c lists, and then its lost time. A section prints nothing if the
 * run lacks its figures. Otherwise it starts with an empty line.
 */
void ws_print_run(FILE *out, const struct ws_result *result, const struct ws_outcome *run);

void ws_print_heading(FILE *out, const struct ws_result *result, const struct ws_outcome *run);
void ws_print_queues(FILE *out, const struct ws_outcome *run);
void ws_print_groups(FILE *out, const struct ws_outcome *run);
void ws_print_refinement(FILE *out, const struct ws_outcome *run);
void ws_print_deduplication(FILE *out, const struct ws_outcome *run);
void ws_print_phases(FILE *out, const struct ws_outcome *run);
void ws_print_latencies(FILE *out, const struct ws_outcome *run);
void ws_print_losses(FILE *out, const struct ws_result *result, const struct ws_outcome *run);
void ws_print_distances(FILE *out, const struct ws_outcome *run);
void ws_print_small_matrix(FILE *out, const struct ws_outcome *run);
void ws_print_events(FILE *out, const struct ws_outcome *run);
void ws_print_top_lines(FILE *out, const struct ws_outcome *run);

/* The parameters that a heading leaves out, by ws_param_bit(), as @run has their defaults. */
u64 ws_default_params(const struct ws_result *result, const struct ws_outcome *run);

/* Add NAME=VALUE to the allocated *@line, unless @name is one of those @defaults. */
void ws_append_setting(char **line, const char *name, const char *value, u64 defaults);

/* "2 workers and 1 producer on 2 CPUs" */
const char *ws_describe_threads(const struct ws_outcome *run);

#define WS_STOLEN_AGAIN "stolen passes 100% because a task can move more than once"

static inline bool ws_outcome_has(const struct ws_outcome *run, enum ws_group group)
{
	return run->record->groups & BIT(group);
}

#endif
