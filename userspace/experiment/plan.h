/* SPDX-License-Identifier: GPL-2.0 */
/* An experiment before it runs: its variants, and how often each is run. */
#ifndef WS_PLAN_H
#define WS_PLAN_H

#include "backend/backend.h"
#include "commands/command.h"
#include "result/result.h"

#define WS_MAX_VARIANTS 10000
#define WS_MAX_RUNS 1000000

struct ws_trial {
	struct ws_config config; /* as given, not resolved */
	char *label;		 /* the NAME=VALUE words that set it apart */
	u64 copy;		 /* from 1 in a same-against-same experiment, else 0 */
	u64 graph_hash;		 /* that its graph must have, or 0 */
	bool armed;		 /* it has been set up at least once */
	bool dropped;		 /* it could not be set up, and is not tried again */
};

struct ws_plan {
	struct ws_trial *trials;
	size_t count;
	u64 runs;
	u64 warmup;
	bool lacks_variants; /* it replays an experiment that never got to some of them */
	json_t *experiment;  /* what was asked for, saved with the result */
};

extern const struct ws_option ws_option_list;
extern const struct ws_option ws_option_warmup;

/* Take over @trial.label. */
void ws_plan_add(struct ws_plan *plan, const struct ws_trial *trial);
void ws_plan_free(struct ws_plan *plan);

/* The cross product of each -L, on top of the operands. Free @plan whatever this returns. */
int ws_plan_sweep(struct ws_plan *plan, const struct ws_args *args);

/* The variants of @saved, with the operands after the first on top. Likewise. */
int ws_plan_replay(struct ws_plan *plan, const struct ws_args *args, const struct ws_result *saved);

/* Read -r and --warmup over @plan's counts, and note in its experiment what @args ask for. */
int ws_plan_finish(struct ws_plan *plan, const struct ws_args *args, int first_parameter);

/* Record in @plan's experiment that @trial is left out. */
void ws_plan_note_skipped(struct ws_plan *plan, const struct ws_trial *trial);

/* List and drop the variants that @backend cannot honour. Leaving none is an error. */
int ws_plan_prune(struct ws_plan *plan, const struct ws_backend *backend);

/* Refuse a baseline, NAME=VALUE @words, that none of the variants is. */
int ws_plan_check_baseline(const struct ws_plan *plan, const struct ws_backend *backend,
			   const char *words);

/* Run @plan on the backend of this name, or NULL; save and print as @args say. */
int ws_plan_run(struct ws_plan *plan, const struct ws_args *args, const char *backend);

#endif
