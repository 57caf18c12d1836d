/* SPDX-License-Identifier: GPL-2.0 */
/* An experiment before it runs: its variants, and how often each is run. */
#ifndef WS_PLAN_H
#define WS_PLAN_H

#include "experiment/experiment.h"

struct ws_planned_variant {
	struct ws_config config;    /* as given, not resolved */
	const char *backend_name;   /* NULL for the backend that the request names */
	struct ws_backend *backend; /* set once that is open */
	char *label;		    /* the NAME=VALUE words that set it apart */
	u64 copy;		    /* tells equal variants apart, from 1; 0 if all differ */
	u64 graph_hash;		    /* the hash that its graph must have, or 0 */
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

/* The plan takes over @variant->label, and frees it. */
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
