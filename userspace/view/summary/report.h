/* SPDX-License-Identifier: GPL-2.0 */
/* The parts of a report on variants, which the summary and the comparison share. */
#ifndef WS_SUMMARY_REPORT_H
#define WS_SUMMARY_REPORT_H

#include "result/caveats.h"
#include "stats/pairs.h"
#include "view/number.h"
#include "view/table.h"

struct ws_report {
	FILE *out;
	enum ws_style style;
};

typedef struct ws_figure (*ws_metric_cell)(const struct ws_pair *pair, enum ws_metric metric);

/* A column is left out if all its cells are empty. */
struct ws_column {
	const char *title;
	struct ws_figure (*cell)(const struct ws_pair *pair);
	struct ws_figure (*titled_cell)(const struct ws_pair *pair,
					const char *title); /* or this */
	ws_metric_cell metric_cell;			    /* or this, which is given @metric */
	enum ws_metric metric;
	bool leads; /* if the page cannot hold all columns, a second table starts here */
};

__printf(1, 2) struct ws_figure ws_figure(const char *format, ...);

/* These format the cells that the summary and the comparison both have. */
struct ws_figure ws_cell_time(const struct ws_variant *variant, enum ws_metric metric);
struct ws_figure ws_cell_runs(const struct ws_variant *variant);
struct ws_figure ws_cell_change(const struct ws_pair *pair);
struct ws_figure ws_cell_p(const struct ws_pair *pair);

/* As plain text, columns that do not fit the page go on in another table. */
void ws_report_table(const struct ws_report *report, const struct ws_pairs *pairs,
		     const struct ws_column *columns, size_t nr_columns);

/*
 * Print a table of events per task, if any run has events. It shows @both sides of each
 * pair, or only its @after.
 */
void ws_report_events(const struct ws_report *report, const struct ws_pairs *pairs, bool both);

/* The same for latencies, if any run has them. With @both, every pair must have two sides. */
void ws_report_latencies(const struct ws_report *report, const struct ws_pairs *pairs, bool both);

/* For each series of a sweep over workers, print the number past which more gain little. */
void ws_report_scaling(const struct ws_report *report, const struct ws_variants *set);

/* Print a sentence or two. Markup and control characters in them are escaped. */
__printf(2, 3) void ws_report_line(const struct ws_report *report, const char *format, ...);
void ws_report_gap(const struct ws_report *report);

/* The name and meaning of @caveat, and the variants that it concerns, as a new string. */
char *ws_describe_caveat(const struct ws_variants *set, enum ws_caveat caveat);

/* Print that description for each caveat. @name starts each line, and may be empty. */
void ws_report_caveats(const struct ws_report *report, const char *name,
		       const struct ws_variants *set);

/* Print the backend, the number of runs, the machine and the caveats, each after @name. */
void ws_report_origin(const struct ws_report *report, const char *name,
		      const struct ws_variants *set);

/* Print the parameters that the table's labels leave out. */
void ws_report_settings(const struct ws_report *report, const struct ws_variants *set);

/* Print how to read the table, and the best and the worst change. */
void ws_report_changes(const struct ws_report *report, const struct ws_pairs *pairs);

/* Report failed, aborted and disturbed runs, and shared CPUs. @name starts each line. */
void ws_report_troubles(const struct ws_report *report, const char *name,
			const struct ws_variants *set);

#endif
