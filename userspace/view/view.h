/* SPDX-License-Identifier: GPL-2.0 */
/* The formats in which a result is shown. formats.c has their table. */
#ifndef WS_VIEW_H
#define WS_VIEW_H

#include "result/lines.h"
#include "view/table.h"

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

/* The summary of one experiment, with a row for each variant. */
int ws_print_variants(const struct ws_view *view, enum ws_style style);

int ws_print_table(const struct ws_view *view);
int ws_print_markdown(const struct ws_view *view);
int ws_print_html(const struct ws_view *view);
int ws_print_gobench(const struct ws_view *view);
int ws_print_json(const struct ws_view *view);
int ws_print_csv(const struct ws_view *view);
int ws_print_csv_queues(const struct ws_view *view);
int ws_print_hotspot(const struct ws_view *view);
int ws_print_hotspot_2010(const struct ws_view *view);
int ws_print_steals(const struct ws_view *view);
int ws_print_lines(const struct ws_view *view);

/*
 * The sections of one run's table, within 100 columns. A section prints nothing if the run lacks
 * its figures. Otherwise it starts with an empty line, unless it is the heading.
 */
void ws_print_heading(FILE *out, const struct ws_result *result, const struct ws_outcome *run);
void ws_print_queues(FILE *out, const struct ws_outcome *run);
void ws_print_totals(FILE *out, const struct ws_outcome *run);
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

/* heading.c: caveats as people read them: a short tag beside a time, or a sentence for each. */

/* Return a tag such as " (emulated, fenced)", which is empty if @set is. */
const char *ws_caveat_tag(u32 set);

/* The tag for a time that @run measured. It says "simulated", so it leaves out "unchecked". */
static inline const char *ws_time_tag(const struct ws_outcome *run)
{
	return ws_caveat_tag(ws_run_caveats(run) & ~BIT(WS_CAVEAT_UNCHECKED));
}

/* What follows the backend's name: " (simulated machine large, barrier ipi)", or nothing. */
const char *ws_model_tag(const struct ws_outcome *run);

/* The caveats to show with a single @run: its own, and those of its experiment. */
static inline u32 ws_shown_caveats(const struct ws_result *result, const struct ws_outcome *run)
{
	return ws_run_caveats(run) | ws_experiment_caveats(result);
}

/* What follows the name of @result's machine: ", barrier ipi", or nothing if it is a real one. */
const char *ws_barrier_tag(const struct ws_result *result);

/* What @caveat means, with any reasons of @run, or else of all of @result. Both may be NULL. */
const char *ws_caveat_meaning(enum ws_caveat caveat, const struct ws_result *result,
			      const struct ws_outcome *run);

/* A line for each caveat in @set, with its name and meaning after @label. @run may be NULL. */
void ws_print_caveats(FILE *out, const char *label, u32 set, const struct ws_outcome *run);

/* events.c: figures from event readings. */

/*
 * The count of the run's event number @event for each task, scaled up if it was
 * multiplexed. It is NAN if the event was not counted.
 */
double ws_event_per_task(const struct ws_outcome *run, u32 event);

/* lines.c: the busiest cache lines of a simulated run, as people read them. */

/* "true", "false" or "n/a", and the share of the transfers that padding would have avoided. */
const char *ws_format_sharing(const struct ws_saved_line *line);

/* losses.c: where a run's lost time went, as far as its counters show. */

/* What a run lost to one cause. */
struct ws_loss {
	const char *text; /* a sentence or two; NULL if there is nothing to report */
	double share;	  /* of the workers' time; 0 if the counters do not show how much */
	double extent;	  /* a measure of the cause's own, which orders equal shares */
	const struct ws_setting *suggestion; /* which may win the time back, or NULL */
};

struct ws_evidence;

struct ws_cause {
	struct ws_loss (*find)(const struct ws_evidence *of);
	bool is_caveat;	    /* one that says what kept the threads off their CPUs */
	bool is_preemption; /* it is what makes a run without such a caveat disturbed */
	bool may_abort;	    /* it uses up memory, so it is told of a run that did not finish too */
};

/* In the order in which they are told. The last has no @find. */
extern const struct ws_cause ws_causes[];

struct ws_loss ws_find_loss(const struct ws_result *result, const struct ws_outcome *run,
			    const struct ws_cause *cause);

#endif
