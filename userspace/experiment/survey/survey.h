/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A survey is a list of steps, each of which is one command of this tool. They run as child
 * processes, so no step can take the others down, and the page gives the commands that really ran.
 */
#ifndef WS_SURVEY_H
#define WS_SURVEY_H

#include "experiment/experiment.h"
#include "util/json.h"
#include "util/process.h"

/* What a step needs, and how it is run. */
enum ws_step_trait {
	WS_STEP_QUEUE = BIT(0),	  /* there is one for each --queue */
	WS_STEP_QUEUES = BIT(1),  /* it has every --queue */
	WS_STEP_GRAPH = BIT(2),	  /* it needs --graph or --tasks, whose size is given */
	WS_STEP_REAL = BIT(3),	  /* it needs real CPUs */
	WS_STEP_MODULE = BIT(4),  /* and the module */
	WS_STEP_MODELLED = BIT(5) /* the next step simulates it, so it stays small */
};

struct ws_step_row {
	const char *name;
	const char *question; /* steps that have the same one give one answer, the first's */
	enum ws_answer_kind answer;
	u32 weight; /* its share of the time */
	u32 traits;
	const char *command; /* as in bench/experiments */
	const char *changes; /* words that replace those of the same name there, or NULL */
};

struct ws_step {
	const struct ws_step_row *row;
	const char *queue;  /* the file of --queue, or NULL */
	const char *design; /* that queue's name */
	json_t *json;	    /* its entry in the result, which owns it */
	int scale;	    /* its workloads are about 2^scale times those of @row */
	u64 runs;
};

/* The caller sets the members down to @progress, and leaves the rest zero. */
struct ws_survey {
	struct ws_backend_request backend;
	const char *root;
	struct ws_words queues;
	const char *designs; /* the queues' names, with commas between them */
	const char *queue_flags;
	struct ws_words parameters; /* NAME=VALUE words for every run */
	struct ws_words chosen;	    /* the names of the steps to run, or none for all */
	u64 began_ns;
	u64 budget_ns;
	void (*progress)(const struct ws_survey *survey, const struct ws_step *step, u64 left_ns);

	const char *cpu_list; /* unless the survey has all the CPUs that it finds */
	u32 cpus;
	u32 cores;
	struct ws_step *steps;
	size_t nr_steps;
	struct ws_result *result;
};

/* plan.c: the steps. */

/* List the steps, and make a result without runs. Free @survey whatever this returns. */
int ws_survey_plan(struct ws_survey *survey, const struct ws_config *config);
void ws_survey_free(struct ws_survey *survey);

/* @step's share of @left_ns, which it divides with the later steps. */
u64 ws_step_share(const struct ws_survey *survey, const struct ws_step *step, u64 left_ns);

/* A step that this machine cannot run has its note from the start. */
static inline bool ws_step_is_possible(const struct ws_step *step)
{
	return !ws_json_string(step->json, "note");
}

static inline bool ws_step_has_queue(const struct ws_survey *survey, const struct ws_step *step)
{
	return survey->queues.count && step->row->traits & (WS_STEP_QUEUE | WS_STEP_QUEUES);
}

static inline bool ws_step_is_sweep(const struct ws_step *step)
{
	return step->row->answer != WS_ANSWER_QUOTED;
}

/* command.c: a step's command. */

/*
 * @text as a phrase, with the step's queue for %q, "graph" or "program" for %g, the number of CPUs
 * for %n and that of cores for %c.
 */
const char *ws_step_text(const struct ws_survey *survey, const struct ws_step *step,
			 const char *text);

/* The scales between which a step's workloads suit this machine. */
int ws_least_scale(const struct ws_survey *survey, const struct ws_step *step);
int ws_most_scale(const struct ws_survey *survey, const struct ws_step *step);

/*
 * The arguments of @step's command, which may take @budget_ns. Unless @machine is NULL, its runs
 * are simulated on that.
 */
struct ws_words ws_step_command(const struct ws_survey *survey, const struct ws_step *step,
				u64 budget_ns, const char *machine);

/* run.c: running the steps within the time. */

/*
 * Append each step's runs to @saver. WS_EXIT_USAGE means that the user's file was refused before
 * anything was measured. After any other status, @survey->result has all that was done.
 */
int ws_survey_run(struct ws_survey *survey, struct ws_saver *saver);

#endif
