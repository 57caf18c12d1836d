/* SPDX-License-Identifier: GPL-2.0 */
/* The parts of a report on variants, which the summary and the comparison share. */
#ifndef WS_SUMMARY_REPORT_H
#define WS_SUMMARY_REPORT_H

#include "stats/compare.h"
#include "view/table.h"

struct ws_report {
	FILE *out;
	enum ws_style style;
	const char *prefix; /* of each sentence, or NULL */
	bool both; /* tables of further figures show both sides of a pair, not only its @after */
};

/* A column is left out if all its cells are empty. */
struct ws_column {
	const char *title;
	const char *(*cell)(const struct ws_pair *pair);
	/* A function that serves several columns stands here in place of @cell. */
	const char *(*column_cell)(const struct ws_pair *pair, const struct ws_column *column);
	enum ws_metric metric;
	bool tested; /* the change in @metric follows its median */
	bool both;   /* as in the report */
	bool leads;  /* if the page cannot hold all columns, a second table starts here */
};

/* These format the cells that the summary and the comparison both have. */
const char *ws_cell_estimate(const struct ws_variant *variant, enum ws_metric metric);
const char *ws_cell_runs(const struct ws_variant *variant);
const char *ws_cell_change(const struct ws_pair *pair);
const char *ws_cell_p(const struct ws_pair *pair);

/* As plain text, columns that do not fit the page go on in another table. */
void ws_report_table(const struct ws_report *report, const struct ws_pairs *pairs,
		     const struct ws_column *columns, size_t nr_columns);

/* Print a table of events per task, if any run has events. */
void ws_report_events(const struct ws_report *report, const struct ws_pairs *pairs);

/* The same for each family of metrics that has no table elsewhere, such as a latency. */
void ws_report_families(const struct ws_report *report, const struct ws_pairs *pairs);

/* Fill @columns with the medians of those metrics of @family that are worth it, and count them. */
size_t ws_family_columns(struct ws_column *columns, const struct ws_pairs *pairs,
			 enum ws_family family);

/* The word for a rise in @metric, or for a fall: "slower", "faster", "higher" or "lower". */
const char *ws_change_word(enum ws_metric metric, bool rise);

/* For each series of a sweep over workers, print the number past which more gain little. */
void ws_report_scaling(const struct ws_report *report, const struct ws_variants *set);

/* Print a sentence or two. Markup and control characters in them are escaped. */
__printf(2, 3) void ws_report_line(const struct ws_report *report, const char *format, ...);
void ws_report_gap(const struct ws_report *report);

/* The name and meaning of @caveat, and the variants that it concerns. */
const char *ws_describe_caveat(const struct ws_variants *set, enum ws_caveat caveat);

/* Print that description for each caveat. */
void ws_report_caveats(const struct ws_report *report, const struct ws_variants *set);

/* Print the backend, the number of runs, the machine and the caveats. */
void ws_report_origin(const struct ws_report *report, const struct ws_variants *set);

/* Print the parameters that the table's labels leave out, unless they have their defaults. */
void ws_report_settings(const struct ws_report *report, const struct ws_variants *set);

/* Print how to read the table, and the best and the worst change. */
void ws_report_changes(const struct ws_report *report, const struct ws_pairs *pairs);

/* Report failed, aborted and disturbed runs, and shared CPUs. */
void ws_report_troubles(const struct ws_report *report, const struct ws_variants *set);

/* overview.c: print one short table for a large sweep. Return false if @set is not one. */
bool ws_report_overview(const struct ws_report *report, const struct ws_variants *set);

/* match.c: telling the user how well two results match. */

/*
 * Pair the variants with ws_pairs_by_configuration(), and name those that were left out on
 * standard error. It is an error if there is no pair. Free @pairs->at whatever this returns.
 */
int ws_match(struct ws_pairs *pairs, const struct ws_variants *old, const struct ws_variants *new,
	     json_t *ignored);

/*
 * Warn on standard error if the results come from different machines or backends. Return true if
 * one of them is simulated, and the other is not or has another model.
 */
bool ws_warn_machines(const struct ws_result *old, const struct ws_result *new);

/* Report the settings in which the two sides of a pair differ, each difference once. */
void ws_report_differences(const struct ws_report *report, const struct ws_pairs *pairs);

/* Warn, and return true, if a pair sets simulated runs against measured or another model's. */
bool ws_warn_mixed_pairs(const struct ws_pairs *pairs);

/* pauses.c: what injected pauses cost, as people read it. Without pauses, these print nothing. */

/* A section of one run's table. */
void ws_print_pauses(FILE *out, const struct ws_outcome *run);

/* A table of each paused variant's slowdown against its own unpaused run. */
void ws_report_pauses(const struct ws_report *report, const struct ws_variants *set);

#endif
