/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A result is a machine and its runs. A run's JSON text is its master copy, so keys that this
 * release does not know are kept. The other members are decoded from it, whether the run has
 * just ended or comes from a file.
 */
#ifndef WS_RESULT_H
#define WS_RESULT_H

#include <jansson.h>

#include "report/derived.h"
#include "report/record.h"
#include "util/message.h"

#define WS_RESULT_FORMAT 1

/* A parameter as a user writes it: "size" and "8k". */
struct ws_setting {
	const char *name;
	char *value;
};

/*
 * One run. A view takes parameters from @settings, since another release may
 * have allowed other values: of @record->config, only the events' names and
 * count are filled. A counter that the run lacks is WS_UNKNOWN.
 */
struct ws_outcome {
	struct ws_span text; /* in @buffer, or else in the result's file */
	char *buffer;
	json_t *json; /* single values, config, unknown, unchecked; shared, so change none */
	const char *backend;
	u64 tasks;		     /* or WS_UNKNOWN */
	struct ws_setting *settings; /* in the order of the parameter table */
	size_t nr_settings;
	struct ws_record *record;
	char *event_problems[WS_MAX_EVENTS]; /* why a total is not a count, or NULL */
};

struct ws_result {
	json_t *json;	 /* without its runs; a key added here is saved with the result */
	json_t *machine; /* as ws_machine_describe() gives it; any key may be missing */
	json_t *shared;	 /* values that runs have in common, by their text */
	char *file;	 /* the text that was loaded, or NULL */
	struct ws_outcome **runs;
	size_t nr_runs;
};

/* Make a result that describes this machine and has no runs yet. */
struct ws_result *ws_result_new(void);

/* Accepts NULL. */
void ws_result_free(struct ws_result *result);

/*
 * Add a run, with the keys of the object @more as well. This takes over the reference to @more,
 * which may be NULL. @record stays the caller's.
 */
struct ws_outcome *ws_result_add_with(struct ws_result *result, const char *backend,
				      const struct ws_record *record, json_t *more);

static inline struct ws_outcome *ws_result_add(struct ws_result *result, const char *backend,
					       const struct ws_record *record)
{
	return ws_result_add_with(result, backend, record, NULL);
}

/* Add a copy of another result's @run, with the keys of the object @more in place of its own. */
struct ws_outcome *ws_result_copy_run(struct ws_result *result, const struct ws_outcome *run,
				      json_t *more);

/* Give a run that was added in that way a new key. This takes over the reference to @value. */
void ws_outcome_add_key(struct ws_outcome *run, const char *key, json_t *value);

/* Read FILE, FILE.partial or "-". docs/result-files.md says what is refused. */
int ws_result_load(struct ws_result **result, const char *path);

/* The same, but a survey may have no run. */
int ws_result_load_any(struct ws_result **result, const char *path);

/* That from memory. It prints nothing, and returns 0 or a negative errno. */
int __must_check ws_result_parse(struct ws_result **result, const char *text, size_t size,
				 struct ws_error *error);

/* Keep the runs that match @condition, NAME=VALUE. */
int ws_result_where(struct ws_result *result, const char *condition);

/* Write @result as JSON. Returns false if that failed. */
bool ws_result_write(const struct ws_result *result, FILE *out);

/* Return WS_EXIT_FAILED if any run failed or aborted, and otherwise WS_EXIT_OK. */
int ws_result_status(const struct ws_result *result);

/*
 * A parameter's value, or NULL if it did not apply. "backend", "model", "barrier", "step" and
 * "verdict" work too.
 */
const char *ws_outcome_get(const struct ws_outcome *run, const char *name);

/* The same as a new string, and @name may also be a key of the run's workload. */
char *ws_outcome_value(const struct ws_outcome *run, const char *name);

/* The workload that @run names, or NULL if this version has none of that name. */
const struct ws_workload *ws_outcome_workload(const struct ws_outcome *run);

/* Whether its design is one of the kernel's workqueues. */
bool ws_outcome_is_workqueue(const struct ws_outcome *run);

/* Whether that value is @value, however it is spelt: 1k is 1024. */
bool ws_outcome_matches(const struct ws_outcome *run, const char *name, const char *value);

/* Why the counter or other key @name is null. */
const char *ws_outcome_why_unknown(const struct ws_outcome *run, const char *name);

/* How many CPUs the run's workers and producers were on. */
u32 ws_outcome_cpus(const struct ws_outcome *run);

/* Whether some of those threads shared a CPU. */
static inline bool ws_outcome_shares_cpus(const struct ws_outcome *run)
{
	return ws_outcome_cpus(run) < run->record->nr_rows;
}

/* ws_param_print() as a new string. */
char *ws_param_text(const struct ws_param *param, const struct ws_config *config);

/* ws_config_set() for a user's words: root may be in hexadecimal, as in a graph's file. */
int __must_check ws_param_give(struct ws_config *config, const char *name, const char *value,
			       struct ws_error *error);

/* Join the names of the caveats in @set into a new string, which is empty if @set is. */
char *ws_caveat_names(u32 set, const char *separator);

/* The caveats of one run. They never include cut_short, which concerns the whole experiment. */
u32 ws_run_caveats(const struct ws_outcome *run);

/* The caveats that hold for all runs of @result because of how the experiment went. */
u32 ws_experiment_caveats(const struct ws_result *result);

/* The caveats of the experiment, together with those of any of its runs. */
u32 ws_result_caveats(const struct ws_result *result);

/* Count the runs that have @caveat. A caveat of the experiment is in none of them. */
size_t ws_runs_with_caveat(const struct ws_result *result, enum ws_caveat caveat);

/* steps.c: a survey's result, which holds several experiments. */

/* How a step's answer is found. */
enum ws_answer_kind {
	WS_ANSWER_BEST,	   /* rank the choices */
	WS_ANSWER_FIRST,   /* set the first choice against the best of the others */
	WS_ANSWER_SCALING, /* set the most workers against one */
	WS_ANSWER_ERROR,   /* set simulated runs against the real ones of another step */
	WS_ANSWER_QUOTED,  /* the command makes no runs, and words its own conclusion */
	WS_NR_ANSWER_KINDS
};

extern const char *const ws_answer_kinds[WS_NR_ANSWER_KINDS];

/* The array of its steps, or NULL if @result is no survey's. */
static inline const json_t *ws_result_steps(const struct ws_result *result)
{
	const json_t *steps = json_object_get(result->json, "survey");

	return json_array_size(steps) ? steps : NULL;
}

/* The step that is called @name, or NULL. */
const json_t *ws_find_step(const struct ws_result *result, const char *name);

/* Give @result the header that the runs of @step had by themselves, if it was kept. */
void ws_result_take_header(struct ws_result *result, const json_t *step);

/* A result that borrows the runs of @step, and of any step that it is set against. */
struct ws_result ws_step_runs(const struct ws_result *result, const json_t *step);
void ws_step_runs_free(struct ws_result *part);

/* Refuse the runs of several steps, which are not one experiment. */
int ws_result_expect_one(const struct ws_result *result);

/* save.c: saving an experiment's runs as they end, and then its whole result. */

struct ws_saver {
	const char *path;
	char *partial_path;
	FILE *partial; /* NULL unless @path is a file; anything else is written only at the end */
	size_t appended;
};

/*
 * Open @saver before the first run, so that a bad path is found before any time is spent.
 * If @path is NULL, nothing is saved. Close @saver whatever this returns.
 */
int ws_saver_open(struct ws_saver *saver, const char *path, const struct ws_result *result);

/* Append @run to FILE.partial. */
int ws_saver_append(struct ws_saver *saver, const struct ws_outcome *run);

/* Save the whole result, unless it has no runs and no steps. Then remove FILE.partial. */
int ws_saver_close(struct ws_saver *saver, const struct ws_result *result);

/* simulated.c: what a result says of the simulated machine on which its runs took place. */

/*
 * Save the machine file @model in @result, and describe that machine in place of the host.
 * If @model is NULL, this does nothing.
 */
void ws_result_set_model(struct ws_result *result, json_t *model);

static inline bool ws_outcome_simulated(const struct ws_outcome *run)
{
	return run->record->flags & WS_RECORD_SIMULATED;
}

/* The name of the run's simulated machine, or NULL if the run was measured. */
const char *ws_outcome_model(const struct ws_outcome *run);

/* The same for its heavy barrier. */
const char *ws_outcome_barrier(const struct ws_outcome *run);

/* The array of reasons for the caveat unchecked. It is NULL if the run was measured. */
const json_t *ws_outcome_unchecked(const struct ws_outcome *run);

/* The distinct reasons of @run, or of all runs of @result if @run is NULL, joined for people. */
const char *ws_unchecked_reasons(const struct ws_result *result, const struct ws_outcome *run);

#endif
