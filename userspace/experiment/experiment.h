/* SPDX-License-Identifier: GPL-2.0 */
/*
 * An experiment runs one or more variants of a configuration, several times each. The
 * variants come from a sweep or from a saved result.
 */
#ifndef WS_EXPERIMENT_H
#define WS_EXPERIMENT_H

#include "backend/backend.h"
#include "result/result.h"

#define WS_MAX_VARIANTS 10000
#define WS_MAX_RUNS 1000000

/* What sweeps and replays have in common. */
struct ws_experiment_request {
	struct ws_backend_request backend;
	char *const *parameters; /* NAME=VALUE words for every variant; NULL ends them */
	u64 runs;		 /* of each variant, or WS_UNKNOWN for the default */
	u64 warmup;	      /* unrecorded runs of each variant, or WS_UNKNOWN for the default */
	const char *baseline; /* NAME=VALUE words that some variant must match, or NULL */
	const char *output;   /* the file in which to save the result, or NULL */

	/* Called before each run, and with a NULL @doing after the last. */
	void (*progress)(u64 done, u64 total, u64 spent_ns, const char *doing);
};

/* A sweep may vary the backend too, between the two that measure this machine. */
#define WS_BACKEND_AXIS "backend"

/* Every combination of the axes' values. An axis may be a workload's key, as in -L burst=1,8. */
struct ws_sweep {
	struct ws_config base; /* it already holds the request's parameters */
	json_t *axes; /* as a result file records them: [ { "name": NAME, "values": [ A, B ] } ] */
};

/* Add the axis @name. In the @listed values, deque=all and each range A..B are spelt out. */
int ws_sweep_add(struct ws_sweep *sweep, const char *name, const json_t *listed);

/* Whether @value is deque=all or a range, which only a sweep takes. */
bool ws_is_several_values(const char *name, const char *value);

/* The values of the axis @name, or NULL. */
json_t *ws_sweep_values(const struct ws_sweep *sweep, const char *name);

/*
 * Run an experiment, saving each run as it ends. *@result is unchanged if the request could
 * not be planned. Otherwise it holds the runs that ended, even after a failure, and the
 * caller frees it.
 */
int ws_run_sweep(const struct ws_experiment_request *request, struct ws_sweep *sweep,
		 struct ws_result **result);

/* The same for the variants of @saved, which was read from @path. */
int ws_run_replay(const struct ws_experiment_request *request, const struct ws_result *saved,
		  const char *path, struct ws_result **result);

/* Whether @name is a key of some workload, and not a parameter. */
bool ws_is_workload_key(const char *name);

/* Set the parameter that @word, NAME=VALUE, gives. */
int ws_set_parameter(struct ws_config *config, const char *word);

/* plan.c: an experiment before it runs: its variants, and how often each is run. */

struct ws_planned_variant {
	struct ws_config config;    /* as given, not resolved */
	const char *backend_name;   /* NULL for the backend that the request names */
	struct ws_backend *backend; /* set once that is open */
	const char *label;	    /* the NAME=VALUE words that set it apart */
	u64 copy;		    /* tells equal variants apart, from 1; 0 if all differ */
	u64 graph_hash;		    /* the hash that its graph must have, or 0 */
	json_t *task_bounds;	    /* keys for its runs, once it has made one of workload=tasks */
	bool armed;		    /* it has been set up at least once */
	bool dropped;		    /* it could not be set up, and is not tried again */
};

struct ws_plan {
	struct ws_planned_variant *variants;
	size_t count;
	u64 runs;
	u64 warmup;
	bool lacks_variants; /* it replays an experiment that never got to some of them */
	json_t *experiment;  /* what was asked for, saved with the result */
};

void ws_plan_add(struct ws_plan *plan, const struct ws_planned_variant *variant);
void ws_plan_free(struct ws_plan *plan);

/* Let @request override @plan's counts, and record the request in @plan->experiment. */
int ws_plan_finish(struct ws_plan *plan, const struct ws_experiment_request *request);

/* Record in @plan's experiment that @variant is left out. */
void ws_plan_note_skipped(struct ws_plan *plan, const struct ws_planned_variant *variant);

/* List and drop the variants that their backends cannot honour. Leaving none is an error. */
int ws_plan_prune(struct ws_plan *plan);

/* Refuse a baseline, given as NAME=VALUE @words, that matches none of the variants. */
int ws_plan_check_baseline(const struct ws_plan *plan, const char *words);

/* Run @plan. *@result is always set, and the caller frees it. */
int ws_plan_run(struct ws_plan *plan, const struct ws_experiment_request *request,
		struct ws_result **result);

#endif
